/* One header's types as every side lays them out, and the finding for a type that differs. */
#pragma once

#include "corpus/run.h"
#include "runner/toolchain/measure.h"

typedef struct {
    const Platform *platform;
    const Outline *outline;
    Measures measures[MAX_COMPILERS];
} Comparison;

/* The whole type, and then each member. */
const Extent *comparison_extents(const Comparison *comparison, unsigned side, const Entity *type);
/* Under --against, only a difference from its side counts. */
bool comparison_differs(const Comparison *comparison, const Entity *type);
bool comparison_pair_differs(const Comparison *comparison, const Entity *type, unsigned side,
                             unsigned other);
/* The first pair that differs on the type, which one must. Sets `member` if they differ in one. */
Failure comparison_witness(const Comparison *comparison, const Entity *type,
                           const OutlineMember **member);
/* It depends on the type's name and its file's, so it outlasts edits and a move of the checkout. */
const char *comparison_id(Arena *arena, const Comparison *comparison, const Entity *type);
/* Appends what differs to `patterns`, which the finding borrows. */
Finding comparison_finding(Arena *arena, const Comparison *comparison, const Entity *type,
                           GPtrArray *patterns);
