#include "cli/campaigns.h"

#include <stdio.h>

#include "corpus/load.h"
#include "reports/folder.h"
#include "runner/triage/headers.h"

typedef struct {
    Campaign *campaigns;
    const GPtrArray *outlines; /* or NULL */
} Jobs;

static bool run_campaign(void *context, unsigned index, GError **error)
{
    const Jobs *jobs = context;
    Campaign *campaign = &jobs->campaigns[index];

    if (jobs->outlines == NULL)
        return campaign_run(campaign, error);
    Headers headers = {
        campaign->platform, campaign->run,      campaign->results,           campaign->store,
        campaign->progress, campaign->baseline, jobs->outlines->pdata[index]};
    g_autoptr(GHashTable) withheld = g_hash_table_new(g_str_hash, g_str_equal);

    campaign->withheld = withheld;
    bool is_whole = headers_measure(&headers, withheld, error) && campaign_run(campaign, error) &&
                    headers_compare(&headers, error);

    return headers_locate(&headers, is_whole ? error : NULL) && is_whole;
}

static FeatureSet features_used(const Suite *suite, const GArray *cases)
{
    FeatureSet features = 0;

    for (unsigned i = 0; i < cases->len; i++)
        if (g_array_index(cases, ParsedCase, i).subject != NULL)
            features |= suite->features(g_array_index(cases, ParsedCase, i).subject);
    return features;
}

/* Every target's campaign is `common`, with what is the target's own filled in. */
static bool run_each(const Session *session, Campaign common, Run *run, const Run *baseline,
                     const Run *earlier, const GPtrArray *cases, const GPtrArray *outlines,
                     GError **error)
{
    g_autoptr(Progress) progress = progress_new(run);
    g_autofree Campaign *campaigns = g_new(Campaign, session->platforms->len);

    for (unsigned i = 0; i < session->platforms->len; i++) {
        Campaign *campaign = &campaigns[i];
        Platform *platform = session->platforms->pdata[i];

        platform->wanted =
            cases ? features_used(common.suite, cases->pdata[i]) : common.fuzzing.allowed;
        *campaign = common;
        campaign->platform = platform;
        campaign->results = run_add_target(run, campaign->platform->target->name);
        campaign->progress = progress;
        campaign->baseline = run_target(baseline, campaign->results->target);
        campaign->earlier = run_target(earlier, campaign->results->target);
        campaign->cases = cases ? cases->pdata[i] : NULL;
    }
    return host_at_once(session->platforms->len, run_campaign, &(Jobs){campaigns, outlines}, error);
}

static Run *load_earlier(const char *folder)
{
    g_autoptr(GPtrArray) complaints = g_ptr_array_new();
    Run *earlier = run_load_findings(folder, complaints);

    write_notes(complaints);
    /* Only `check` has the headers that it takes to see these again. */
    g_autoptr(GPtrArray) findings = run_findings(earlier);

    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];

        if (finding_is_of_header(finding))
            target_run_remove_finding(run_target(earlier, finding->target), finding->id);
    }
    return earlier;
}

static bool check_coverage(const Run *run, double time_s, GError **error)
{
    for (unsigned i = 0; i < run->targets->len; i++) {
        const TargetRun *target = run->targets->pdata[i];

        if (target->signatures == 0 && target->types == 0)
            return FAIL(error, ERROR_ENVIRONMENT, "nothing was checked on %s: %s", target->target,
                        run->elapsed_s > campaign_cutoff_s(time_s)
                            ? "the time ran out first"
                            : "no compiler ran any signature");
    }
    return true;
}

Status run_campaigns(const Session *session, const Options *options, Run *run,
                     const GPtrArray *cases, const GPtrArray *outlines, GError **error)
{
    g_autoptr(Run) baseline = options->baseline ? run_load(options->baseline, error) : NULL;

    if (options->baseline != NULL && baseline == NULL)
        return STATUS_BAD_INPUT;
    g_autoptr(Store) store = output_open(options, error);

    if (store == NULL)
        return STATUS_BROKEN;
    g_autoptr(Run) earlier = cases ? NULL : load_earlier(options->out);
    Campaign common = {.suite = options->wishes.suite,
                       .run = run,
                       .store = store,
                       .reduces = options->reduces,
                       .fuzzing = options->fuzzing};
    g_autoptr(GError) stop = NULL;

    run->against = options->wishes.against;
    remove_reports(store);
    bool is_whole = run_each(session, common, run, baseline, earlier, cases, outlines, &stop);

    run->elapsed_s = run_elapsed_s(run);
    if (!is_whole && run_signatures(run) == 0 && run_count(run, STANDING_NEW) == 0 &&
        session_signal() == 0) {
        g_propagate_error(error, g_steal_pointer(&stop));
        return STATUS_BROKEN;
    }
    /* Whatever went wrong, what was found is reported. Ctrl-C also ends the guide, which is then
     * not at fault. */
    if (!is_whole && session_signal() != 0)
        run->error = "interrupted";
    else if (!is_whole || !check_coverage(run, common.fuzzing.time_s, &stop))
        run->error = arena_valid_text(run->arena, stop->message);
    return output_reports(options, store, run, error);
}
