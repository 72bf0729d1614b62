/* Asks a side how it lays out a header's types, by compiling the header itself. The numbers are
 * read from the object file, so nothing is linked or run. */
#pragma once

#include "runner/toolchain/platform.h"
#include "runner/toolchain/survey.h"

/* Whether a side lays out our print of a type, which calls use, as it does the header's own. */
typedef enum { PRINT_UNKNOWN, PRINT_IS_TRUE, PRINT_IS_FALSE } PrintTruth;

typedef struct Rejection {
    const char *path, *reason;
    struct Rejection *next;
} Rejection;

typedef struct {
    Rejection *rejections; /* the files that the side cannot measure at all */
    Extent **extents;      /* by entity: the whole, then each member */
    PrintTruth *prints;    /* by entity */
} Measures;

bool measure_header(Arena *arena, const Platform *platform, const Side *side,
                    const Outline *outline, Measures *measures, GError **error);

/* Adds to `types` the records that were found to be as the engine lays them out, so that a batch
 * need not ask again. */
void measures_confirm(const Measures *measures, const Outline *outline, Layouts *layouts,
                      GHashTable *types);

/* The side with the header's -I. */
Side side_for_header(Arena *arena, const Side *side, const Outline *outline);
/* A program that exits with 1 if its two files lay out the type otherwise, or `member` unless that
 * is NULL. Each file has the header as the side of its Measures took it. */
Sources measure_reproduce(Arena *arena, const Platform *platform, const Outline *outline,
                          const Entity *type, const OutlineMember *member, const Measures *caller,
                          const Measures *callee);
