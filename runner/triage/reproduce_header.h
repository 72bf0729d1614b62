/* The reproducer of a difference in a header's own layouts. */
#pragma once

#include "runner/toolchain/measure.h"

/* A program that exits with 1 if its two files lay out the type otherwise, or `member` unless that
 * is NULL. Each file has the header as the side of its Measures took it. */
Sources header_sources(Arena *arena, const Platform *platform, const Outline *outline,
                       const Entity *type, const OutlineMember *member, const Measures *caller,
                       const Measures *callee);
