#include "runner/campaign/campaign.h"

#include <math.h>

#include "gen/random.h"
#include "reports/folder.h"
#include "runner/triage/triage.h"

enum {
    /* Early waves are small: most of their failures have causes that are about to be known. */
    FIRST_WAVE_CASES = 32,
    MAX_WAVE_CASES = 512,
    FEW_REDUCTIONS = 3,
    INPUT_WAVE_CASES = 2048,
    /* The rest are still tried, since another cause may need the same traits. */
    AVOIDED_PERCENT = 90,
};

/* How long before the time is up the last wave is taken, and how long after it reduction ends. */
#define MARGIN_S 2.5

typedef struct {
    const Checker *checker;
    Arena *arena;
    GArray *requests;
    GThread *thread;
    const Outcome *outcomes;
    GError *error;
} Wave;

typedef struct {
    const Campaign *campaign;
    const Checker *checker;
    Triage *triage;
    uint64_t next_index; /* in the input, or in the generator's sequence */
    uint64_t drawn;
    unsigned wave_cases;
} Loop;

static void *check_wave(void *data)
{
    Wave *wave = data;

    wave->outcomes =
        checker_check(wave->checker, wave->arena, (const Request *)(void *)wave->requests->data,
                      wave->requests->len, &wave->error);
    return NULL;
}

static void wave_free(Wave *wave)
{
    if (wave->thread != NULL)
        g_thread_join(wave->thread);
    g_clear_error(&wave->error);
    g_array_unref(wave->requests);
    arena_free(wave->arena);
    g_free(wave);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wave, wave_free)

static void add_request(const Loop *loop, Wave *wave, const Case *subject)
{
    /* A reduction confirms its own result. */
    Request request = {subject, ALL_SIDES, loop->campaign->reduces ? DEPTH_SCREEN : DEPTH_CONFIRM};

    g_array_append_val(wave->requests, request);
}

static void take_input(Loop *loop, Wave *wave)
{
    const GArray *cases = loop->campaign->cases;

    while (loop->next_index < cases->len && wave->requests->len < INPUT_WAVE_CASES) {
        const ParsedCase *parsed = &g_array_index(cases, ParsedCase, loop->next_index++);

        if (parsed->subject != NULL)
            add_request(loop, wave, parsed->subject);
        else
            target_run_add_skip(loop->campaign->results, parsed->name, NULL, parsed->reason, 1,
                                false);
    }
}

static FeatureSet accepted_by_any(const Platform *platform)
{
    FeatureSet accepted = 0;

    for (unsigned i = 0; i < platform->compiler_count; i++)
        accepted |= platform->sides[i].accepted;
    return accepted;
}

static void generate(Loop *loop, Wave *wave)
{
    const Campaign *campaign = loop->campaign;
    FeatureSet allowed = campaign->fuzzing.allowed & accepted_by_any(campaign->platform);
    uint64_t end = MIN(loop->drawn + loop->wave_cases,
                       campaign->fuzzing.count ? campaign->fuzzing.count : UINT64_MAX);

    while (loop->drawn < end) {
        g_autoptr(Arena) scratch = arena_new();
        Random random = random_stream(~campaign->run->seed, loop->next_index);
        const Case *subject = campaign->suite->generate(
            scratch, campaign->platform->target, allowed, campaign->run->seed, loop->next_index++);

        if (random_chance(&random, AVOIDED_PERCENT) &&
            triage_expects_failure(loop->triage, subject))
            continue;
        add_request(loop, wave, campaign->suite->copy(wave->arena, subject));
        loop->drawn++;
    }
}

static bool is_out_of_time(const Campaign *campaign)
{
    double time_s = campaign->fuzzing.time_s;

    return time_s > 0 && run_elapsed_s(campaign->run) > time_s - MIN(MARGIN_S, time_s / 10);
}

/* NULL when there is no more to check. */
static Wave *start_wave(Loop *loop, bool is_first)
{
    g_autoptr(Wave) wave = g_new(Wave, 1);

    *wave =
        (Wave){loop->checker, arena_new(), .requests = g_array_new(FALSE, FALSE, sizeof(Request))};
    if (is_first)
        add_request(loop, wave, loop->campaign->suite->stress_case);
    if (loop->campaign->cases != NULL)
        take_input(loop, wave);
    else if (is_first || !is_out_of_time(loop->campaign))
        generate(loop, wave);
    if (wave->requests->len == 0)
        return NULL;
    wave->thread = g_thread_new("wave", check_wave, wave);
    return g_steal_pointer(&wave);
}

static void count_case(const Campaign *campaign, const Case *subject, const Outcome *outcome)
{
    const Platform *platform = campaign->platform;
    SideSet engines = ALL_SIDES << platform->compiler_count;

    for (unsigned side = 0; side < platform->compiler_count; side++)
        if (outcome->skips[side] != NULL)
            target_run_add_skip(campaign->results, campaign->suite->name_of(subject),
                                platform->sides[side].name, outcome->skips[side], 1,
                                campaign->cases == NULL);
    if (subject == campaign->suite->stress_case || !(outcome->ran & ~engines))
        return;
    campaign->results->signatures++;
    const char *silence =
        outcome->ran & engines || platform->target->abi == NULL
            ? NULL
            : campaign->suite
                  ->silence((Scope){platform->target, platform->sides[0].variant}, subject)
                  .on_call;

    if (silence != NULL)
        target_run_add_silence(campaign->results, silence);
    progress_add_signatures(campaign->progress, 1);
}

static bool digest_wave(Loop *loop, const Wave *wave, GError **error)
{
    unsigned reductions = triage_reduction_count(loop->triage);

    for (unsigned i = 0; i < wave->requests->len; i++) {
        const Case *subject = g_array_index(wave->requests, Request, i).subject;
        const Outcome *outcome = &wave->outcomes[i];

        count_case(loop->campaign, subject, outcome);
        if (outcome->failure_count > 0 && loop->campaign->reduces)
            triage_add(loop->triage, subject, outcome);
        else if (!triage_report_plainly(loop->triage, subject, outcome, error))
            return false;
    }
    if (!triage_work(loop->triage, error))
        return false;
    if (triage_reduction_count(loop->triage) - reductions <= FEW_REDUCTIONS)
        loop->wave_cases = MIN(2 * loop->wave_cases, MAX_WAVE_CASES);
    return true;
}

static bool announce(const Finding *finding, void *context, GError **error)
{
    const Campaign *campaign = context;

    if (!save_finding(campaign->folder, finding, error))
        return false;
    progress_add_finding(campaign->progress, finding);
    return true;
}

static bool run_waves(Loop *loop, GError **error)
{
    g_autoptr(Wave) next = start_wave(loop, true);

    for (bool is_first = true; next != NULL && (is_first || !is_out_of_time(loop->campaign));
         is_first = false) {
        g_autoptr(Wave) wave = g_steal_pointer(&next);

        next = start_wave(loop, false);
        g_thread_join(g_steal_pointer(&wave->thread));
        if (wave->outcomes == NULL) {
            g_propagate_error(error, g_steal_pointer(&wave->error));
            return false;
        }
        if (!digest_wave(loop, wave, error))
            return false;
    }
    return true;
}

bool campaign_run(const Campaign *campaign, GError **error)
{
    const Platform *platform = campaign->platform;
    g_autoptr(Checker) checker = checker_new(platform, campaign->suite, error);

    if (checker == NULL)
        return false;
    for (const Side *side = platform->sides; side < platform->sides + platform->compiler_count;
         side++)
        g_array_append_vals(campaign->results->sides, &(SideVersion){side->name, side->version}, 1);
    g_autoptr(Triage) triage = triage_new((TriageSetting){
        checker, campaign->run, campaign->results, campaign->cases != NULL,
        campaign->fuzzing.time_s > 0 ? campaign->fuzzing.time_s + MARGIN_S : INFINITY, announce,
        (void *)campaign});

    return run_waves(&(Loop){campaign, checker, triage, .wave_cases = FIRST_WAVE_CASES}, error);
}
