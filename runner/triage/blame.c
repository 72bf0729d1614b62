#include "runner/triage/blame.h"

#include <stdlib.h>

#include "runner/batch/fallback.h"

Evidence gather_evidence(Arena *arena, const Checker *checker, const Case *subject,
                         const Outcome *outcome)
{
    const Platform *platform = checker->platform;
    Witness *sides = ARENA_NEW(arena, Witness, platform->side_count);

    for (unsigned i = 0; i < platform->side_count; i++) {
        const Side *side = &platform->sides[i];
        int engine = platform_engine_of(platform, i);

        sides[i] = (Witness){side->name, side->variant, side_is_engine(side),
                             engine >= 0 && outcome->laid_out & SIDE_BIT(engine) ? engine : -1,
                             fallback_text(outcome, i)};
    }
    return (Evidence){platform->target, subject, sides, platform->side_count, outcome->observation};
}

static bool involves_engine(const Platform *platform, const Failure *failure)
{
    return MAX(failure->caller, failure->callee) >= platform->compiler_count;
}

SideSet sides_at_fault(const Platform *platform, const Outcome *outcome, Kind kind)
{
    SideSet at_fault = 0;

    /* The compilers are numbered before the engines. */
    for (const Failure *failure = outcome->failures;
         failure < outcome->failures + outcome->failure_count; failure++)
        if (kind_of(failure->symptom) == kind &&
            (failure->caller == failure->callee || involves_engine(platform, failure)))
            at_fault |= SIDE_BIT(MIN(failure->caller, failure->callee));
    return at_fault;
}

SideSet sides_to_name(Arena *arena, const Platform *platform, const Outcome *outcome, Kind kind)
{
    Failure *own = ARENA_NEW(arena, Failure, outcome->failure_count);
    unsigned count = 0;

    for (unsigned i = 0; i < outcome->failure_count; i++)
        if (!failure_is_borrowed(platform, outcome, &outcome->failures[i]))
            own[count++] = outcome->failures[i];
    return sides_at_fault(platform, &(Outcome){.failures = own, .failure_count = count}, kind);
}

static const char *describe(Arena *arena, const Suite *suite, const Case *subject,
                            const Failure *failure)
{
    static const char *const FAULTS[FAULT_COUNT] = {
        [FAULT_SAVED_REGISTER] = "a callee-saved register was changed",
        [FAULT_LIVE_VALUE] =
            "a value that the caller kept in a register across the call was changed",
        [FAULT_STACK_POINTER] = "the stack pointer was changed",
        [FAULT_STACK_ALIGNMENT] = "the stack was misaligned at the call",
        [FAULT_VECTOR_COUNT] = "the count of vector registers at a variadic call was wrong",
        [FAULT_RESULT_POINTER] = "the result's address was not returned",
        [FAULT_FLOAT_STACK] = "the floating-point register stack was left unbalanced",
        [FAULT_CONTROL_STATE] = "the processor's control state was changed",
        [FAULT_EXTENSION] = "a narrow value was not extended to its whole register or stack slot",
        [FAULT_FLOAT_COPY] = "a floating variadic argument was not in both of its registers",
    };

    if (symptom_is_fault(failure->symptom))
        return FAULTS[failure->symptom - SYMPTOM_FAULT];
    if (kind_is_compilers(kind_of(failure->symptom)))
        return arena_strdup(arena, failure->detail);
    if (failure->symptom == SYMPTOM_HANG)
        return "the call does not return";
    if (failure->symptom != SYMPTOM_CRASH)
        return suite->describe(arena, subject, failure);
    int number = (int)strtol(failure->detail, NULL, 10);

    return number > 0 ? arena_printf(arena, "the call crashes (%s)", g_strsignal(number))
                      : "the call ends the program";
}

static FailingPair failing_pair(Arena *arena, const Checker *checker, const Case *subject,
                                const Outcome *outcome, const Failure *failure)
{
    const Side *sides = checker->platform->sides;
    const char *what = describe(arena, checker->suite, subject, failure);

    if (kind_of(failure->symptom) == KIND_CALL &&
        pair_fell_back(outcome, failure->caller, failure->callee))
        what = JOIN(arena, what, " (after a fallback to another selector)");
    return (FailingPair){sides[failure->caller].name, sides[failure->callee].name, what};
}

static const char *why_no_rule(const Checker *checker, const Case *subject, const Failure *witness)
{
    const Platform *platform = checker->platform;
    const Variant *variant = platform->sides[witness->caller].variant;

    if (checker->suite->no_engine != NULL)
        return checker->suite->no_engine;
    if (platform->target->is_spirv)
        return "SPIR-V has no ABI, and this shows in the module as translated for the CPU";
    if (platform->target->abi == NULL)
        return "crosscall has no engine for this target";
    Silence silences = checker->suite->silence((Scope){platform->target, variant}, subject);
    const char *silence =
        witness->symptom == SYMPTOM_LAYOUT ? silences.on_layout : silences.on_call;

    if (silence == NULL && variant != platform->sides[witness->callee].variant)
        return "the sides use different variants of the ABI, and each follows its own";
    return silence;
}

static Change change_of(const Checker *checker, const Case *subject, const Outcome *outcome,
                        const Failure *witness)
{
    SideSet at_fault = sides_at_fault(checker->platform, outcome, kind_of(witness->symptom));

    if (at_fault != 0)
        return at_fault == SIDE_BIT(checker->platform->reference) ? CHANGE_FIX : CHANGE_REGRESSION;
    return why_no_rule(checker, subject, witness) ? CHANGE_SILENT : CHANGE_OTHER;
}

Finding draft_finding(Arena *arena, const Checker *checker, const Case *subject,
                      const Outcome *outcome, const Failure *witness, unsigned kinds)
{
    static const char *const NOBODY[] = {NULL};
    const Platform *platform = checker->platform;
    const Variant *one = platform->sides[witness->caller].variant,
                  *other = platform->sides[witness->callee].variant;
    g_autofree char *declaration = checker->suite->print(subject);
    FailingPair *pairs = ARENA_NEW(arena, FailingPair, outcome->failure_count);
    Finding finding = {
        .kind = kind_of(witness->symptom),
        .target = platform->target->name,
        .variant = one == other
                       ? one->name
                       : arena_printf(arena, "%s+%s", MIN(one, other)->name, MAX(one, other)->name),
        .suite = checker->suite->name,
        .declaration = arena_strdup(arena, declaration),
        .features = checker->suite->features(subject),
        .pairs = pairs,
        .at_fault = NOBODY,
    };

    if (platform->reference >= 0)
        finding.change = change_of(checker, subject, outcome, witness);
    /* Pairs of compilers come first, and copies of another selector's failures last. */
    for (int rank = 0; rank < 4; rank++)
        for (const Failure *failure = outcome->failures;
             failure < outcome->failures + outcome->failure_count; failure++)
            if (kinds >> kind_of(failure->symptom) & 1 &&
                involves_engine(platform, failure) +
                        2 * failure_is_borrowed(platform, outcome, failure) ==
                    rank)
                pairs[finding.pair_count++] =
                    failing_pair(arena, checker, subject, outcome, failure);
    return finding;
}

/* A failure against the engine that is as much like the witness as any. */
static const Failure *against_engine(const Platform *platform, const Outcome *outcome,
                                     const Failure *witness)
{
    const Failure *best = NULL;
    int best_likeness = -1;

    for (const Failure *failure = outcome->failures;
         failure < outcome->failures + outcome->failure_count; failure++) {
        unsigned compiler = MIN(failure->caller, failure->callee);
        int likeness = 2 * (compiler == witness->caller || compiler == witness->callee) +
                       (failure->symptom == witness->symptom);

        if (involves_engine(platform, failure) && compiler < platform->compiler_count &&
            kind_of(failure->symptom) == kind_of(witness->symptom) && likeness > best_likeness) {
            best = failure;
            best_likeness = likeness;
        }
    }
    return best;
}

/* What the first side to answer itself wrongly breaks, or NULL. */
static const char *broken_by_answer(const Suite *suite, const Case *subject, const Outcome *outcome)
{
    for (const Failure *failure = outcome->failures;
         suite->quiz_rule != NULL && failure < outcome->failures + outcome->failure_count;
         failure++)
        if (failure->caller == failure->callee && failure->symptom == SYMPTOM_ANSWER)
            return suite->quiz_rule(subject, failure);
    return NULL;
}

/* What the case turns on, and what the sides that matter do with it. A silence names its construct,
 * while a rule may be as wide as "a struct is classified by its fields". */
static const char *likeness_of(Arena *arena, const Checker *checker, const Evidence *evidence,
                               SideSet at_fault, const Finding *finding)
{
    SideSet compilers = SIDE_BIT(checker->platform->compiler_count) - 1;
    FeatureSet features = finding->features & ~(ORDINARY_FEATURES | HAS(VARARGS));
    const char *oddity = features ? feature_name(features_commonest(features))
                                  : features_text(arena, finding->features);
    const char *ground = at_fault == 0 && finding->silence ? finding->silence : oddity;

    g_autofree char *blamed = g_strjoinv("\n", (char **)finding->at_fault);
    g_autofree char *all = g_strjoin(
        "\n", blamed, ground,
        checker->suite->behaviour(arena, evidence, at_fault ? at_fault | ~compilers : compilers),
        finding->rule, NULL);

    return short_digest(arena, all);
}

void blame(Arena *arena, const Checker *checker, const Case *subject, const Outcome *outcome,
           const Failure *witness, Finding *finding)
{
    const Platform *platform = checker->platform;
    SideSet at_fault = sides_to_name(arena, platform, outcome, finding->kind);
    const char **names = ARENA_NEW(arena, const char *, platform->side_count + 1);

    for (unsigned i = 0, count = 0; i < platform->side_count; i++)
        if (at_fault & SIDE_BIT(i))
            names[count++] = platform->sides[i].name;
    finding->at_fault = names;
    if (kind_is_told_by_message(finding->kind))
        finding->likeness = short_digest(arena, witness->detail);
    if (kind_is_compilers(finding->kind))
        return;
    Evidence evidence = gather_evidence(arena, checker, subject, outcome);
    const Failure *breach = against_engine(platform, outcome, witness);

    if (checker->suite->tabulate != NULL)
        finding->table = checker->suite->tabulate(
            arena, &evidence, finding->kind == KIND_LAYOUT ? TABLE_LAYOUT : TABLE_PLACEMENT);
    if (breach != NULL)
        finding->rule = checker->suite->broken_rule(arena, &evidence, breach);
    else if (finding->kind == KIND_CALL)
        finding->rule = broken_by_answer(checker->suite, subject, outcome);
    if (breach == NULL && finding->rule == NULL)
        finding->silence = why_no_rule(checker, subject, witness);
    if (finding->is_reduced && finding->kind == KIND_CALL && finding->table.column_count > 0)
        finding->likeness = likeness_of(arena, checker, &evidence, at_fault, finding);
}
