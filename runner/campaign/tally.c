#include "runner/campaign/tally.h"

#include "runner/batch/fallback.h"

struct Tally {
    const Campaign *campaign;
    uint64_t ran[MAX_SIDES][MAX_SIDES], failed[MAX_SIDES][MAX_SIDES]; /* by caller, then callee */
    uint64_t rules[CONVENTION_COUNT * MAX_ABI_RULES];
};

Tally *tally_new(const Campaign *campaign)
{
    const Platform *platform = campaign->platform;
    Tally *tally = g_new0(Tally, 1);

    tally->campaign = campaign;
    for (const Side *side = platform->sides; side < platform->sides + platform->compiler_count;
         side++)
        target_run_add_side(campaign->results,
                            (SideFacts){side->name, side->version, side->accepted,
                                        campaign->suite->name, side->checks});
    return tally;
}

/* A rule that was never met is listed only if it is of the run's own convention. */
static void add_rules(const Tally *tally, Convention convention)
{
    const Campaign *campaign = tally->campaign;
    const Abi *abi = target_abi(campaign->platform->target, convention);

    for (unsigned i = 0; i < abi_rule_count(abi); i++) {
        uint64_t count = tally->rules[convention * MAX_ABI_RULES + i];

        if (abi_rule(abi, i) != NULL &&
            (count > 0 || convention == features_convention(campaign->fuzzing.allowed)))
            target_run_add_rule(campaign->results, (RuleCount){abi_rule(abi, i), count});
    }
}

void tally_close(Tally *tally)
{
    const Platform *platform = tally->campaign->platform;
    TargetRun *results = tally->campaign->results;

    for (unsigned caller = 0; caller < platform->side_count; caller++)
        for (unsigned callee = 0; callee < platform->side_count; callee++)
            target_run_add_pair(
                results, (PairCount){platform->sides[caller].name, platform->sides[callee].name,
                                     tally->ran[caller][callee], tally->failed[caller][callee]});
    for (Convention convention = 0; convention < CONVENTION_COUNT; convention++)
        if (platform_abi(platform) != NULL && target_has_convention(platform->target, convention))
            add_rules(tally, convention);
    g_free(tally);
}

static void count_pairs(Tally *tally, const Outcome *outcome)
{
    const Platform *platform = tally->campaign->platform;

    for (unsigned caller = 0; caller < platform->side_count; caller++) {
        for (unsigned callee = 0; callee < platform->side_count; callee++) {
            SideSet pair = SIDE_BIT(caller) | SIDE_BIT(callee);
            const Failure *failure = outcome_failure(outcome, caller, callee);
            bool fails = failure != NULL && !failure_is_borrowed(platform, outcome, failure);
            bool is_tested = (outcome->ran & pair) == pair &&
                             !pair_fell_back(outcome, caller, callee) &&
                             sides_can_meet(&platform->sides[caller], &platform->sides[callee]);
            bool are_paired = !(pair & ~platform_compilers(platform)) ||
                              platform->sides[caller].variant == platform->sides[callee].variant;

            tally->ran[caller][callee] += fails || (are_paired && is_tested);
            tally->failed[caller][callee] += fails;
        }
    }
}

/* A rule counts only where the engine judged the call. */
static void count_rules(Tally *tally, const Case *subject, const Outcome *outcome)
{
    const Platform *platform = tally->campaign->platform;
    const Suite *suite = tally->campaign->suite;
    const char *silence = NULL;

    for (unsigned i = platform->compiler_count; i < platform->side_count; i++)
        if (outcome->ran & SIDE_BIT(i))
            suite->count_rules((Scope){platform->target, platform->sides[i].variant}, subject,
                               tally->rules);
    if (platform_abi(platform) != NULL && !(outcome->ran & ~platform_compilers(platform)))
        silence =
            suite->silence((Scope){platform->target, platform->sides[0].variant}, subject).on_call;
    if (silence != NULL)
        target_run_add_silence(tally->campaign->results, silence, 1);
}

void tally_add(Tally *tally, const char *name, const Case *subject, const Outcome *outcome)
{
    const Campaign *campaign = tally->campaign;
    const Platform *platform = campaign->platform;

    for (unsigned side = 0; side < platform->compiler_count; side++)
        if (outcome->skips[side] != NULL)
            target_run_add_skip(campaign->results, name, platform->sides[side].name,
                                outcome->skips[side], 1, campaign->cases == NULL);
    if (subject == campaign->suite->stress_case || !(outcome->ran & platform_compilers(platform)))
        return;
    campaign->results->signatures++;
    count_pairs(tally, outcome);
    count_rules(tally, subject, outcome);
    progress_add_signatures(campaign->progress, 1);
}
