/* Which features a compiler has. */
#pragma once

#include "runner/toolchain/side.h"

/* Sets `side->accepted`. Fails if the compiler does not work at all. With `verifies`, a cached
 * answer is first put to the test. Otherwise a compiler of unknown family is asked about nothing
 * beyond `dialect`. */
bool probe_features(Host *host, const Target *target, Side *side, Dialect dialect, bool verifies,
                    GError **error);
