/* Asks a side how it lays out a header's types, by compiling the header itself. The numbers are
 * read from the object file, so nothing is linked or run. */
#pragma once

#include "runner/toolchain/platform.h"
#include "runner/toolchain/preamble.h"
#include "runner/toolchain/survey.h"

/* Whether a side lays out our print of a type, which calls use, as it does the header's own. */
typedef enum { PRINT_UNKNOWN, PRINT_IS_TRUE, PRINT_IS_FALSE } PrintTruth;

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
/* _Alignof and __alignof__ differ on some scalars and vectors, so all sides must use the same. */
const char *align_operator(const Platform *platform);
