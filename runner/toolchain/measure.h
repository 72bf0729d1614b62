/* Asks a side how it lays out a header's types, by compiling the header itself. The numbers are
 * read from the object file, so nothing is linked or run. */
#pragma once

#include "runner/toolchain/platform.h"
#include "signature/outline.h"

typedef struct {
    bool is_known;
    const char *reason;              /* why not; NULL if a larger failure says so */
    uint64_t offset_bits, size_bits; /* a flexible array has no size */
    uint64_t align_bytes;            /* of a whole type */
} Extent;

typedef struct {
    const char *rejection; /* why the side cannot measure the header at all, or NULL */
    Extent **extents;      /* by entity: the whole, then each member */
} Measures;

bool measure_header(Arena *arena, const Platform *platform, const Side *side,
                    const Outline *outline, Measures *measures, GError **error);
