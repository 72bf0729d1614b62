#include "runner/triage/ledger.h"

#include "corpus/cases.h"
#include "reports/folder.h"
#include "runner/triage/blame.h"
#include "runner/triage/reproduce.h"

void ledger_open(Ledger *ledger)
{
    const Platform *platform = ledger->checker->platform;
    g_autoptr(GString) text = g_string_new(ledger->run->against);

    for (const Side *side = platform->sides; side < platform->sides + platform->compiler_count;
         side++) {
        g_autofree char *command = g_strjoinv("\n", (char **)side->words);

        g_string_append_printf(text, "\n%s\n%s\n%s", side->name, side->version, command);
    }
    ledger->compilers = short_digest(ledger->results->arena, text->str);
    ledger->causes = g_ptr_array_new_with_free_func(cause_free);
}

void ledger_close(Ledger *ledger)
{
    g_clear_pointer(&ledger->causes, g_ptr_array_unref);
}

bool ledger_is_late(const Ledger *ledger)
{
    return run_elapsed_s(ledger->run) > ledger->deadline_s;
}

Draft ledger_draft(const Ledger *ledger, const Reduced *reduced)
{
    const Checker *checker = ledger->checker;
    const Failure *witness = reduced->witness;
    Arena *arena = arena_new();
    Finding finding = draft_finding(arena, checker, reduced->subject, reduced->outcome, witness,
                                    1U << kind_of(witness->symptom));

    finding.id = finding_id(arena, &finding);
    finding.is_reduced = reduced->is_minimal;
    finding.compilers = ledger->compilers;
    blame(arena, checker, reduced->subject, reduced->outcome, witness, &finding);
    return (Draft){arena, reduced, finding,
                   checker->suite->needs(scope_of(checker->platform, witness), reduced->subject,
                                         witness->symptom)};
}

void draft_clear(Draft *draft)
{
    g_clear_pointer(&draft->arena, arena_free);
}

/* The cause with this canonical case. Failing that, one that blames no fewer sides and either
 * needs no more than this case has, or is another form of it. */
Cause *ledger_find(const Ledger *ledger, const Draft *draft)
{
    const Reduced *reduced = draft->reduced;
    const Finding *form = &draft->finding;
    SideSet at_fault =
        sides_to_name(draft->arena, ledger->checker->platform, reduced->outcome, form->kind);
    Cause *alike = NULL;

    for (unsigned i = 0; i < ledger->causes->len; i++) {
        Cause *cause = ledger->causes->pdata[i];

        if (g_str_equal(cause->finding->id, form->id))
            return cause;
        if (alike != NULL || cause->finding->kind != form->kind || at_fault & ~cause->at_fault)
            continue;
        if (cause_may_show(cause, reduced->subject, reduced->outcome) ||
            (cause_shares_failure(cause, reduced->outcome) &&
             finding_resembles(form, draft->needs, cause->finding)))
            alike = cause;
    }
    return alike;
}

Cause *ledger_add(Ledger *ledger, Draft *draft, const Finding *precedent)
{
    const Platform *platform = ledger->checker->platform;
    const Reduced *reduced = draft->reduced;
    Arena *arena = ledger->results->arena;
    Finding finding = draft->finding;
    g_autofree char *nearest =
        reduced->nearest_passing ? ledger->checker->suite->print(reduced->nearest_passing) : NULL;

    g_ptr_array_add(ledger->results->adopted, g_steal_pointer(&draft->arena));
    finding.nearest_passing = arena_strdup(arena, precedent ? precedent->nearest_passing : nearest);
    finding.first_seen_s = run_elapsed_s(ledger->run);
    if (precedent != NULL) {
        finding.id = arena_strdup(arena, precedent->id);
        finding.declaration = arena_strdup(arena, precedent->declaration);
    }
    Cause *cause =
        cause_new(ledger->checker, arena, target_run_add_finding(ledger->results, finding),
                  scope_of(platform, reduced->witness));

    cause->at_fault = sides_at_fault(platform, reduced->outcome, finding.kind);
    g_ptr_array_add(ledger->causes, cause);
    return cause;
}

static void count_in(const Ledger *ledger, Finding *finding, const char *function)
{
    if (ledger->lists_functions && function != NULL)
        g_ptr_array_add(finding->functions, (void *)arena_strdup(ledger->results->arena, function));
    finding->occurrences++;
}

void ledger_credit(const Ledger *ledger, Cause *cause, const Origin *origin)
{
    if (origin->is_explained != NULL && cause->finding->standing == STANDING_NEW)
        *origin->is_explained = true;
    if (g_hash_table_add(cause->origins, GUINT_TO_POINTER(origin->number)))
        count_in(ledger, cause->finding, origin->function);
}

bool ledger_announce(const Ledger *ledger, Finding *finding, const Reduced *reduced, GError **error)
{
    g_autoptr(GError) stop = NULL;
    bool is_new = finding->standing == STANDING_NEW;

    /* Whatever stops the trial, the finding is saved. */
    if (reduced != NULL)
        add_reproducer(ledger->results->arena, ledger->checker, reduced,
                       is_new && !ledger_is_late(ledger), finding, &stop);
    if (!save_finding(ledger->store, finding, error) ||
        (finding->is_reduced && !corpus_keep_finding(ledger->store, finding, error)))
        return false;
    if (is_new)
        progress_add_finding(ledger->progress, finding);
    if (stop == NULL)
        return true;
    g_propagate_error(error, g_steal_pointer(&stop));
    return false;
}

/* A baseline's finding that has the case as its header declares it, and fails on all its pairs. */
static Finding *known_as_declared(const Ledger *ledger, const Case *subject, Finding draft)
{
    const Suite *suite = ledger->checker->suite;

    if (suite->as_declared == NULL)
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *declaration = suite->print(suite->as_declared(arena, subject));

    draft.declaration = declaration;
    Finding *known = target_run_finding(ledger->results, finding_id(arena, &draft));

    if (known == NULL || known->standing != STANDING_KNOWN)
        return NULL;
    for (const FailingPair *pair = draft.pairs; pair < draft.pairs + draft.pair_count; pair++)
        if (!finding_has_pair(known, pair->caller, pair->callee) &&
            !g_strv_contains(known->at_fault, pair->caller) &&
            !g_strv_contains(known->at_fault, pair->callee))
            return NULL;
    return known;
}

bool ledger_report_plainly(const Ledger *ledger, const char *function, const Case *subject,
                           const Outcome *outcome, GError **error)
{
    for (unsigned i = 0, reported = 0; i < outcome->failure_count; i++) {
        unsigned kinds = kinds_reported_with(kind_of(outcome->failures[i].symptom));

        if (kinds & reported)
            continue;
        reported |= kinds;
        Arena *arena = ledger->results->arena;
        Finding draft =
            draft_finding(arena, ledger->checker, subject, outcome, &outcome->failures[i], kinds);
        Finding *replayed = target_run_finding(ledger->results, finding_id(arena, &draft));

        if (replayed == NULL)
            replayed = known_as_declared(ledger, subject, draft);
        draft.first_seen_s = run_elapsed_s(ledger->run);
        Finding *finding = replayed ? replayed : target_run_add_finding(ledger->results, draft);

        count_in(ledger, finding, function);
        if (replayed == NULL && !ledger_announce(ledger, finding, NULL, error))
            return false;
    }
    return true;
}
