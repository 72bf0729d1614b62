#include "corpus/run.h"

static void finding_free(void *finding)
{
    g_ptr_array_unref(((Finding *)finding)->functions);
    g_ptr_array_unref(((Finding *)finding)->patterns);
    g_free(finding);
}

static void target_run_free(void *data)
{
    TargetRun *run = data;

    g_ptr_array_unref(run->findings);
    g_hash_table_unref(run->by_id);
    g_array_unref(run->skips);
    g_array_unref(run->matrix);
    g_array_unref(run->rules);
    g_tree_unref(run->silences);
    g_array_unref(run->sides);
    g_ptr_array_unref(run->adopted);
    arena_free(run->arena);
    g_free(run);
}

Run *run_new(void)
{
    Run *run = g_new0(Run, 1);

    run->targets = g_ptr_array_new_with_free_func(target_run_free);
    run->arena = arena_new();
    run->start_us = g_get_monotonic_time();
    return run;
}

void run_free(Run *run)
{
    g_ptr_array_unref(run->targets);
    arena_free(run->arena);
    g_free(run);
}

TargetRun *run_target(const Run *run, const char *target)
{
    for (unsigned i = 0; run != NULL && i < run->targets->len; i++)
        if (g_str_equal(((const TargetRun *)run->targets->pdata[i])->target, target))
            return run->targets->pdata[i];
    return NULL;
}

TargetRun *run_add_target(Run *run, const char *target)
{
    TargetRun *added = run_target(run, target);

    if (added != NULL)
        return added;
    added = g_new(TargetRun, 1);

    *added = (TargetRun){
        .arena = arena_new(),
        .adopted = g_ptr_array_new_with_free_func((GDestroyNotify)arena_free),
        .target = target,
        .sides = g_array_new(FALSE, FALSE, sizeof(SideFacts)),
        .silences = g_tree_new((GCompareFunc)g_strcmp0),
        .skips = g_array_new(FALSE, FALSE, sizeof(Skip)),
        .matrix = g_array_new(FALSE, FALSE, sizeof(PairCount)),
        .rules = g_array_new(FALSE, FALSE, sizeof(RuleCount)),
        .findings = g_ptr_array_new_with_free_func(finding_free),
        .by_id = g_hash_table_new(g_str_hash, g_str_equal),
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

unsigned run_count(const Run *run, Standing standing)
{
    unsigned count = 0;

    for (unsigned i = 0; i < run->targets->len; i++)
        count += target_run_count(run->targets->pdata[i], standing);
    return count;
}

unsigned target_run_count(const TargetRun *run, Standing standing)
{
    unsigned count = 0;

    for (unsigned i = 0; i < run->findings->len; i++)
        count += ((const Finding *)run->findings->pdata[i])->standing == standing;
    return count;
}

unsigned target_run_exercised_rules(const TargetRun *run)
{
    unsigned count = 0;

    for (unsigned i = 0; i < run->rules->len; i++)
        count += g_array_index(run->rules, RuleCount, i).signatures > 0;
    return count;
}

Finding *target_run_finding(const TargetRun *run, const char *id)
{
    return run ? g_hash_table_lookup(run->by_id, id) : NULL;
}

SideFacts *target_run_side(const TargetRun *run, const char *suite, const char *name)
{
    for (unsigned i = 0; run != NULL && i < run->sides->len; i++) {
        SideFacts *side = &g_array_index(run->sides, SideFacts, i);

        if (g_str_equal(side->name, name) && g_str_equal(side->suite, suite))
            return side;
    }
    return NULL;
}

static GPtrArray *copy_or_new(GPtrArray *strings)
{
    return strings ? g_ptr_array_copy(strings, NULL, NULL) : g_ptr_array_new();
}

Finding *target_run_add_finding(TargetRun *run, Finding draft)
{
    Finding *finding = g_memdup2(&draft, sizeof draft);

    finding->id = draft.id ? draft.id : finding_id(run->arena, finding);
    finding->functions = copy_or_new(draft.functions);
    finding->patterns = copy_or_new(draft.patterns);
    g_ptr_array_add(run->findings, finding);
    g_hash_table_insert(run->by_id, (void *)finding->id, finding);
    return finding;
}

void target_run_remove_finding(TargetRun *run, const char *id)
{
    Finding *finding = target_run_finding(run, id);

    g_hash_table_remove(run->by_id, id);
    g_ptr_array_remove(run->findings, finding);
}

void target_run_add_side(TargetRun *run, SideFacts side)
{
    SideFacts *same = target_run_side(run, side.suite, side.name);

    if (same != NULL)
        *same = side;
    else
        g_array_append_val(run->sides, side);
}

void target_run_add_pair(TargetRun *run, PairCount pair)
{
    for (unsigned i = 0; i < run->matrix->len; i++) {
        PairCount *same = &g_array_index(run->matrix, PairCount, i);

        if (g_str_equal(same->caller, pair.caller) && g_str_equal(same->callee, pair.callee)) {
            same->ran += pair.ran;
            same->failed += pair.failed;
            return;
        }
    }
    g_array_append_val(run->matrix, pair);
}

void target_run_add_rule(TargetRun *run, RuleCount rule)
{
    for (unsigned i = 0; i < run->rules->len; i++) {
        if (g_str_equal(g_array_index(run->rules, RuleCount, i).rule, rule.rule)) {
            g_array_index(run->rules, RuleCount, i).signatures += rule.signatures;
            return;
        }
    }
    g_array_append_val(run->rules, rule);
}

void target_run_add_silence(TargetRun *run, const char *reason, uint64_t count)
{
    uint64_t *total = g_tree_lookup(run->silences, reason);

    if (total == NULL) {
        total = ARENA_NEW(run->arena, uint64_t, 1);
        g_tree_insert(run->silences, (void *)reason, total);
    }
    *total += count;
    run->silent += count;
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
    Skip skip = {arena_valid_text(run->arena, function), side, arena_valid_text(run->arena, reason),
                 count};

    g_array_append_val(run->skips, skip);
}
