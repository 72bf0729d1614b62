#include "runner/triage/lead.h"

Lead *lead_new(const Suite *suite, Origin origin, const Case *subject, const Outcome *outcome)
{
    Lead *lead = g_new(Lead, 1);
    Arena *arena = arena_new();

    origin.function = arena_strdup(arena, origin.function);
    *lead = (Lead){arena, origin, suite->copy(arena, subject), outcome_copy(arena, outcome)};
    return lead;
}

void lead_free(void *data)
{
    Lead *lead = data;

    g_clear_pointer(&lead->reduction, reduction_free);
    g_clear_pointer(&lead->suspects, g_ptr_array_unref);
    arena_free(lead->arena);
    g_free(lead);
}

void lead_drop_failure(Lead *lead, const Failure *failure)
{
    Outcome before = lead->outcome;
    Failure *kept = ARENA_NEW(lead->arena, Failure, before.failure_count);

    lead->outcome.failures = kept;
    lead->outcome.failure_count = 0;
    for (unsigned i = 0; i < before.failure_count; i++)
        if (!failures_match(failure, &before.failures[i]))
            kept[lead->outcome.failure_count++] = before.failures[i];
}

/* A pair that passed had nothing to hide, and no failure hides a layout or a compiler's crash. */
static bool could_be_hidden(const Lead *lead, const Failure *failure)
{
    SideSet pair = failure_sides(failure);
    Kind kind = kind_of(failure->symptom);

    if (((kind == KIND_CALL ? lead->outcome.ran : lead->outcome.laid_out) & pair) != pair)
        return true;
    for (const Failure *own = lead->outcome.failures;
         own < lead->outcome.failures + lead->outcome.failure_count; own++)
        if (failure_sides(own) == pair && (kind == KIND_CALL || kind == kind_of(own->symptom)))
            return true;
    return false;
}

Outcome lead_inherited(const Lead *lead, const Outcome *outcome)
{
    Failure *kept = ARENA_NEW(lead->arena, Failure, outcome->failure_count);
    Outcome inherited = *outcome;

    inherited.failures = kept;
    inherited.failure_count = 0;
    for (unsigned i = 0; i < outcome->failure_count; i++)
        if (could_be_hidden(lead, &outcome->failures[i]))
            kept[inherited.failure_count++] = outcome->failures[i];
    return inherited;
}

typedef enum { PAIR_OF_TWO, PAIR_OF_ONE, PAIR_WITH_ENGINE } PairKind;

static PairKind pair_kind(const Platform *platform, const Failure *failure)
{
    if (MAX(failure->caller, failure->callee) >= platform->compiler_count)
        return PAIR_WITH_ENGINE;
    return failure->caller == failure->callee ? PAIR_OF_ONE : PAIR_OF_TWO;
}

/* Which pairs of two compilers fail is partly luck, so any suspect of the same kind covers those.
 * A side that fails against itself or the engine is covered only by a cause that blames it. */
static bool covers(const Cause *suspect, const Platform *platform, const Failure *failure)
{
    if (cause_has_failure(suspect, failure))
        return true;
    if (suspect->finding->kind != kind_of(failure->symptom) ||
        kind_is_compilers(suspect->finding->kind))
        return false;
    return pair_kind(platform, failure) == PAIR_OF_TWO ||
           suspect->at_fault & SIDE_BIT(MIN(failure->caller, failure->callee));
}

const Failure *choose_witness(const Outcome *outcome, const Platform *platform,
                              const GPtrArray *suspects)
{
    const Failure *best = NULL;

    for (unsigned i = 0; i < outcome->failure_count; i++) {
        const Failure *failure = &outcome->failures[i];
        bool is_covered = false;

        for (unsigned n = 0; suspects != NULL && n < suspects->len; n++)
            is_covered |= covers(suspects->pdata[n], platform, failure);
        if (!is_covered &&
            (best == NULL || pair_kind(platform, failure) < pair_kind(platform, best)))
            best = failure;
    }
    return best;
}
