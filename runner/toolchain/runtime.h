/* --runtime NAME=ARCHIVE: a library that one side's code gets ahead of the linker's own. */
#pragma once

#include "runner/toolchain/side.h"

/* Whether each wish names one of the compilers and an archive. Either list may be NULL. */
bool runtimes_check(Arena *arena, const char *const *wishes, const char *const *compilers,
                    GError **error);
/* Gives the side the last of its archives that is for its target. If none is, the side is left
 * out, since a pass would then say nothing about them. */
bool runtime_choose(Host *host, Arena *arena, const char *const *wishes, Side *side,
                    GError **error);
