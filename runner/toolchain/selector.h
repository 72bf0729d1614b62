/* Instruction selectors: the sides that a compiler has for them, and the functions that one of
 * them left to another. */
#pragma once

#include "runner/toolchain/side.h"

/* The functions of one case, as bits. */
typedef enum { FELL_AS_CALLER = 1 << 0, FELL_AS_CALLEE = 1 << 1 } Fallen;

/* Sets `side->selector` if the side's own flags choose one. */
void selector_recognise(Arena *arena, const Target *target, Side *side);
/* Appends a Side for each of its selectors, or the side itself if it has no choice left. */
void selectors_expand(Arena *arena, const Target *target, const Side *side, GArray *sides);

static inline bool side_may_fall_back(const Side *side)
{
    return side->selector != NULL && side->selector->gave_up != NULL;
}

/* Takes the remarks on fallbacks out of a compiler's log, and returns them. */
const char *selector_take_remarks(Arena *arena, const Side *side, const char **log);
/* Adds to `fallen`, which is by case, the functions that the remarks name. */
void selector_read_remarks(const char *remarks, Fallen *fallen, unsigned count);
