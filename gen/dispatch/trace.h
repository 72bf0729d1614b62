/* What a case leaves in `crosscall_out`, which is an array of 64-bit cells, and what it must leave
 * there. The first cell of `crosscall_in` is the class of the object to make. */
#pragma once

#include "gen/dispatch/hierarchy.h"

enum {
    CELL_GUARD,     /* the block that SELECT TYPE ran, from 1; 0 for none */
    CELL_ALIVE,     /* how many of SORT_OBJECT were made and not destroyed */
    CELL_BUILT,     /* a decimal digit for each element, from 1, in the order of construction */
    CELL_DESTROYED, /* likewise */
    FIRST_METHOD_CELL,
    TRACE_CELL_BYTES = 8,
    MAX_CELLS = FIRST_METHOD_CELL + MAX_METHODS * (2 + 3 * (MAX_PARAMETERS + 1)),
};

typedef struct {
    unsigned binding; /* the class whose procedure ran */
    unsigned self;    /* a member of the object, as the procedure found it */
    unsigned parameters[MAX_PARAMETERS], result; /* the first of each one's leaves */
    unsigned end;
} MethodCells;

MethodCells method_cells(const Hierarchy *hierarchy, unsigned index);
unsigned cell_count(const Hierarchy *hierarchy);
/* What is sent to a cell. A float holds it exactly. */
int64_t sent_value(Sort sort, unsigned cell);
/* In C++, of the member that a class adds; in Fortran, of the component of its object. */
int member_value(unsigned type);

typedef struct {
    const char *meaning; /* NULL if the language leaves the cell alone */
    int64_t value;
} Prediction;

/* By cell, for an object of this class. */
const Prediction *predict(Arena *arena, const Hierarchy *hierarchy, Language language,
                          unsigned object);
