#include "runner/campaign/campaign.h"

#include <math.h>

#include "runner/campaign/supply.h"
#include "runner/campaign/tally.h"
#include "runner/triage/lost.h"
#include "runner/triage/replay.h"

enum {
    /* Early waves are small: most of their failures have causes that are about to be known. */
    FIRST_WAVE_CASES = 64,
    MAX_WAVE_CASES = 512,
    FEW_REDUCTIONS = 12,
    INPUT_WAVE_CASES = 2048,
};

typedef struct {
    const Campaign *campaign;
    const Checker *checker;
    Ledger *ledger;
    Triage *triage; /* NULL if nothing is reduced */
    Supply *supply;
    Tally *tally;
    unsigned wave_cases;
    double cases_per_s; /* lately; 0 until it is known */
} Loop;

typedef struct {
    const Loop *loop;
    Arena *arena;
    GPtrArray *cases;
    Demand demand;
    unsigned count; /* once the demand is met */
    GThread *thread;
    const Outcome *outcomes;
    GError *error;
} Wave;

static double past_time(double time_s, double share_of_slack)
{
    return time_s > 0 ? time_s + share_of_slack * CLAMP(time_s / 10, 5, 60) : INFINITY;
}

double campaign_cutoff_s(double time_s)
{
    return past_time(time_s, 0.8);
}

static void *check_wave(void *data)
{
    Wave *wave = data;
    const Loop *loop = wave->loop;

    if (!supply_meet(loop->supply, wave->arena, wave->demand, wave->cases, &wave->error))
        return NULL;
    Request *requests = ARENA_NEW(wave->arena, Request, wave->count);

    /* A reduction confirms its own result. */
    for (unsigned i = 0; i < wave->count; i++)
        requests[i] =
            (Request){wave->cases->pdata[i], supply_sides(loop->supply, wave->cases->pdata[i]),
                      loop->triage ? DEPTH_SCREEN : DEPTH_CONFIRM};
    wave->outcomes = checker_check(loop->checker, wave->arena, requests, wave->count, &wave->error);
    return NULL;
}

static void wave_free(Wave *wave)
{
    if (wave->thread != NULL)
        g_thread_join(wave->thread);
    g_clear_error(&wave->error);
    g_ptr_array_unref(wave->cases);
    arena_free(wave->arena);
    g_free(wave);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wave, wave_free)

/* As many as there is time for, after those under way. There is always a first wave. */
static unsigned next_wave_cases(const Loop *loop, unsigned under_way)
{
    double time_s = loop->campaign->fuzzing.time_s;
    double left_s = time_s - run_elapsed_s(loop->campaign->run);

    if (time_s == 0 || (loop->cases_per_s == 0 && (under_way == 0 || left_s > 0)))
        return loop->wave_cases;
    double room = left_s * loop->cases_per_s - under_way;

    return room >= FIRST_WAVE_CASES ? (unsigned)MIN(room, loop->wave_cases) : 0;
}

/* NULL when there is no more to check. */
static Wave *start_wave(const Loop *loop, unsigned under_way)
{
    g_autoptr(Wave) wave = g_new(Wave, 1);

    *wave = (Wave){loop, arena_new(), g_ptr_array_new()};
    wave->demand =
        supply_draw(loop->supply, wave->arena, next_wave_cases(loop, under_way), wave->cases);
    wave->count = wave->cases->len + wave->demand.count;
    wave->thread = g_thread_new("wave", check_wave, wave);
    return wave->count > 0 ? g_steal_pointer(&wave) : NULL;
}

static bool digest_case(Loop *loop, const char *name, const Case *subject, const Outcome *outcome,
                        GError **error)
{
    tally_add(loop->tally, name, subject, outcome);
    if (outcome->failure_count == 0 || loop->triage == NULL)
        return ledger_report_plainly(loop->ledger, name, subject, outcome, error);
    triage_add(loop->triage, subject, outcome, name, NULL);
    return true;
}

static bool digest_twins(Loop *loop, const Case *subject, const Outcome *outcome, GError **error)
{
    const GPtrArray *twins = supply_twins(loop->supply, subject);

    if (twins == NULL)
        return digest_case(loop, loop->campaign->suite->name_of(subject), subject, outcome, error);
    for (unsigned i = 0; i < twins->len; i++) {
        const ParsedCase *twin = twins->pdata[i];

        if (!digest_case(loop, twin->name, twin->subject, outcome, error))
            return false;
    }
    return true;
}

static bool digest_wave(Loop *loop, Wave *wave, bool is_last, GError **error)
{
    g_thread_join(g_steal_pointer(&wave->thread));
    if (wave->outcomes == NULL) {
        g_propagate_error(error, g_steal_pointer(&wave->error));
        if (loop->triage != NULL)
            triage_stop(loop->triage);
        return false;
    }
    for (unsigned i = 0; i < wave->count; i++)
        if (!digest_twins(loop, wave->cases->pdata[i], &wave->outcomes[i], error))
            return false;
    unsigned reductions = loop->triage ? triage_reduction_count(loop->triage) : 0;

    if (loop->triage != NULL && !triage_work(loop->triage, !is_last, error))
        return false;
    if (loop->triage == NULL || triage_reduction_count(loop->triage) - reductions <= FEW_REDUCTIONS)
        loop->wave_cases = MAX(loop->wave_cases, MIN(2 * loop->wave_cases, MAX_WAVE_CASES));
    return true;
}

static bool run_waves(Loop *loop, GError **error)
{
    g_autoptr(Wave) next = start_wave(loop, 0);

    while (next != NULL) {
        g_autoptr(Wave) wave = g_steal_pointer(&next);
        double start_s = run_elapsed_s(loop->campaign->run);

        next = start_wave(loop, wave->count);
        if (!digest_wave(loop, wave, next == NULL, error))
            return false;
        double rate = wave->count / (run_elapsed_s(loop->campaign->run) - start_s);

        /* A wave that was compiled during the last one's triage seems to take no time. */
        loop->cases_per_s = loop->cases_per_s == 0 ? rate : 2 / (1 / rate + 1 / loop->cases_per_s);
        if (next == NULL)
            next = start_wave(loop, 0);
    }
    return true;
}

static bool run_with(const Campaign *campaign, const Checker *checker, Tally *tally, GError **error)
{
    g_auto(Ledger) ledger = {checker,
                             campaign->run,
                             campaign->results,
                             campaign->store,
                             campaign->progress,
                             campaign->cases != NULL,
                             past_time(campaign->fuzzing.time_s, 0.6)};

    ledger_open(&ledger);
    g_autoptr(Triage) triage = campaign->reduces ? triage_new(&ledger) : NULL;
    Precedents precedents = {campaign->baseline, campaign->earlier, campaign->fuzzing.allowed};

    if (!report_lost_features(&ledger, campaign->baseline, error) ||
        !replay(&ledger, triage, precedents, error))
        return false;
    g_autoptr(Supply) supply = supply_new(campaign, &ledger);

    return run_waves(&(Loop){campaign, checker, &ledger, triage, supply, tally,
                             campaign->cases ? INPUT_WAVE_CASES : FIRST_WAVE_CASES},
                     error);
}

bool campaign_run(const Campaign *campaign, GError **error)
{
    g_autoptr(GError) stop = NULL;
    g_autoptr(Tally) tally = tally_new(campaign);
    g_autoptr(Checker) checker = checker_new(campaign->platform, campaign->suite, &stop);

    if ((checker != NULL && run_with(campaign, checker, tally, &stop)) ||
        stop->code == ERROR_OUT_OF_TIME)
        return true;
    g_propagate_error(error, g_steal_pointer(&stop));
    return false;
}
