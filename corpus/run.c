#include "corpus/run.h"

static void finding_free(void *finding)
{
    g_ptr_array_unref(((Finding *)finding)->functions);
    g_free(finding);
}

static void target_run_free(void *data)
{
    TargetRun *run = data;

    g_ptr_array_unref(run->findings);
    g_array_unref(run->skips);
    g_tree_unref(run->silences);
    g_array_unref(run->sides);
    arena_free(run->arena);
    g_free(run);
}

Run *run_new(void)
{
    Run *run = g_new0(Run, 1);

    run->targets = g_ptr_array_new_with_free_func(target_run_free);
    run->start_us = g_get_monotonic_time();
    return run;
}

void run_free(Run *run)
{
    g_ptr_array_unref(run->targets);
    g_free(run->error);
    g_free(run);
}

TargetRun *run_add_target(Run *run, const char *target)
{
    TargetRun *added = g_new(TargetRun, 1);

    *added = (TargetRun){
        .arena = arena_new(),
        .target = target,
        .sides = g_array_new(FALSE, FALSE, sizeof(SideVersion)),
        .silences = g_tree_new((GCompareFunc)g_strcmp0),
        .skips = g_array_new(FALSE, FALSE, sizeof(Skip)),
        .findings = g_ptr_array_new_with_free_func(finding_free),
    };
    g_ptr_array_add(run->targets, added);
    return added;
}

double run_elapsed_s(const Run *run)
{
    return (double)(g_get_monotonic_time() - run->start_us) / G_USEC_PER_SEC;
}

uint64_t run_signatures(const Run *run)
{
    uint64_t signatures = 0;

    for (unsigned i = 0; i < run->targets->len; i++)
        signatures += ((const TargetRun *)run->targets->pdata[i])->signatures;
    return signatures;
}

GPtrArray *run_findings(const Run *run)
{
    GPtrArray *findings = g_ptr_array_new();

    for (unsigned i = 0; i < run->targets->len; i++)
        g_ptr_array_extend(findings, ((const TargetRun *)run->targets->pdata[i])->findings, NULL,
                           NULL);
    g_ptr_array_sort(findings, finding_compare);
    return findings;
}

Finding *target_run_add_finding(TargetRun *run, Finding draft)
{
    Finding *finding = g_memdup2(&draft, sizeof draft);

    finding->id = finding_id(run->arena, finding);
    finding->functions = g_ptr_array_new();
    g_ptr_array_add(run->findings, finding);
    return finding;
}

void target_run_add_silence(TargetRun *run, const char *reason)
{
    uint64_t *count = g_tree_lookup(run->silences, reason);

    if (count == NULL) {
        count = ARENA_NEW(run->arena, uint64_t, 1);
        g_tree_insert(run->silences, (void *)reason, count);
    }
    ++*count;
    run->silent++;
}

void target_run_add_skip(TargetRun *run, const char *function, const char *side, const char *reason,
                         uint64_t count, bool merges)
{
    for (unsigned i = 0; merges && i < run->skips->len; i++) {
        Skip *skip = &g_array_index(run->skips, Skip, i);

        if (g_strcmp0(skip->side, side) == 0 && g_str_equal(skip->reason, reason)) {
            skip->count += count;
            return;
        }
    }
    /* A reason may quote a path, which can be in any encoding. */
    g_autofree char *text = g_utf8_make_valid(reason, -1);
    Skip skip = {arena_strdup(run->arena, function), side, arena_strdup(run->arena, text), count};

    g_array_append_val(run->skips, skip);
}
