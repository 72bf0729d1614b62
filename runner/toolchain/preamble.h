/* The lines that give a side the user's header, as libclang had it. */
#pragma once

#include "runner/toolchain/words.h"
#include "signature/outline.h"

#define ALL_FILES G_MAXUINT

/* A file that a side cannot compile. */
typedef struct Rejection {
    const char *path, *reason;
    struct Rejection *next;
} Rejection;

bool is_rejected(const Rejection *rejections, const char *path);

/* In the order in which they are included. */
Words *preamble_files(const Outline *outline);
/* Includes the first `count` files, but for the rejected ones. */
const char *preamble_of(Arena *arena, const Outline *outline, const Rejection *rejections,
                        unsigned count);
