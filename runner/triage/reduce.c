#include "runner/triage/reduce.h"

#include "runner/triage/blame.h"

enum {
    CANDIDATES_PER_ROUND = 48,
    CRASH_CANDIDATES_PER_ROUND = 6, /* each that crashes costs a compilation of its own */
    NEIGHBOURS = 6,
};

struct Reduction {
    const Checker *checker;
    Arena *own;
    const Case *first;
    Failure witness;
    SideSet sides; /* the witness's, and their engines */
    GArray *trail;

    Arena *step; /* holds what follows */
    const Case *current;
    bool is_settled; /* by the ABI */
    SideSet at_fault;
    GPtrArray *candidates;
    unsigned next, proposed;
    bool is_cut_short;
};

Scope scope_of(const Platform *platform, const Failure *failure)
{
    return (Scope){platform->target,
                   platform->sides[MIN(failure->caller, failure->callee)].variant};
}

/* A value in the wrong place can just as well crash the call or hang it. */
static Symptom essence(Symptom symptom)
{
    return symptom == SYMPTOM_CRASH || symptom == SYMPTOM_HANG ? SYMPTOM_VALUE : symptom;
}

bool failures_match(const Failure *a, const Failure *b)
{
    return (SIDE_BIT(a->caller) | SIDE_BIT(a->callee)) ==
               (SIDE_BIT(b->caller) | SIDE_BIT(b->callee)) &&
           essence(a->symptom) == essence(b->symptom) &&
           (a->symptom != SYMPTOM_COMPILER_CRASH || g_str_equal(a->detail, b->detail));
}

static const Failure *find_witness(const Reduction *reduction, const Outcome *outcome)
{
    for (unsigned i = 0; i < outcome->failure_count; i++)
        if (failures_match(&outcome->failures[i], &reduction->witness))
            return &outcome->failures[i];
    return NULL;
}

static SideSet engines_among(const Reduction *reduction, SideSet sides)
{
    return sides & reduction->sides & ALL_SIDES << reduction->checker->platform->compiler_count;
}

static SideSet blamed(const Reduction *reduction, const Outcome *outcome)
{
    return sides_at_fault(reduction->checker->platform, outcome,
                          kind_of(reduction->witness.symptom)) &
           reduction->sides;
}

/* Once the ABI speaks, a step that silences it or blames another side has met another cause. */
static bool fails_alike(const Reduction *reduction, const Outcome *outcome)
{
    return find_witness(reduction, outcome) != NULL &&
           (!reduction->is_settled || (engines_among(reduction, outcome->ran) != 0 &&
                                       !(blamed(reduction, outcome) & ~reduction->at_fault)));
}

static void step_to(Reduction *reduction, const Case *subject, const Outcome *outcome)
{
    const Suite *suite = reduction->checker->suite;
    Scope scope = scope_of(reduction->checker->platform, &reduction->witness);
    Arena *step = arena_new();

    reduction->current = suite->with_canonical_names(step, subject);
    g_clear_pointer(&reduction->step, arena_free);
    reduction->step = step;
    reduction->is_settled = engines_among(reduction, outcome->ran) != 0;
    reduction->at_fault = blamed(reduction, outcome);
    reduction->next = 0;
    g_ptr_array_set_size(reduction->candidates, 0);
    suite->shrink(step, scope, reduction->current, reduction->witness.symptom,
                  reduction->candidates);
    Traits needs = suite->needs(scope, reduction->current, reduction->witness.symptom);

    g_array_append_val(reduction->trail, needs);
}

Reduction *reduction_new(const Checker *checker, const Case *subject, const Outcome *outcome,
                         const Failure *witness)
{
    Reduction *reduction = g_new(Reduction, 1);
    Arena *own = arena_new();

    *reduction = (Reduction){checker,
                             own,
                             checker->suite->with_canonical_names(own, subject),
                             *witness,
                             SIDE_BIT(witness->caller) | SIDE_BIT(witness->callee),
                             g_array_new(FALSE, FALSE, sizeof(Traits)),
                             .candidates = g_ptr_array_new()};
    reduction->witness.detail = arena_strdup(own, witness->detail);
    if (checker->platform->target->abi != NULL && !kind_is_compilers(kind_of(witness->symptom)))
        reduction->sides |= SIDE_BIT(platform_engine_of(checker->platform, witness->caller)) |
                            SIDE_BIT(platform_engine_of(checker->platform, witness->callee));
    step_to(reduction, subject, outcome);
    return reduction;
}

void reduction_free(Reduction *reduction)
{
    g_ptr_array_unref(reduction->candidates);
    g_array_unref(reduction->trail);
    arena_free(reduction->step);
    arena_free(reduction->own);
    g_free(reduction);
}

void reduction_cut_short(Reduction *reduction)
{
    reduction->is_cut_short |= reduction->next < reduction->candidates->len;
}

static bool is_last_round(const Reduction *reduction)
{
    return reduction->is_cut_short || reduction->next == reduction->candidates->len;
}

/* The candidates that were tried and are least changed come last. */
static const Case *neighbour(const Reduction *reduction, unsigned rank)
{
    return reduction->candidates->pdata[reduction->next - 1 - rank];
}

void reduction_propose(Reduction *reduction, GArray *requests)
{
    unsigned most = kind_is_compilers(kind_of(reduction->witness.symptom))
                        ? CRASH_CANDIDATES_PER_ROUND
                        : CANDIDATES_PER_ROUND;

    if (is_last_round(reduction)) {
        reduction->proposed = MIN(NEIGHBOURS, reduction->next);
        g_array_append_vals(requests, &(Request){reduction->current, ALL_SIDES, DEPTH_OBSERVE}, 1);
        for (unsigned i = 0; i < reduction->proposed; i++)
            g_array_append_vals(requests,
                                &(Request){neighbour(reduction, i), ALL_SIDES, DEPTH_SCREEN}, 1);
        return;
    }
    reduction->proposed = MIN(most, reduction->candidates->len - reduction->next);
    for (unsigned i = 0; i < reduction->proposed; i++)
        g_array_append_vals(requests,
                            &(Request){reduction->candidates->pdata[reduction->next + i],
                                       reduction->sides, DEPTH_SCREEN},
                            1);
}

static bool conclude(Reduction *reduction, const Outcome *outcomes, Reduced *reduced)
{
    *reduced = (Reduced){reduction->current, outcomes, find_witness(reduction, outcomes), NULL,
                         !reduction->is_cut_short};
    for (unsigned i = reduction->proposed; i-- > 0;)
        if (outcomes[1 + i].failure_count == 0)
            reduced->nearest_passing = neighbour(reduction, i);
    if (reduced->witness != NULL || reduction->current == reduction->first)
        return true;
    /* It failed only among its neighbours in a batch. The case that it came from may not. */
    reduction->current = reduction->first;
    reduction->is_cut_short = true;
    reduction->next = 0;
    g_array_set_size(reduction->trail, 1);
    return false;
}

bool reduction_digest(Reduction *reduction, const Outcome *outcomes, Reduced *reduced)
{
    if (is_last_round(reduction))
        return conclude(reduction, outcomes, reduced);
    for (unsigned i = 0; i < reduction->proposed; i++) {
        if (fails_alike(reduction, &outcomes[i])) {
            step_to(reduction, reduction->candidates->pdata[reduction->next + i], &outcomes[i]);
            return false;
        }
    }
    reduction->next += reduction->proposed;
    return false;
}

Profile reduction_trail(const Reduction *reduction)
{
    return (Profile){(const Traits *)(void *)reduction->trail->data, reduction->trail->len};
}

const Failure *reduction_witness(const Reduction *reduction)
{
    return &reduction->witness;
}
