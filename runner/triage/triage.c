#include "runner/triage/triage.h"

#include "runner/triage/blame.h"
#include "runner/triage/reproduce.h"
#include "runner/triage/residue.h"

enum {
    MAX_REDUCTIONS = 6,   /* at a time: each may turn out to be the cause of those that wait */
    MAX_GENERATIONS = 12, /* far more than the causes that one case has */
};

struct Triage {
    TriageSetting setting;
    const Suite *suite;
    const Platform *platform;
    GPtrArray *causes;
    GPtrArray *leads;
    unsigned origin_count, reduction_count;
};

Triage *triage_new(TriageSetting setting)
{
    Triage *triage = g_new(Triage, 1);

    *triage = (Triage){setting,
                       setting.checker->suite,
                       setting.checker->platform,
                       g_ptr_array_new_with_free_func(cause_free),
                       g_ptr_array_new_with_free_func(lead_free),
                       0,
                       0};
    return triage;
}

void triage_free(Triage *triage)
{
    g_ptr_array_unref(triage->leads);
    g_ptr_array_unref(triage->causes);
    g_free(triage);
}

unsigned triage_reduction_count(const Triage *triage)
{
    return triage->reduction_count;
}

static Origin new_origin(Triage *triage, const Case *subject)
{
    return (Origin){++triage->origin_count, triage->suite->name_of(subject),
                    run_elapsed_s(triage->setting.run), 0};
}

void triage_add(Triage *triage, const Case *subject, const Outcome *outcome)
{
    g_ptr_array_add(triage->leads,
                    lead_new(triage->suite, new_origin(triage, subject), subject, outcome));
}

static void count_in(Triage *triage, Finding *finding, const Origin *origin)
{
    if (triage->setting.lists_functions)
        g_ptr_array_add(finding->functions,
                        (void *)arena_strdup(triage->setting.results->arena, origin->function));
    finding->occurrences++;
}

static void credit(Triage *triage, Cause *cause, const Origin *origin)
{
    if (g_hash_table_add(cause->origins, GUINT_TO_POINTER(origin->number)))
        count_in(triage, cause->finding, origin);
}

static Finding *add_finding(Triage *triage, Finding draft, const Origin *origin)
{
    draft.first_seen_s = origin->seen_s;
    return target_run_add_finding(triage->setting.results, draft);
}

bool triage_report_plainly(Triage *triage, const Case *subject, const Outcome *outcome,
                           GError **error)
{
    static const unsigned GROUPS[] = {1U << KIND_CALL | 1U << KIND_LAYOUT,
                                      1U << KIND_COMPILER_CRASH | 1U << KIND_COMPILER_HANG};
    Origin origin = new_origin(triage, subject);

    for (size_t group = 0; group < G_N_ELEMENTS(GROUPS); group++) {
        const Failure *first = outcome->failures, *end = first + outcome->failure_count;

        while (first < end && !(GROUPS[group] >> kind_of(first->symptom) & 1))
            first++;
        if (first == end)
            continue;
        Finding *finding =
            add_finding(triage,
                        draft_finding(triage->setting.results->arena, triage->setting.checker,
                                      subject, outcome, first, GROUPS[group]),
                        &origin);

        count_in(triage, finding, &origin);
        if (!triage->setting.announce(finding, triage->setting.context, error))
            return false;
    }
    return true;
}

bool triage_expects_failure(const Triage *triage, const Case *subject)
{
    g_autoptr(Arena) arena = arena_new();
    const Variant *profiled = NULL;
    Profile profile = {NULL, 0};

    for (unsigned i = 0; i < triage->causes->len; i++) {
        const Cause *cause = triage->causes->pdata[i];

        if (cause->scope.variant != profiled)
            profile = triage->suite->profile(arena, cause->scope, subject);
        profiled = cause->scope.variant;
        if (cause_has_pattern_in(cause, profile))
            return true;
    }
    return false;
}

/* The known causes that the lead may show. Those that cannot be stripped are settled at once:
 * a crash is told by its message alone, and a cause that every case has cannot be taken out. */
static GPtrArray *find_suspects(Triage *triage, Lead *lead)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *suspects = g_ptr_array_new();

    for (unsigned i = 0; i < triage->causes->len; i++) {
        Cause *cause = triage->causes->pdata[i];

        if (!cause_may_show(cause, lead->subject, &lead->outcome))
            continue;
        const Case *stripped = cause_strip(cause, arena, lead->subject, STRIP_WHOLE);

        if (stripped != NULL && stripped != lead->subject) {
            g_ptr_array_add(suspects, cause);
            continue;
        }
        if (cause_shares_failure(cause, &lead->outcome))
            credit(triage, cause, &lead->origin);
        for (unsigned n = 0; n < cause->failures->len; n++)
            lead_drop_failure(lead, &g_array_index(cause->failures, Failure, n));
    }
    return suspects;
}

/* Whether to wait for the reductions under way, since one of them may find this lead's cause. */
static bool should_wait(const Triage *triage, const Lead *lead, const Failure *witness)
{
    g_autoptr(Arena) arena = arena_new();
    Profile profile =
        triage->suite->profile(arena, scope_of(triage->platform, witness), lead->subject);
    unsigned under_way = 0;

    for (unsigned i = 0; i < triage->leads->len; i++) {
        const Reduction *reduction = ((const Lead *)triage->leads->pdata[i])->reduction;

        if (reduction == NULL)
            continue;
        Profile trail = reduction_trail(reduction);
        bool is_same_crash = witness->symptom == SYMPTOM_COMPILER_CRASH &&
                             failures_match(witness, reduction_witness(reduction));

        if (++under_way == MAX_REDUCTIONS || is_same_crash ||
            profile_has(profile, trail.parts[trail.count - 1]))
            return true;
    }
    return false;
}

static bool is_late(const Triage *triage)
{
    return run_elapsed_s(triage->setting.run) > triage->setting.deadline_s;
}

/* Decides what an idle lead does next. False if nothing is left of it. */
static bool assign(Triage *triage, Lead *lead)
{
    g_autoptr(GPtrArray) suspects = find_suspects(triage, lead);
    const Failure *witness = lead_choose_witness(lead, triage->platform, suspects);

    if (lead->outcome.failure_count == 0 || lead->origin.generation >= MAX_GENERATIONS)
        return false;
    if (witness == NULL) {
        lead->suspects = g_steal_pointer(&suspects);
    } else if (is_late(triage) || !should_wait(triage, lead, witness)) {
        lead->reduction =
            reduction_new(triage->setting.checker, lead->subject, &lead->outcome, witness);
        triage->reduction_count++;
    }
    return true;
}

/* The known cause with this canonical case, or else one that fails alike and needs no
 * more than this case has: reductions that run side by side can end in two forms of one cause. */
static Cause *find_cause(const Triage *triage, const Reduced *reduced)
{
    g_autoptr(Arena) arena = arena_new();
    Finding draft = draft_finding(arena, triage->setting.checker, reduced->subject,
                                  reduced->outcome, reduced->witness, 0);
    const char *id = finding_id(arena, &draft);
    SideSet at_fault = sides_at_fault(triage->platform, reduced->outcome, draft.kind);
    Cause *alike = NULL;

    for (unsigned i = 0; i < triage->causes->len; i++) {
        Cause *cause = triage->causes->pdata[i];

        if (g_str_equal(cause->finding->id, id))
            return cause;
        bool blames_alike = !(at_fault & ~cause->at_fault) || at_fault & cause->at_fault;

        if (alike == NULL && cause->finding->kind == draft.kind && blames_alike &&
            cause_may_show(cause, reduced->subject, reduced->outcome))
            alike = cause;
    }
    return alike;
}

static Cause *add_cause(Triage *triage, const Lead *lead, const Reduced *reduced, GError **error)
{
    const Checker *checker = triage->setting.checker;
    Arena *arena = triage->setting.results->arena;
    Finding draft = draft_finding(arena, checker, reduced->subject, reduced->outcome,
                                  reduced->witness, 1U << kind_of(reduced->witness->symptom));
    g_autofree char *nearest =
        reduced->nearest_passing ? triage->suite->print(reduced->nearest_passing) : NULL;

    draft.is_reduced = reduced->is_minimal;
    draft.nearest_passing = arena_strdup(arena, nearest);
    blame(arena, checker, reduced->subject, reduced->outcome, reduced->witness, &draft);
    if (!add_reproducer(arena, checker, reduced->subject, reduced->outcome, reduced->witness,
                        &draft, error))
        return NULL;
    Cause *cause = cause_new(checker, add_finding(triage, draft, &lead->origin),
                             scope_of(triage->platform, reduced->witness));

    g_ptr_array_add(triage->causes, cause);
    cause->at_fault = sides_at_fault(triage->platform, reduced->outcome, draft.kind);
    credit(triage, cause, &lead->origin);
    return triage->setting.announce(cause->finding, triage->setting.context, error) ? cause : NULL;
}

/* The lead then goes back to be stripped of its cause, in case it has another. */
static bool conclude(Triage *triage, Lead *lead, const Reduced *reduced, GError **error)
{
    if (reduced->witness == NULL) {
        lead_drop_failure(lead, reduction_witness(lead->reduction));
    } else {
        Cause *cause = find_cause(triage, reduced);

        if (cause == NULL && (cause = add_cause(triage, lead, reduced, error)) == NULL)
            return false;
        credit(triage, cause, &lead->origin);
        cause_learn(cause, reduced->outcome, lead->subject, reduction_trail(lead->reduction));
    }
    /* Unreduced, it stands for all of its causes. */
    lead->origin.generation +=
        reduced->is_minimal || reduced->witness == NULL ? 1 : MAX_GENERATIONS;
    g_clear_pointer(&lead->reduction, reduction_free);
    return true;
}

static void propose(Triage *triage, GArray *requests)
{
    for (unsigned i = 0; i < triage->leads->len;) {
        Lead *lead = triage->leads->pdata[i];

        if (lead->reduction == NULL && !assign(triage, lead)) {
            g_ptr_array_remove_index(triage->leads, i);
            continue;
        }
        lead->first_request = requests->len;
        if (lead->reduction != NULL && is_late(triage))
            reduction_cut_short(lead->reduction);
        if (lead->reduction != NULL)
            reduction_propose(lead->reduction, requests);
        else if (lead->suspects != NULL)
            residues_propose(lead, requests);
        lead->request_count = requests->len - lead->first_request;
        i++;
    }
}

static void digest_residues(Triage *triage, const Lead *lead, const Request *requests,
                            const Outcome *outcomes)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();

    residues_digest(lead, requests, outcomes, shown, triage->leads);
    for (unsigned i = 0; i < shown->len; i++)
        credit(triage, shown->pdata[i], &lead->origin);
}

static bool run_round(Triage *triage, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) proposed = g_array_new(FALSE, FALSE, sizeof(Request));

    propose(triage, proposed);
    const Request *requests = (const Request *)(void *)proposed->data;
    const Outcome *outcomes =
        checker_check(triage->setting.checker, arena, requests, proposed->len, error);

    for (unsigned i = 0, left = triage->leads->len; outcomes != NULL && left > 0; left--) {
        Lead *lead = triage->leads->pdata[i++];
        Reduced reduced = {NULL};

        if (lead->suspects != NULL) {
            digest_residues(triage, lead, requests + lead->first_request,
                            outcomes + lead->first_request);
            g_ptr_array_remove_index(triage->leads, --i);
        } else if (lead->reduction != NULL &&
                   reduction_digest(lead->reduction, outcomes + lead->first_request, &reduced) &&
                   !conclude(triage, lead, &reduced, error)) {
            return false;
        }
    }
    return outcomes != NULL;
}

bool triage_work(Triage *triage, GError **error)
{
    while (triage->leads->len > 0)
        if (!run_round(triage, error))
            break;
    for (unsigned i = 0; i < triage->leads->len; i++)
        triage->setting.results->unexamined +=
            ((const Lead *)triage->leads->pdata[i])->origin.generation == 0;
    return triage->leads->len == 0;
}
