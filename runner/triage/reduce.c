#include "runner/triage/reduce.h"

#include "runner/triage/blame.h"

enum {
    /* Those after the first that fails are wasted, but so is most of a round that is too small. */
    FIRST_CANDIDATES = 16,
    MAX_CANDIDATES = 64,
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
    GHashTable *tried; /* as text: many candidates come up again at each step */

    Arena *step; /* holds what follows */
    const Case *current;
    Outcome outcome;
    bool is_settled; /* by the ABI */
    SideSet at_fault;
    GPtrArray *candidates;
    unsigned next; /* those before it have been tried */
    GPtrArray *proposed;
    bool is_cut_short, is_last_round;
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
    return failure_sides(a) == failure_sides(b) && essence(a->symptom) == essence(b->symptom) &&
           (!kind_is_told_by_message(kind_of(a->symptom)) || g_str_equal(a->detail, b->detail));
}

static const Failure *find_witness(const Reduction *reduction, const Outcome *outcome)
{
    for (unsigned i = 0; i < outcome->failure_count; i++)
        if (failures_match(&outcome->failures[i], &reduction->witness))
            return &outcome->failures[i];
    return NULL;
}

static bool is_settled(const Reduction *reduction, const Outcome *outcome)
{
    SideSet took_part =
        reduction->witness.symptom == SYMPTOM_LAYOUT ? outcome->laid_out : outcome->ran;

    return (took_part & reduction->sides) >> reduction->checker->platform->compiler_count != 0;
}

static SideSet blamed(const Reduction *reduction, const Outcome *outcome)
{
    return sides_at_fault(reduction->checker->platform, outcome,
                          kind_of(reduction->witness.symptom)) &
           reduction->sides;
}

/* Once the ABI speaks, a step that silences it or blames another side has met another cause.
 * With no engine it never speaks, and a side that starts to fail against itself is the sign.
 * Under --against, though, losing a shared fault is what lets the blame show. */
static bool fails_alike(const Reduction *reduction, const Outcome *outcome)
{
    bool blames_alike = !(blamed(reduction, outcome) & ~reduction->at_fault) ||
                        reduction->checker->platform->reference >= 0;

    if (find_witness(reduction, outcome) == NULL)
        return false;
    if (platform_abi(reduction->checker->platform) == NULL)
        return blames_alike;
    return !reduction->is_settled || (is_settled(reduction, outcome) && blames_alike);
}

/* Two sides that are both wrong disagree only in some forms of their fault, which may not be the
 * simplest. Against the engine they fail in all. */
static void prefer_engine(Reduction *reduction)
{
    const Platform *platform = reduction->checker->platform;
    Failure *witness = &reduction->witness;
    int engine = platform_engine_of(platform, witness->callee);

    if (engine < 0 || platform->reference >= 0 || failure_sides(witness) & ~reduction->at_fault)
        return;
    const Failure *breach = outcome_failure(&reduction->outcome, (unsigned)engine, witness->callee);

    if (breach != NULL && essence(breach->symptom) == essence(witness->symptom))
        witness->caller = (unsigned)engine;
}

static void step_to(Reduction *reduction, const Case *subject, const Outcome *outcome)
{
    const Suite *suite = reduction->checker->suite;
    Scope scope = scope_of(reduction->checker->platform, &reduction->witness);
    Arena *step = arena_new();

    reduction->current = suite->with_canonical_names(step, subject);
    reduction->outcome = outcome_copy(step, outcome);
    g_clear_pointer(&reduction->step, arena_free);
    reduction->step = step;
    reduction->is_settled = is_settled(reduction, outcome);
    reduction->at_fault = blamed(reduction, outcome);
    prefer_engine(reduction);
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
                             failure_sides(witness),
                             g_array_new(FALSE, FALSE, sizeof(Traits)),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             .candidates = g_ptr_array_new(),
                             .proposed = g_ptr_array_new()};
    reduction->witness.detail = arena_strdup(own, witness->detail);
    if (platform_abi(checker->platform) != NULL && !kind_is_compilers(kind_of(witness->symptom)))
        reduction->sides |= SIDE_BIT(platform_engine_of(checker->platform, witness->caller)) |
                            SIDE_BIT(platform_engine_of(checker->platform, witness->callee));
    /* A difference shows only beside the other side. */
    if (checker->platform->reference >= 0)
        reduction->sides = ALL_SIDES;
    step_to(reduction, subject, outcome);
    return reduction;
}

void reduction_free(Reduction *reduction)
{
    g_ptr_array_unref(reduction->candidates);
    g_ptr_array_unref(reduction->proposed);
    g_hash_table_unref(reduction->tried);
    g_array_unref(reduction->trail);
    arena_free(reduction->step);
    arena_free(reduction->own);
    g_free(reduction);
}

void reduction_cut_short(Reduction *reduction)
{
    reduction->is_cut_short |= reduction->next < reduction->candidates->len;
}

static void choose_candidates(Reduction *reduction)
{
    unsigned most = kind_is_compilers(kind_of(reduction->witness.symptom))
                        ? CRASH_CANDIDATES_PER_ROUND
                        : MIN(FIRST_CANDIDATES + reduction->next, MAX_CANDIDATES);

    for (; reduction->next < reduction->candidates->len && reduction->proposed->len < most;
         reduction->next++) {
        void *candidate = reduction->candidates->pdata[reduction->next];
        g_autofree char *text = reduction->checker->suite->print(candidate);

        if (!g_hash_table_contains(reduction->tried, text))
            g_ptr_array_add(reduction->proposed, candidate);
    }
}

/* The last round observes the result, beside the candidates that are most like it. */
void reduction_propose(Reduction *reduction, GArray *requests)
{
    g_ptr_array_set_size(reduction->proposed, 0);
    if (!reduction->is_cut_short)
        choose_candidates(reduction);
    reduction->is_last_round = reduction->proposed->len == 0;
    if (reduction->is_last_round) {
        g_array_append_vals(requests, &(Request){reduction->current, ALL_SIDES, DEPTH_OBSERVE}, 1);
        for (unsigned i = 0; i < MIN(NEIGHBOURS, reduction->next); i++)
            g_ptr_array_add(reduction->proposed,
                            reduction->candidates->pdata[reduction->next - 1 - i]);
    }
    for (unsigned i = 0; i < reduction->proposed->len; i++)
        g_array_append_vals(requests,
                            &(Request){reduction->proposed->pdata[i],
                                       reduction->is_last_round ? ALL_SIDES : reduction->sides,
                                       DEPTH_SCREEN},
                            1);
}

static bool conclude(Reduction *reduction, const Outcome *outcomes, Reduced *reduced)
{
    *reduced = (Reduced){reduction->current, outcomes, find_witness(reduction, outcomes), NULL,
                         !reduction->is_cut_short};
    for (unsigned i = reduction->proposed->len; i-- > 0;)
        if (outcomes[1 + i].failure_count == 0)
            reduced->nearest_passing = reduction->proposed->pdata[i];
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
    const Case *best = NULL;
    const Outcome *best_outcome = NULL;

    if (reduction->is_last_round)
        return conclude(reduction, outcomes, reduced);
    for (unsigned i = 0; i < reduction->proposed->len; i++) {
        if (!fails_alike(reduction, &outcomes[i])) {
            g_hash_table_add(reduction->tried,
                             reduction->checker->suite->print(reduction->proposed->pdata[i]));
        } else if (best == NULL) {
            best = reduction->proposed->pdata[i];
            best_outcome = &outcomes[i];
        }
    }
    if (best != NULL)
        step_to(reduction, best, best_outcome);
    return false;
}

Reduced reduction_so_far(const Reduction *reduction)
{
    return (Reduced){reduction->current, &reduction->outcome,
                     find_witness(reduction, &reduction->outcome)};
}

Profile reduction_trail(const Reduction *reduction)
{
    return (Profile){(const Traits *)(void *)reduction->trail->data, reduction->trail->len};
}

const Failure *reduction_witness(const Reduction *reduction)
{
    return &reduction->witness;
}
