#include "runner/batch/fallback.h"

void note_fallback(Outcome *outcome, unsigned side, Fallen fallen)
{
    outcome->fallen_callers |= fallen & FELL_AS_CALLER ? SIDE_BIT(side) : 0;
    outcome->fallen_callees |= fallen & FELL_AS_CALLEE ? SIDE_BIT(side) : 0;
}

const char *fallback_text(const Outcome *outcome, unsigned side)
{
    bool caller = outcome->fallen_callers & SIDE_BIT(side);

    if (outcome->fallen_callees & SIDE_BIT(side))
        return caller ? "fell back" : "callee fell back";
    return caller ? "caller fell back" : NULL;
}

bool pair_fell_back(const Outcome *outcome, unsigned caller, unsigned callee)
{
    return outcome->fallen_callers & SIDE_BIT(caller) || outcome->fallen_callees & SIDE_BIT(callee);
}

/* The side whose selector did the work, if that takes part. */
static unsigned author(const Platform *platform, unsigned side, SideSet fallen)
{
    unsigned fallback = platform->sides[side].fallback;

    return fallen & SIDE_BIT(side) && fallback != 0 ? fallback : side;
}

bool failure_is_borrowed(const Platform *platform, const Outcome *outcome, const Failure *failure)
{
    Kind kind = kind_of(failure->symptom);
    /* A compiler fails on the file, whichever of its functions is the cause. */
    SideSet either =
        kind_is_compilers(kind) ? outcome->fallen_callers | outcome->fallen_callees : 0;
    const Failure *original = outcome_failure(
        outcome, author(platform, failure->caller, outcome->fallen_callers | either),
        author(platform, failure->callee, outcome->fallen_callees | either));

    if (kind == KIND_LAYOUT || original == NULL || kind_of(original->symptom) != kind ||
        (original->caller == failure->caller && original->callee == failure->callee))
        return false;
    return !kind_is_compilers(kind) || g_str_equal(original->detail, failure->detail);
}
