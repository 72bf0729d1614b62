#include "reports/json.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "reports/text.h"

enum { FORMAT = 1 };

static json_t *strings(const char *const *items, unsigned count)
{
    json_t *array = json_array();

    for (unsigned i = 0; i < count; i++)
        json_array_append_new(array, json_string(items[i]));
    return array;
}

static json_t *table_json(const Table *table)
{
    json_t *rows = json_array();

    for (const Row *row = table->rows; row < table->rows + table->row_count; row++)
        json_array_append_new(rows, json_pack("{s:s, s:o, s:s?}", "label", row->label, "cells",
                                              strings(row->cells, table->column_count), "note",
                                              row->note));
    return json_pack("{s:o, s:o}", "columns", strings(table->columns, table->column_count), "rows",
                     rows);
}

static json_t *finding_json(const Finding *finding)
{
    g_autofree char *title = finding_title(finding);
    g_autofree char *declaration = g_strchomp(g_strdup(finding->declaration));
    json_t *pairs = json_array();

    for (const FailingPair *pair = finding->pairs; pair < finding->pairs + finding->pair_count;
         pair++)
        json_array_append_new(pairs, json_pack("{s:s, s:s, s:s}", "caller", pair->caller, "callee",
                                               pair->callee, "what", pair->what));
    return json_pack(
        "{s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:o, s:s, s:b, s:o, s:o, s:s?, s:s?, s:o*, s:s?, s:i, "
        "s:f}",
        "id", finding->id, "status", "new", "kind", kind_name(finding->kind), "target",
        finding->target, "variant", finding->variant, "suite", finding->suite, "title", title,
        "functions",
        strings((const char *const *)finding->functions->pdata, finding->functions->len),
        "declaration", declaration, "reduced", finding->is_reduced, "pairs", pairs, "at_fault",
        strings(finding->at_fault, g_strv_length((char **)finding->at_fault)), "rule",
        finding->rule, "silence", finding->silence, "table",
        finding->table.column_count > 0 ? table_json(&finding->table) : NULL, "nearest_passing",
        finding->nearest_passing, "occurrences", (int)finding->occurrences, "first_seen_s",
        round(100 * finding->first_seen_s) / 100);
}

static gboolean add_silence(void *reason, void *count, void *silences)
{
    json_object_set_new(silences, reason, json_integer((json_int_t) * (const uint64_t *)count));
    return FALSE;
}

static json_t *target_json(const TargetRun *run)
{
    json_t *sides = json_array(), *silences = json_object();

    g_tree_foreach(run->silences, add_silence, silences);

    for (unsigned i = 0; i < run->sides->len; i++) {
        const SideVersion *side = &g_array_index(run->sides, SideVersion, i);

        json_array_append_new(
            sides, json_pack("{s:s, s:s}", "name", side->name, "version", side->version));
    }
    return json_pack("{s:s, s:I, s:I, s:o, s:i, s:o}", "name", run->target, "signatures",
                     (json_int_t)run->signatures, "silent", (json_int_t)run->silent,
                     "silent_because", silences, "unexamined", (int)run->unexamined, "sides",
                     sides);
}

static void add_skips(json_t *skips, const TargetRun *run)
{
    for (unsigned i = 0; i < run->skips->len; i++) {
        const Skip *skip = &g_array_index(run->skips, Skip, i);

        json_array_append_new(skips,
                              json_pack("{s:s, s:s, s:s?, s:s, s:I}", "function", skip->function,
                                        "target", run->target, "side", skip->side, "reason",
                                        skip->reason, "count", (json_int_t)skip->count));
    }
}

char *run_json(const Run *run)
{
    g_autoptr(GPtrArray) sorted = run_findings(run);
    json_t *targets = json_array(), *skips = json_array(), *findings = json_array();

    for (unsigned i = 0; i < run->targets->len; i++) {
        json_array_append_new(targets, target_json(run->targets->pdata[i]));
        add_skips(skips, run->targets->pdata[i]);
    }
    for (unsigned i = 0; i < sorted->len; i++)
        json_array_append_new(findings, finding_json(sorted->pdata[i]));
    json_t *report = json_pack("{s:i, s:s?, s:I, s:o*, s:f, s:o, s:o, s:o}", "format", FORMAT,
                               "error", run->error, "signatures", (json_int_t)run_signatures(run),
                               "seed", run->has_seed ? json_integer((json_int_t)run->seed) : NULL,
                               "elapsed_s", round(100 * run_elapsed_s(run)) / 100, "targets",
                               targets, "skipped", skips, "findings", findings);
    char *text = json_dumps(report, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    char *with_newline = g_strconcat(text, "\n", NULL);

    free(text);
    json_decref(report);
    return with_newline;
}
