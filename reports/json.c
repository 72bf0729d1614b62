#include "reports/json.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "corpus/load.h"
#include "reports/text.h"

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

static json_t *picture_json(const Table *table)
{
    json_t *spans = json_array();

    for (unsigned i = 0; i < table->span_count; i++) {
        const Span *span = &table->spans[i];

        json_array_append_new(spans,
                              json_pack("{s:s, s:s, s:i, s:i, s:s}", "value", span->value, "row",
                                        span->row, "offset_bits", (int)span->offset_bits,
                                        "size_bits", (int)span->size_bits, "text", span->text));
    }
    return spans;
}

static json_t *pairs_json(const Finding *finding)
{
    json_t *pairs = json_array();

    for (const FailingPair *pair = finding->pairs; pair < finding->pairs + finding->pair_count;
         pair++)
        json_array_append_new(pairs, json_pack("{s:s, s:s, s:s}", "caller", pair->caller, "callee",
                                               pair->callee, "what", pair->what));
    return pairs;
}

static json_t *locations_json(const Finding *finding)
{
    json_t *locations = json_array();

    for (unsigned i = 0; i < finding->location_count; i++) {
        const Location *location = &finding->locations[i];

        json_array_append_new(locations,
                              json_pack("{s:s, s:s, s:I}", "name", location->name, "file",
                                        location->file, "line", (json_int_t)location->line));
    }
    return locations;
}

static json_t *text_or_null(const char *text)
{
    return text ? json_string(text) : json_null();
}

static json_t *list_json(const GPtrArray *texts)
{
    return strings((const char *const *)texts->pdata, texts->len);
}

static void add_finding(json_t *object, const Finding *finding)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *title = finding_title(finding);
    g_autofree char *declaration = g_strchomp(g_strdup(finding->declaration));
    const struct {
        const char *name;
        json_t *value; /* NULL leaves it out */
    } members[] = {
        {"id", json_string(finding->id)},
        {"status", json_string(STANDING_NAMES[finding->standing])},
        {"change", finding->change ? json_string(CHANGE_NAMES[finding->change]) : NULL},
        {"not_replayed", json_string(finding->not_replayed)},
        {"kind", json_string(KIND_NAMES[finding->kind])},
        {"target", json_string(finding->target)},
        {"variant", json_string(finding->variant)},
        {"suite", json_string(finding->suite)},
        {"title", json_string(title)},
        {"functions", list_json(finding->functions)},
        {"locations", locations_json(finding)},
        {"declaration", json_string(declaration)},
        {"features", json_string(features_text(arena, finding->features))},
        {"reduced", json_boolean(finding->is_reduced)},
        {"pairs", pairs_json(finding)},
        {"at_fault", strings(finding->at_fault, g_strv_length((char **)finding->at_fault))},
        {"rule", text_or_null(finding->rule)},
        {"silence", text_or_null(finding->silence)},
        {"table", finding->table.column_count > 0 ? table_json(&finding->table) : NULL},
        {"picture", picture_json(&finding->table)},
        {"nearest_passing", text_or_null(finding->nearest_passing)},
        {"patterns", list_json(finding->patterns)},
        {"likeness", json_string(finding->likeness)},
        {"compilers", json_string(finding->compilers)},
        {"occurrences", json_integer(finding->occurrences)},
        {"first_seen_s", json_real(round(100 * finding->first_seen_s) / 100)},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        if (members[i].value != NULL)
            json_object_set_new(object, members[i].name, members[i].value);
}

static char *dump(json_t *json)
{
    char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    char *with_newline = g_strconcat(text, "\n", NULL);

    free(text);
    json_decref(json);
    return with_newline;
}

char *finding_json(const Finding *finding)
{
    json_t *object = json_pack("{s:i}", "format", FORMAT);

    add_finding(object, finding);
    return dump(object);
}

static gboolean add_silence(void *reason, void *count, void *silences)
{
    json_object_set_new(silences, reason, json_integer((json_int_t) * (const uint64_t *)count));
    return FALSE;
}

static json_t *checks_json(const Check *checks)
{
    json_t *list = checks ? json_array() : NULL;

    for (; checks != NULL && checks->name != NULL; checks++)
        json_array_append_new(list,
                              json_pack("{s:s, s:b, s:s*}", "name", checks->name, "ran",
                                        checks->obstacle == NULL, "reason", checks->obstacle));
    return list;
}

static json_t *target_json(const TargetRun *run)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *sides = json_array(), *silences = json_object(), *matrix = json_array(),
           *rules = json_array();

    g_tree_foreach(run->silences, add_silence, silences);
    for (unsigned i = 0; i < run->sides->len; i++) {
        const SideFacts *side = &g_array_index(run->sides, SideFacts, i);

        json_array_append_new(sides,
                              json_pack("{s:s, s:s*, s:s?, s:s, s:o*}", "name", side->name, "suite",
                                        stored_suite(side), "version", side->version, "features",
                                        features_text(arena, side->accepted), "checks",
                                        checks_json(side->checks)));
    }
    for (unsigned i = 0; i < run->matrix->len; i++) {
        const PairCount *pair = &g_array_index(run->matrix, PairCount, i);

        json_array_append_new(matrix,
                              json_pack("{s:s, s:s, s:I, s:I}", "caller", pair->caller, "callee",
                                        pair->callee, "ran", (json_int_t)pair->ran, "failed",
                                        (json_int_t)pair->failed));
    }
    for (unsigned i = 0; i < run->rules->len; i++) {
        const RuleCount *rule = &g_array_index(run->rules, RuleCount, i);

        json_array_append_new(rules, json_pack("{s:s, s:I}", "rule", rule->rule, "signatures",
                                               (json_int_t)rule->signatures));
    }
    return json_pack("{s:s, s:I, s:I, s:I, s:o, s:i, s:o, s:o, s:o}", "name", run->target,
                     "signatures", (json_int_t)run->signatures, "types", (json_int_t)run->types,
                     "silent", (json_int_t)run->silent, "silent_because", silences, "unexamined",
                     (int)run->unexamined, "sides", sides, "matrix", matrix, "rules", rules);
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
    for (unsigned i = 0; i < sorted->len; i++) {
        json_array_append_new(findings, json_object());
        add_finding(json_array_get(findings, i), sorted->pdata[i]);
    }
    return dump(json_pack("{s:i, s:s?, s:I, s:o*, s:s*, s:f, s:o, s:o, s:o}", "format", FORMAT,
                          "error", run->error, "signatures", (json_int_t)run_signatures(run),
                          "seed", run->has_seed ? json_integer((json_int_t)run->seed) : NULL,
                          "against", run->against, "elapsed_s", round(100 * run->elapsed_s) / 100,
                          "targets", targets, "skipped", skips, "findings", findings));
}
