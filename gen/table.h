/* What each side does with a case, as text: one row for each side. */
#pragma once

typedef struct {
    const char *label;
    const char *const *cells;
    const char *note; /* such as "differs"; NULL for none */
} Row;

typedef struct {
    const char *const *columns;
    unsigned column_count;
    const Row *rows;
    unsigned row_count;
} Table;
