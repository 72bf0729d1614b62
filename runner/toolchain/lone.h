/* Compilers that meet no other. */
#pragma once

#include "runner/toolchain/platform.h"

/* Whoever gives `-c gcc -c 'gcc -m32'` may take a clean run to mean that the two agree. */
void note_lone_compilers(Arena *arena, const Wishes *wishes, const Platform *platform,
                         GPtrArray *notes);
