/* Questions about layout as C constants, and their answers, read from the object file. */
#pragma once

#include "signature/outline.h"

typedef struct {
    bool is_known;
    const char *reason;              /* why not; NULL if a larger failure says so */
    uint64_t offset_bits, size_bits; /* a flexible array has no size */
    uint64_t align_bytes;            /* of a whole type */
} Extent;

typedef struct {
    const Entity *type;
    const char *spelling;
    const OutlineMember *member; /* NULL for the whole, which comes before its members */
    Extent *extent;
} Item;

typedef struct {
    const char *preamble;  /* declares the types */
    const Outline *header; /* whose files it includes; NULL if it is our print */
    bool is_gnu;
    const char *align_of;
    const Item *items;
    unsigned count;
    /* Many items to a constant compile faster; with one, an error names its item. */
    unsigned items_per_constant;
} Survey;

/* For a Sift, whose context is the Survey. */
void survey_emit(GString *out, const bool *includes, const void *context);
/* Sets the extents of the items that were included. */
void survey_read(const Survey *survey, const bool *includes, const char *object, size_t size);

/* Undefines each name in a member's path. */
void undefine_names(GString *out, const char *path);
