/* What each side does with a case, as text: one row for each side. */
#pragma once

typedef struct {
    const char *label;
    const char *const *cells;
    const char *note; /* such as "differs"; NULL for none */
} Row;

/* A run of a value's bits, for a picture of it: a member, or where a side puts them. */
typedef struct {
    const char *value, *row;
    unsigned offset_bits, size_bits;
    const char *text;
} Span;

typedef struct {
    const char *const *columns;
    unsigned column_count;
    const Row *rows;
    unsigned row_count;
    const Span *spans;
    unsigned span_count;
} Table;
