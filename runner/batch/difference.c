#include "runner/batch/difference.h"

/* An invalid module still runs, so its faults say nothing of the call. */
static const Failure *call_failure(const Outcome *outcome, unsigned caller, unsigned callee)
{
    const Failure *failure = outcome_failure(outcome, caller, callee);

    return failure != NULL && failure->symptom != SYMPTOM_INVALID_MODULE ? failure : NULL;
}

/* In either direction. */
static bool pair_fails(const Outcome *outcome, unsigned side, unsigned other)
{
    return call_failure(outcome, side, other) || call_failure(outcome, other, side);
}

static bool crashes(const Outcome *outcome, unsigned side)
{
    const Failure *failure = call_failure(outcome, side, side);

    return failure != NULL && kind_is_compilers(kind_of(failure->symptom));
}

static bool has_same_flaw(const Outcome *outcome, unsigned side, const Failure *flaw)
{
    for (const Failure *each = outcome->failures; each < outcome->failures + outcome->failure_count;
         each++)
        if (each->caller == side && each->symptom == flaw->symptom &&
            g_str_equal(each->detail, flaw->detail))
            return true;
    return false;
}

static bool breaks_abi(const Platform *platform, const Outcome *outcome, unsigned side)
{
    int engine = platform_engine_of(platform, side);

    return engine >= 0 && pair_fails(outcome, side, (unsigned)engine);
}

static bool tells_apart(const Platform *platform, const Outcome *outcome, const Failure *failure,
                        unsigned side)
{
    unsigned old = (unsigned)platform->reference;
    SideSet both = SIDE_BIT(old) | SIDE_BIT(side);
    SideSet compilers = failure_sides(failure) & platform_compilers(platform);
    unsigned other = compilers == SIDE_BIT(old) ? side : old;

    if (compilers & ~both || compilers == 0)
        return false;
    if (failure->symptom == SYMPTOM_INVALID_MODULE && has_same_flaw(outcome, other, failure))
        return false;
    if (kind_is_compilers(kind_of(failure->symptom)))
        return !crashes(outcome, other) && outcome->laid_out & SIDE_BIT(other);
    if ((outcome->laid_out & both) != both)
        return false;
    /* Two sides that each fail against themselves also fail with each other. */
    if (compilers == both)
        return kind_of(failure->symptom) == KIND_LAYOUT || !pair_fails(outcome, old, old) ||
               !pair_fails(outcome, side, side);
    return failure->caller == failure->callee ? !pair_fails(outcome, other, other)
                                              : !breaks_abi(platform, outcome, other);
}

void keep_differences(Arena *arena, const Platform *platform, Outcome *outcome)
{
    Failure *kept = ARENA_NEW(arena, Failure, outcome->failure_count);
    unsigned count = 0;

    for (unsigned i = 0; i < outcome->failure_count; i++) {
        bool is_difference = false;

        for (unsigned side = 0; side < platform->compiler_count; side++)
            is_difference |= (int)side != platform->reference &&
                             tells_apart(platform, outcome, &outcome->failures[i], side);
        if (is_difference)
            kept[count++] = outcome->failures[i];
    }
    outcome->has_shared_failure = count < outcome->failure_count;
    outcome->failures = kept;
    outcome->failure_count = count;
}
