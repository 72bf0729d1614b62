/* Which features of C a compiler has. */
#pragma once

#include "runner/toolchain/side.h"

/* Sets `side->accepted`. Fails if the compiler does not work at all. */
bool probe_features(Host *host, Side *side, GError **error);
/* Appends the C with which a feature is probed, defining a type of this name. */
void append_probe(GString *out, Feature feature, const char *name);
