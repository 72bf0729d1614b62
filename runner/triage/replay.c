#include "runner/triage/replay.h"

#include "corpus/cases.h"
#include "runner/triage/blame.h"

#define STOPPED_FIRST "the run stopped first"

typedef struct {
    const Finding *precedent;
    const TargetRun *baseline; /* NULL if it is not from one */
    const Case *subject;       /* NULL if it cannot be read */
    const char *obstacle;
    const Outcome *outcome; /* NULL if it did not run */

    /* Its failures: as before, of its kind on other pairs, and of other kinds. */
    Outcome known, changed, other;
    Cause *cause;
    bool is_explained; /* the changed ones are, by a new finding */
} Replay;

/* Whether a pair is listed; or is of two known sides, one of which fails with anyone. */
static bool knows_pair(const Replay *replay, const char *caller, const char *callee)
{
    const Finding *precedent = replay->precedent;

    return finding_has_pair(precedent, caller, callee) ||
           (!g_str_equal(caller, callee) &&
            target_run_side(replay->baseline, precedent->suite, caller) &&
            target_run_side(replay->baseline, precedent->suite, callee) &&
            (g_strv_contains(precedent->at_fault, caller) ||
             g_strv_contains(precedent->at_fault, callee)));
}

static void sort_failures(Arena *arena, const Platform *platform, Replay *replay)
{
    const Finding *precedent = replay->precedent;
    unsigned kinds =
        precedent->is_reduced ? 1U << precedent->kind : kinds_reported_with(precedent->kind);
    Outcome *parts[] = {&replay->known, &replay->changed, &replay->other};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        Failure *failures = ARENA_NEW(arena, Failure, replay->outcome->failure_count);

        *parts[i] = *replay->outcome;
        parts[i]->failures = failures;
        parts[i]->failure_count = 0;
        for (unsigned n = 0; n < replay->outcome->failure_count; n++) {
            const Failure *failure = &replay->outcome->failures[n];
            const Outcome *part = !(kinds >> kind_of(failure->symptom) & 1) ? &replay->other
                                  : knows_pair(replay, platform->sides[failure->caller].name,
                                               platform->sides[failure->callee].name)
                                      ? &replay->known
                                      : &replay->changed;

            if (part == parts[i])
                failures[parts[i]->failure_count++] = *failure;
        }
    }
}

static Reduced as_reduced(const Platform *platform, const Replay *replay, bool shows_change)
{
    const Outcome *part =
        shows_change || replay->known.failure_count == 0 ? &replay->changed : &replay->known;

    return (Reduced){replay->subject, replay->outcome, choose_witness(part, platform, NULL), NULL,
                     replay->precedent->is_reduced};
}

static void adopt(Ledger *ledger, Replay *replay, Draft *draft)
{
    Cause *cause = replay->cause = ledger_add(ledger, draft, replay->precedent);
    Traits pattern = {0, 0};

    cause_add_failures(cause, replay->known.failure_count > 0 ? &replay->known : &replay->changed);
    cause_add_pattern(cause, draft->needs);
    for (unsigned i = 0; i < replay->precedent->patterns->len; i++)
        if (finding_read_pattern(replay->precedent, i, &pattern))
            cause_add_pattern(cause, pattern);
}

static void adopt_known(Ledger *ledger, Replay *replay)
{
    const Platform *platform = ledger->checker->platform;
    Reduced reduced = as_reduced(platform, replay, false);

    if (reduced.witness == NULL)
        return;
    g_auto(Draft) draft = ledger_draft(ledger, &reduced);

    adopt(ledger, replay, &draft);
    if (replay->known.failure_count == 0)
        return;
    replay->cause->finding->standing = STANDING_KNOWN;
    replay->cause->at_fault =
        sides_at_fault(platform, &replay->known, replay->cause->finding->kind);
}

/* Its folder stays as it is. False if it fails otherwise than it did. */
static bool adopt_earlier(Ledger *ledger, Replay *replay)
{
    Reduced reduced = as_reduced(ledger->checker->platform, replay, false);

    if (replay->changed.failure_count > 0)
        return false;
    if (reduced.witness == NULL)
        return true;
    g_auto(Draft) draft = ledger_draft(ledger, &reduced);
    /* A later, wider finding may cover it, but what was announced stays until a baseline has it. */
    const Cause *same = ledger_find(ledger, &draft);

    if (same == NULL || (same->finding->standing == STANDING_NEW &&
                         !target_run_finding(ledger->results, replay->precedent->id))) {
        adopt(ledger, replay, &draft);
        replay->cause->finding->occurrences = 1;
        progress_add_finding(ledger->progress, replay->cause->finding);
    }
    return true;
}

/* Why passing does not show that a finding is fixed, or NULL. */
static const char *why_not_fixed(Arena *arena, const Platform *platform, const Replay *replay)
{
    const Finding *precedent = replay->precedent;
    const Outcome *outcome = replay->outcome;

    if (outcome == NULL)
        return replay->obstacle ? replay->obstacle : STOPPED_FIRST;
    if (outcome->has_shared_failure)
        return "--against leaves out the faults that its side shares";
    for (unsigned i = 0; i < 2 * precedent->pair_count; i++) {
        const char *name = i % 2 ? precedent->pairs[i / 2].callee : precedent->pairs[i / 2].caller;
        SideSet named = platform_sides_named(platform, name);
        const char *skip = named ? outcome->skips[__builtin_ctzll(named)] : "it takes no part";

        if (!(named & (precedent->kind == KIND_CALL ? outcome->ran : outcome->laid_out)))
            return arena_printf(arena, "%s did not run it%s%s", name, skip ? ": " : "",
                                skip ? skip : "");
    }
    for (unsigned i = 0; i < replay->other.failure_count && precedent->kind == KIND_CALL; i++)
        if (finding_has_pair(precedent, platform->sides[replay->other.failures[i].caller].name,
                             platform->sides[replay->other.failures[i].callee].name))
            return "the layouts differ, so the call was not made";
    return NULL;
}

/* Reports a finding of the baseline, once it is clear what its changes come from. */
static bool settle(Arena *arena, Ledger *ledger, const Replay *replay, GError **error)
{
    const Platform *platform = ledger->checker->platform;
    bool is_changed = replay->changed.failure_count > 0 && !replay->is_explained;
    Finding stored = *replay->precedent;

    if (replay->cause != NULL) {
        Reduced reduced = as_reduced(platform, replay, is_changed);

        if (is_changed)
            replay->cause->finding->standing = STANDING_NEW;
        return ledger_announce(ledger, replay->cause->finding, &reduced, error);
    }
    if (target_run_finding(ledger->results, stored.id) != NULL)
        return true;
    stored.not_replayed =
        arena_strdup(ledger->results->arena, why_not_fixed(arena, platform, replay));
    stored.standing = stored.not_replayed ? STANDING_KNOWN : STANDING_FIXED;
    stored.features = replay->subject ? ledger->checker->suite->features(replay->subject) : 0;
    target_run_add_finding(ledger->results, stored);
    return true;
}

/* With the same compilers it would fail again, so a run that stopped first still reports it. */
static void carry_over(const Ledger *ledger, const Finding *earlier)
{
    Finding stored = *earlier;

    stored.standing = STANDING_NEW;
    stored.not_replayed = STOPPED_FIRST;
    if (target_run_finding(ledger->results, stored.id) == NULL)
        target_run_add_finding(ledger->results, stored);
}

bool is_replayed(const Ledger *ledger, const Finding *earlier)
{
    return earlier->is_reduced && g_strcmp0(earlier->compilers, ledger->compilers) == 0;
}

static void add_replay(Arena *arena, const Ledger *ledger, Replay replay, FeatureSet allowed,
                       GArray *replays)
{
    const Suite *suite = ledger->checker->suite;
    g_autoptr(GError) error = NULL;

    if (!finding_is_of(replay.precedent, suite))
        return;
    replay.subject =
        finding_case(arena, suite, ledger->checker->platform->target, replay.precedent, &error);
    if (error != NULL)
        replay.obstacle = arena_valid_text(arena, error->message);
    if (error != NULL && replay.baseline == NULL)
        target_run_add_skip(ledger->results, replay.precedent->id, NULL, error->message, 1, false);
    else if (replay.subject == NULL || !(suite->features(replay.subject) & ~allowed))
        g_array_append_val(replays, replay);
}

/* The baseline's come first. */
static void gather(Arena *arena, const Ledger *ledger, Precedents from, GArray *replays)
{
    for (unsigned i = 0; from.baseline != NULL && i < from.baseline->findings->len; i++) {
        const Finding *finding = from.baseline->findings->pdata[i];

        if (finding->standing != STANDING_FIXED && finding->kind != KIND_LOST_FEATURE)
            add_replay(arena, ledger, (Replay){finding, from.baseline}, ~(FeatureSet)0, replays);
    }
    for (unsigned i = 0; from.earlier != NULL && i < from.earlier->findings->len; i++) {
        const Finding *finding = from.earlier->findings->pdata[i];

        if (is_replayed(ledger, finding) && !target_run_finding(from.baseline, finding->id))
            add_replay(arena, ledger, (Replay){finding}, from.allowed, replays);
    }
}

static bool run_replays(Arena *arena, const Checker *checker, Replay *replays, unsigned count,
                        GError **error)
{
    Request *requests = ARENA_NEW(arena, Request, count);
    unsigned request_count = 0;

    for (unsigned i = 0; i < count; i++)
        if (replays[i].subject != NULL)
            requests[request_count++] = (Request){replays[i].subject, ALL_SIDES, DEPTH_OBSERVE};
    const Outcome *outcome = checker_check(checker, arena, requests, request_count, error);

    for (unsigned i = 0; outcome != NULL && i < count; i++) {
        if (replays[i].subject != NULL) {
            replays[i].outcome = outcome++;
            sort_failures(arena, checker->platform, &replays[i]);
        }
    }
    return outcome != NULL;
}

/* What a precedent does not account for goes the way of any failure. */
static bool follow_up(Ledger *ledger, Triage *triage, Replay *replay, GError **error)
{
    const Outcome *rest = &replay->other;

    if (replay->baseline == NULL && !adopt_earlier(ledger, replay))
        rest = replay->outcome;
    if (triage == NULL)
        return ledger_report_plainly(ledger, ledger->checker->suite->name_of(replay->subject),
                                     replay->subject, rest, error);
    if (rest->failure_count > 0)
        triage_add(triage, replay->subject, rest, NULL, NULL);
    if (replay->baseline != NULL && replay->known.failure_count > 0 &&
        replay->changed.failure_count > 0)
        triage_add(triage, replay->subject, &replay->changed, NULL, &replay->is_explained);
    return true;
}

bool replay(Ledger *ledger, Triage *triage, Precedents precedents, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) gathered = g_array_new(FALSE, FALSE, sizeof(Replay));

    gather(arena, ledger, precedents, gathered);
    Replay *replays = (Replay *)(void *)gathered->data;
    unsigned count = gathered->len;
    bool is_done = run_replays(arena, ledger->checker, replays, count, error);

    for (unsigned i = 0; i < count; i++)
        if (replays[i].outcome != NULL && replays[i].baseline != NULL)
            adopt_known(ledger, &replays[i]);
    for (unsigned i = 0; is_done && i < count; i++)
        is_done = replays[i].outcome == NULL || follow_up(ledger, triage, &replays[i], error);
    is_done = is_done && (triage == NULL || triage_work(triage, false, error));
    for (unsigned i = 0; i < count; i++) {
        if (replays[i].baseline != NULL)
            is_done = settle(arena, ledger, &replays[i], is_done ? error : NULL) && is_done;
        else if (replays[i].outcome == NULL)
            carry_over(ledger, replays[i].precedent);
    }
    return is_done;
}
