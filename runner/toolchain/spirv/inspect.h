/* Checks a module, and tells which cases its faults belong to without compiling again. */
#pragma once

#include "runner/toolchain/compile.h"

/* A Family's `inspect`. */
bool spirv_inspect(Host *host, Arena *arena, const Side *side, const char *path,
                   Compilation *compilation, GError **error);
/* A side's `inspection`. `validator` may be NULL. */
const char *spirv_inspection(Arena *arena, const char *validator);
