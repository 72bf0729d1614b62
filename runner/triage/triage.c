#include "runner/triage/triage.h"

#include "runner/triage/residue.h"

enum {
    MAX_REDUCTIONS = 12,  /* at a time: each may turn out to be the cause of those that wait */
    MAX_GENERATIONS = 12, /* far more than the causes that one case has */
    /* A smaller round is mostly the compilers' start, and leaves cores idle. */
    FULL_ROUND_REQUESTS = 64,
    LEAST_ROUNDS = 8, /* before a pause, so that a lone reduction gets on too */
};

struct Triage {
    Ledger *ledger;
    const Suite *suite;
    const Platform *platform;
    GPtrArray *leads;
    unsigned origin_count, reduction_count;
    unsigned round_requests; /* in the latest */
};

Triage *triage_new(Ledger *ledger)
{
    Triage triage = {ledger, ledger->checker->suite, ledger->checker->platform,
                     g_ptr_array_new_with_free_func(lead_free)};

    return g_memdup2(&triage, sizeof triage);
}

void triage_free(Triage *triage)
{
    g_ptr_array_unref(triage->leads);
    g_free(triage);
}

unsigned triage_reduction_count(const Triage *triage)
{
    return triage->reduction_count;
}

void triage_add(Triage *triage, const Case *subject, const Outcome *outcome, const char *function,
                bool *is_explained)
{
    Origin origin = {++triage->origin_count, function, run_elapsed_s(triage->ledger->run), 0,
                     is_explained};

    g_ptr_array_add(triage->leads, lead_new(triage->suite, origin, subject, outcome));
}

/* Whether it is a known declaration on a new pair, which nothing in the baseline can excuse. */
static bool is_change(const Lead *lead)
{
    return lead->origin.is_explained != NULL && lead->origin.generation == 0;
}

/* The known causes that the lead may show. Those that cannot be stripped are settled at once:
 * a crash is told by its message alone, and a cause that every case has cannot be taken out. */
static GPtrArray *find_suspects(Triage *triage, Lead *lead)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *suspects = g_ptr_array_new();

    for (unsigned i = 0; i < triage->ledger->causes->len; i++) {
        Cause *cause = triage->ledger->causes->pdata[i];

        if ((is_change(lead) && cause->finding->standing == STANDING_KNOWN) ||
            !cause_may_show(cause, lead->subject, &lead->outcome))
            continue;
        const Case *stripped = cause_strip(cause, arena, lead->subject, STRIP_WHOLE);

        if (stripped != NULL && stripped != lead->subject) {
            g_ptr_array_add(suspects, cause);
            continue;
        }
        if (cause_shares_failure(cause, &lead->outcome))
            ledger_credit(triage->ledger, cause, &lead->origin);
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
        bool is_same_crash = kind_is_told_by_message(kind_of(witness->symptom)) &&
                             failures_match(witness, reduction_witness(reduction));

        if (++under_way == MAX_REDUCTIONS || is_same_crash ||
            profile_has(profile, trail.parts[trail.count - 1]))
            return true;
    }
    return false;
}

/* Decides what an idle lead does next. False if nothing is left of it. */
static bool assign(Triage *triage, Lead *lead, bool may_wait)
{
    g_autoptr(GPtrArray) suspects = find_suspects(triage, lead);
    const Failure *witness = choose_witness(&lead->outcome, triage->platform, suspects);

    if (lead->outcome.failure_count == 0 || lead->origin.generation >= MAX_GENERATIONS)
        return false;
    if (witness == NULL) {
        lead->suspects = g_steal_pointer(&suspects);
    } else if (!may_wait || !should_wait(triage, lead, witness)) {
        lead->reduction =
            reduction_new(triage->ledger->checker, lead->subject, &lead->outcome, witness);
        triage->reduction_count++;
    }
    return true;
}

static bool record(const Triage *triage, const Lead *lead, const Reduced *reduced, GError **error)
{
    g_auto(Draft) draft = ledger_draft(triage->ledger, reduced);
    Cause *found = ledger_find(triage->ledger, &draft);
    Cause *cause = found ? found : ledger_add(triage->ledger, &draft, NULL);

    ledger_credit(triage->ledger, cause, &lead->origin);
    cause_learn(cause, reduced->outcome, lead->subject, reduction_trail(lead->reduction));
    if (found != NULL)
        return true;
    cause->finding->first_seen_s = lead->origin.seen_s;
    return ledger_announce(triage->ledger, cause->finding, reduced, error);
}

/* The lead then goes back to be stripped of its cause, in case it has another. */
static bool conclude(Triage *triage, Lead *lead, const Reduced *reduced, GError **error)
{
    bool is_done = reduced->witness == NULL || record(triage, lead, reduced, error);

    if (reduced->witness == NULL)
        lead_drop_failure(lead, reduction_witness(lead->reduction));
    /* Unreduced, it stands for all of its causes. */
    lead->origin.generation +=
        reduced->is_minimal || reduced->witness == NULL ? 1 : MAX_GENERATIONS;
    g_clear_pointer(&lead->reduction, reduction_free);
    return is_done;
}

static void propose(Triage *triage, GArray *requests)
{
    bool is_late = ledger_is_late(triage->ledger);

    for (unsigned i = 0; i < triage->leads->len;) {
        Lead *lead = triage->leads->pdata[i];

        if (lead->reduction == NULL && !assign(triage, lead, !is_late)) {
            g_ptr_array_remove_index(triage->leads, i);
            continue;
        }
        lead->first_request = requests->len;
        if (lead->reduction != NULL && is_late)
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
        ledger_credit(triage->ledger, shown->pdata[i], &lead->origin);
}

static bool run_round(Triage *triage, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) proposed = g_array_new(FALSE, FALSE, sizeof(Request));

    propose(triage, proposed);
    triage->round_requests = proposed->len;
    const Request *requests = (const Request *)(void *)proposed->data;
    const Outcome *outcomes =
        checker_check(triage->ledger->checker, arena, requests, proposed->len, error);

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

/* Those that look like known causes are only counted. */
static void report_rest(Triage *triage)
{
    bool can_save = true;

    for (unsigned i = 0; i < triage->leads->len; i++) {
        Lead *lead = triage->leads->pdata[i];

        if (lead->reduction == NULL && lead->suspects == NULL && !assign(triage, lead, false))
            continue;
        Reduced reduced = lead->reduction ? reduction_so_far(lead->reduction) : (Reduced){NULL};

        if (lead->reduction != NULL && can_save && !is_change(lead))
            can_save = conclude(triage, lead, &reduced, NULL);
        else
            triage->ledger->results->unexamined += lead->origin.generation == 0;
    }
}

void triage_stop(Triage *triage)
{
    triage->ledger->deadline_s = 0;
    report_rest(triage);
    g_ptr_array_set_size(triage->leads, 0);
}

bool triage_work(Triage *triage, bool may_pause, GError **error)
{
    for (unsigned rounds = 0; triage->leads->len > 0; rounds++) {
        if (may_pause && rounds >= LEAST_ROUNDS && triage->round_requests < FULL_ROUND_REQUESTS)
            return true;
        if (!run_round(triage, error)) {
            triage_stop(triage);
            return false;
        }
    }
    for (unsigned i = 0; i < triage->ledger->causes->len; i++)
        g_hash_table_remove_all(((Cause *)triage->ledger->causes->pdata[i])->origins);
    return true;
}
