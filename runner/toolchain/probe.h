/* Which features of C a compiler has. */
#pragma once

#include "runner/toolchain/side.h"

/* Sets `side->accepted`. Fails if the compiler does not work at all. */
bool probe_features(Host *host, Side *side, GError **error);
