/* A target that has no row of its own, with its facts taken from a compiler's macros. */
#pragma once

#include "runner/toolchain/side.h"

/* Whether it can name a target, and so a file. */
bool is_triple(const char *name);
/* `compiler` compiles for the triple. The target lasts as long as the process, like a listed one.
 */
const Target *unlisted_target(Host *host, const char *triple, const char *const *compiler,
                              GError **error);
