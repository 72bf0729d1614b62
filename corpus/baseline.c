#include "corpus/baseline.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "corpus/load.h"
#include "corpus/store.h"

static bool took_part(const TargetRun *run, const char *side)
{
    return g_str_equal(side, ENGINE_NAME) || target_run_side(run, side) != NULL;
}

/* The pairs that fail now, and the earlier ones on which this run cannot speak. */
static void update_pairs(Arena *arena, const TargetRun *run, const Finding *earlier,
                         Finding *finding)
{
    FailingPair *pairs = ARENA_NEW(arena, FailingPair, finding->pair_count + earlier->pair_count);
    unsigned count = finding->pair_count;

    memcpy(pairs, finding->pairs, count * sizeof *pairs);
    for (const FailingPair *pair = earlier->pairs; pair < earlier->pairs + earlier->pair_count;
         pair++)
        if (!took_part(run, pair->caller) || !took_part(run, pair->callee))
            pairs[count++] = *pair;
    finding->pairs = pairs;
    finding->pair_count = count;
}

static void accept_finding(TargetRun *baseline, const TargetRun *run, const Finding *found)
{
    const Finding *earlier = target_run_finding(baseline, found->id);
    g_autoptr(GPtrArray) patterns = g_ptr_array_ref(earlier ? earlier->patterns : found->patterns);
    Finding finding = *found;

    /* A lost feature is accepted with the side's features. */
    if (found->kind == KIND_LOST_FEATURE || (earlier != NULL && found->not_replayed != NULL))
        return;
    finding.patterns = patterns;
    if (earlier != NULL)
        update_pairs(baseline->arena, run, earlier, &finding);
    target_run_remove_finding(baseline, found->id);
    if (found->standing != STANDING_FIXED)
        target_run_add_finding(baseline, finding);
}

void baseline_accept(Run *baseline, const Run *run)
{
    for (unsigned i = 0; i < run->targets->len; i++) {
        const TargetRun *from = run->targets->pdata[i];
        TargetRun *to = run_add_target(baseline, from->target);

        for (unsigned n = 0; n < from->sides->len; n++)
            target_run_add_side(to, g_array_index(from->sides, SideFacts, n));
        for (unsigned n = 0; n < from->findings->len; n++)
            accept_finding(to, from, from->findings->pdata[n]);
    }
}

/* JSON is built as text here, so that each list is sorted and has one line for each item. */
typedef GPtrArray Items;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Items, g_ptr_array_unref)

static const char *inline_json(Arena *arena, json_t *value)
{
    char *dumped = json_dumps(value, JSON_ENCODE_ANY);
    const char *text = arena_strdup(arena, dumped);

    free(dumped);
    json_decref(value);
    return text;
}

static const char *quoted(Arena *arena, const char *text)
{
    return inline_json(arena, json_pack("s?", text));
}

static void add_item(Items *items, const char *text)
{
    g_ptr_array_add(items, (void *)text);
}

static const char *sorted_list(Arena *arena, Items *items, int indent)
{
    g_autoptr(GString) text = g_string_new("[");

    g_ptr_array_sort(items, compare_texts);
    for (unsigned i = 0; i < items->len; i++)
        g_string_append_printf(text, "%s\n%*s%s", i > 0 ? "," : "", indent + 2, "",
                               (const char *)items->pdata[i]);
    return items->len == 0 ? "[]" : arena_printf(arena, "%s\n%*s]", text->str, indent, "");
}

static const char *finding_text(Arena *arena, const Finding *finding)
{
    g_autoptr(Items) pairs = g_ptr_array_new(), at_fault = g_ptr_array_new(),
                     patterns = g_ptr_array_new();
    g_autofree char *declaration = g_strchomp(g_strdup(finding->declaration));

    for (unsigned i = 0; i < finding->pair_count; i++)
        add_item(pairs,
                 inline_json(arena, json_pack("{s:s, s:s}", "caller", finding->pairs[i].caller,
                                              "callee", finding->pairs[i].callee)));
    for (const char *const *side = finding->at_fault; *side != NULL; side++)
        add_item(at_fault, quoted(arena, *side));
    for (unsigned i = 0; i < finding->patterns->len; i++)
        add_item(patterns, quoted(arena, finding->patterns->pdata[i]));
    return arena_printf(
        arena,
        "{\n      \"id\": %s, \"target\": %s, \"variant\": %s,\n"
        "      \"suite\": %s, \"kind\": %s, \"reduced\": %s,\n"
        "      \"declaration\": %s,\n      \"rule\": %s,\n      \"silence\": %s,\n"
        "      \"at_fault\": %s,\n      \"pairs\": %s,\n      \"patterns\": %s\n    }",
        quoted(arena, finding->id), quoted(arena, finding->target), quoted(arena, finding->variant),
        quoted(arena, finding->suite), quoted(arena, KIND_NAMES[finding->kind]),
        finding->is_reduced ? "true" : "false", quoted(arena, declaration),
        quoted(arena, finding->rule), quoted(arena, finding->silence),
        sorted_list(arena, at_fault, 6), sorted_list(arena, pairs, 6),
        sorted_list(arena, patterns, 6));
}

static const char *target_text(Arena *arena, const TargetRun *target)
{
    g_autoptr(Items) sides = g_ptr_array_new();

    for (unsigned i = 0; i < target->sides->len; i++) {
        const SideFacts *side = &g_array_index(target->sides, SideFacts, i);

        add_item(sides, inline_json(arena, json_pack("{s:s, s:s}", "name", side->name, "features",
                                                     features_text(arena, side->accepted))));
    }
    return arena_printf(arena, "{\n      \"name\": %s,\n      \"sides\": %s\n    }",
                        quoted(arena, target->target), sorted_list(arena, sides, 6));
}

char *baseline_text(const Run *baseline)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) all = run_findings(baseline);
    g_autoptr(Items) targets = g_ptr_array_new(), findings = g_ptr_array_new();

    for (unsigned i = 0; i < baseline->targets->len; i++)
        add_item(targets, target_text(arena, baseline->targets->pdata[i]));
    for (unsigned i = 0; i < all->len; i++)
        add_item(findings, finding_text(arena, all->pdata[i]));
    return g_strdup_printf("{\n  \"format\": %d,\n  \"targets\": %s,\n  \"findings\": %s\n}\n",
                           FORMAT, sorted_list(arena, targets, 2), sorted_list(arena, findings, 2));
}
