/* The narrow integer of a value: the one that travels with dirty upper bits (see protocol.h). */
#pragma once

#include "gen/protocol.h"
#include "signature/print.h"
#include "targets/layout.h"

enum { MAX_NARROW_DEPTH = 8 };

typedef struct {
    Narrowing narrowing; /* NARROW_NONE if the value has none */
    const Type *type;
    const char *wide_type;
    const char *path; /* as in C; empty for the value itself */
    unsigned fields[MAX_NARROW_DEPTH];
    unsigned depth;
} Narrow;

/* The value itself, or else its first _BitInt with spare bits. Other members have none to dirty. */
Narrow narrow_find(Arena *arena, Layouts *layouts, const Type *type, Naming naming);
