#include "gen/call/draft.h"

#include "gen/call/valid.h"

void draft_add(Draft *draft, const Type *type, unsigned times)
{
    for (; times > 0 && draft->count < G_N_ELEMENTS(draft->types); times--)
        draft->types[draft->count++] = type;
}

void draft_start_variadic(Draft *draft)
{
    /* C needs a named argument before it. */
    if (draft->count == FIRST_ARGUMENT)
        draft_add(draft, type_scalar(SCALAR_LONG), 1);
    if (draft->first_variadic == 0)
        draft->first_variadic = draft->count;
}

void draft_add_values(Draft *draft, const Signature *signature, unsigned first, unsigned end)
{
    for (unsigned i = first; i < end; i++) {
        if (i >= signature->first_variadic)
            draft_start_variadic(draft);
        draft_add(draft, signature->values[i].type, 1);
    }
}

Draft draft_of(const Signature *signature)
{
    Draft draft = {.form = signature->form, .convention = signature->convention};

    draft_add_values(&draft, signature, RESULT, signature->value_count);
    if (signature->is_variadic)
        draft_start_variadic(&draft);
    return draft;
}

void draft_add_fillers(Arena *arena, Draft *draft, const Target *target, Cursor from, Cursor to)
{
    /* No alignment that matters to a place on the stack is above 64. */
    unsigned slots = (unsigned)((to.stack_bytes - from.stack_bytes) % 64 / target->word_bytes);
    Cursor registers = abi_argument_registers(target, draft->convention);

    draft_add(draft, type_scalar(SCALAR_LONG), to.general - from.general);
    draft_add(draft, type_scalar(SCALAR_DOUBLE), to.vector - from.vector);
    if (slots == 0)
        return;
    if (to.general >= registers.general || to.vector >= registers.vector) {
        draft_add(draft, type_scalar(to.general >= registers.general ? SCALAR_LONG : SCALAR_DOUBLE),
                  slots);
        return;
    }
    /* With registers free, only a struct too large for them gets there. */
    Type longs = {.kind = TYPE_ARRAY,
                  .element = type_scalar(SCALAR_LONG),
                  .count = slots > 2 ? slots : slots + 8};
    Member member = {.type = type_new(arena, longs)};

    draft_add(draft,
              type_new(arena, (Type){.kind = TYPE_STRUCT, .members = &member, .member_count = 1}),
              1);
}

const Signature *draft_finish(Arena *arena, const Draft *draft, const char *name)
{
    Value *values = ARENA_NEW(arena, Value, draft->count);
    Signature signature = {name,
                           values,
                           draft->count,
                           draft->first_variadic ? draft->first_variadic : draft->count,
                           draft->first_variadic != 0,
                           draft->form,
                           draft->convention};

    for (unsigned i = 0; i < draft->count; i++) {
        values[i].type =
            i < signature.first_variadic ? draft->types[i] : type_promoted(draft->types[i]);
        if (!type_is_passable(values[i].type) || (i != RESULT && values[i].type->kind == TYPE_VOID))
            return NULL;
    }
    return ARENA_DUP(arena, Signature, &signature, 1);
}

const Placement *place_or_guess(Arena *arena, Layouts *layouts, const Variant *variant,
                                const Signature *signature)
{
    if (layouts_target(layouts)->abi != NULL)
        return abi_place(arena, layouts, variant, signature);
    Placement guess = {.values = ARENA_NEW(arena, ValuePlacement, signature->value_count),
                       .value_count = signature->value_count};

    for (unsigned i = FIRST_ARGUMENT; i < signature->value_count; i++)
        guess.values[i].before.general = guess.used.general++;
    return ARENA_DUP(arena, Placement, &guess, 1);
}

Cursor cursor_after(const Placement *placement, unsigned value)
{
    return value + 1 < placement->value_count ? placement->values[value + 1].before
                                              : placement->used;
}
