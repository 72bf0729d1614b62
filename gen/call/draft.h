/* A signature under construction. */
#pragma once

#include "gen/call/call.h"

typedef struct {
    const Type *types[FIRST_ARGUMENT + MAX_ARGUMENTS];
    unsigned count;
    unsigned first_variadic; /* 0 while there is no `...` */
    Form form;
    Convention convention;
} Draft;

Draft draft_of(const Signature *signature);
/* What does not fit the limit on arguments is left out. */
void draft_add(Draft *draft, const Type *type, unsigned times);
/* Adds values `first` up to `end` of a signature, and its `...` if that comes before one. */
void draft_add_values(Draft *draft, const Signature *signature, unsigned first, unsigned end);
/* Adds plain arguments that use the registers and stack between two cursors. */
void draft_add_fillers(Arena *arena, Draft *draft, const Target *target, Cursor from, Cursor to);
/* Puts `...` here, unless there is one already. */
void draft_start_variadic(Draft *draft);
/* Promotes the variadic arguments. NULL if some value cannot be passed. */
const Signature *draft_finish(Arena *arena, const Draft *draft, const char *name);

/* Where the engine puts the values; if there is no engine, they all take one general register. */
const Placement *place_or_guess(Arena *arena, Layouts *layouts, const Variant *variant,
                                const Signature *signature);
/* The registers and stack in use after a value. */
Cursor cursor_after(const Placement *placement, unsigned value);
