#include "corpus/baseline.h"

#include <jansson.h>
#include <stdlib.h>

#include "corpus/load.h"
#include "corpus/store.h"

/* Whether a side's failures would be in the run. --against leaves out those that are shared. */
static bool speaks_for(const Run *run, const Finding *finding, const char *side)
{
    return run->against == NULL && (g_str_equal(side, ENGINE_NAME) ||
                                    target_run_side(run_target(run, finding->target),
                                                    finding_suite_name(finding), side) != NULL);
}

/* Adds the earlier pairs and blame on which this run cannot speak. */
static void keep_unseen(Arena *arena, const Run *run, const Finding *earlier, Finding *finding)
{
    for (const FailingPair *pair = earlier->pairs; pair < earlier->pairs + earlier->pair_count;
         pair++)
        if (!speaks_for(run, finding, pair->caller) || !speaks_for(run, finding, pair->callee))
            finding_add_pair(arena, finding, pair);
    for (const char *const *side = earlier->at_fault; *side != NULL; side++)
        if (!speaks_for(run, finding, *side))
            finding_add_blame(arena, finding, *side);
}

static bool has_pairs_of(const Finding *finding, const Finding *other)
{
    for (unsigned i = 0; i < other->pair_count; i++)
        if (!finding_has_pair(finding, other->pairs[i].caller, other->pairs[i].callee))
            return false;
    return true;
}

/* Each night learns other patterns for a known finding. They stay out, or the file would change
 * when nothing else has. */
static GPtrArray *patterns_to_keep(const Finding *earlier, const Finding *found)
{
    GPtrArray *patterns = g_ptr_array_copy((earlier ? earlier : found)->patterns, NULL, NULL);

    if (found->standing == STANDING_NEW || patterns->len == 0)
        add_missing_texts(patterns, found->patterns);
    return patterns;
}

static void accept_finding(TargetRun *baseline, const Run *run, const Finding *found)
{
    const Finding *earlier = target_run_finding(baseline, found->id);
    g_autoptr(GPtrArray) patterns = patterns_to_keep(earlier, found);
    Finding finding = *found;

    /* A lost feature is accepted with the side's features. */
    if (found->kind == KIND_LOST_FEATURE || (earlier != NULL && found->not_replayed != NULL))
        return;
    finding.patterns = patterns;
    if (earlier != NULL)
        keep_unseen(baseline->arena, run, earlier, &finding);
    /* In which direction a pair fails is partly luck, and is no news. */
    if (earlier != NULL && found->standing == STANDING_KNOWN && has_pairs_of(&finding, earlier)) {
        finding.pairs = earlier->pairs;
        finding.pair_count = earlier->pair_count;
    }
    target_run_remove_finding(baseline, found->id);
    if (found->standing != STANDING_FIXED)
        target_run_add_finding(baseline, finding);
}

void baseline_accept(Run *baseline, const Run *run)
{
    for (unsigned i = 0; i < run->targets->len; i++) {
        const TargetRun *from = run->targets->pdata[i];
        TargetRun *to = run_add_target(baseline, from->target);

        for (unsigned n = 0; n < from->sides->len; n++) {
            const SideFacts *side = &g_array_index(from->sides, SideFacts, n);

            /* Older reports do not list the features. */
            if (side->accepted != 0 || target_run_side(to, side->suite, side->name) == NULL)
                target_run_add_side(to, *side);
        }
        for (unsigned n = 0; n < from->findings->len; n++)
            accept_finding(to, run, from->findings->pdata[n]);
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

        add_item(sides, inline_json(arena, json_pack("{s:s, s:s*, s:s}", "name", side->name,
                                                     "suite", stored_suite(side), "features",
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
