#include "corpus/load.h"

#include <jansson.h>
#include <string.h>

#include "corpus/store.h"
#include "signature/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* An id names a folder, so it must be nothing but a name. */
#define ID_PATTERN "^[\\w.-]+-[0-9a-f]{8}\\z"

static bool is_id(const char *name)
{
    return *name != '.' && g_utf8_validate(name, -1, NULL) &&
           g_regex_match_simple(ID_PATTERN, name, 0, 0);
}

typedef struct {
    Arena *arena;
    const char *problem; /* the first */
} Loader;

static void require(Loader *loader, bool holds, const char *member)
{
    if (!holds && loader->problem == NULL)
        loader->problem = arena_printf(loader->arena, "\"%s\" is missing or not valid", member);
}

static const char *optional_text(const Loader *loader, const json_t *object, const char *member)
{
    return arena_strdup(loader->arena, json_string_value(json_object_get(object, member)));
}

static const char *text_of(Loader *loader, const json_t *object, const char *member)
{
    const char *text = optional_text(loader, object, member);

    require(loader, text != NULL, member);
    return text ? text : "";
}

static uint64_t count_of(const json_t *object, const char *member)
{
    return (uint64_t)MAX(json_integer_value(json_object_get(object, member)), 0);
}

/* JSON has no infinity, which arithmetic on a larger number could give. */
static double seconds_of(Loader *loader, const json_t *object, const char *member)
{
    double seconds = json_number_value(json_object_get(object, member));

    require(loader, seconds >= 0 && seconds <= G_MAXUINT32, member);
    return seconds;
}

/* The first of `names` if the member is absent. */
static unsigned choice_of(Loader *loader, const json_t *object, const char *member,
                          const char *const *names)
{
    const char *text = optional_text(loader, object, member);

    for (unsigned i = 0; text != NULL && names[i] != NULL; i++)
        if (g_str_equal(text, names[i]))
            return i;
    require(loader, text == NULL, member);
    return 0;
}

/* NULL-terminated, and empty if the member is absent. */
static const char *const *texts_of(Loader *loader, const json_t *object, const char *member)
{
    const json_t *array = json_object_get(object, member);
    const char **texts = ARENA_NEW(loader->arena, const char *, json_array_size(array) + 1);

    require(loader, array == NULL || json_is_array(array), member);
    for (size_t i = 0; i < json_array_size(array); i++) {
        texts[i] = arena_strdup(loader->arena, json_string_value(json_array_get(array, i)));
        require(loader, texts[i] != NULL, member);
    }
    return texts;
}

#define FOR_EACH(item, object, member)                                                             \
    for (size_t index = 0; ((item) = json_array_get(json_object_get(object, member), index));      \
         index++)

static unsigned size_of(const json_t *object, const char *member)
{
    return (unsigned)json_array_size(json_object_get(object, member));
}

static FeatureSet features_of(const Loader *loader, const json_t *object)
{
    const char *text = optional_text(loader, object, "features");
    Traits traits = {0, 0};

    traits_read(text ? text : "", NULL, &traits);
    return traits.features;
}

static Table load_table(Loader *loader, const json_t *finding)
{
    const json_t *table = json_object_get(finding, "table"), *item = NULL;
    Row *rows = ARENA_NEW(loader->arena, Row, size_of(table, "rows"));
    Span *spans = ARENA_NEW(loader->arena, Span, size_of(finding, "picture"));

    FOR_EACH (item, table, "rows") {
        rows[index] = (Row){text_of(loader, item, "label"), texts_of(loader, item, "cells"),
                            optional_text(loader, item, "note")};
        require(loader, size_of(item, "cells") == size_of(table, "columns"), "cells");
    }
    FOR_EACH (item, finding, "picture")
        spans[index] = (Span){text_of(loader, item, "value"), text_of(loader, item, "row"),
                              (unsigned)count_of(item, "offset_bits"),
                              (unsigned)count_of(item, "size_bits"), text_of(loader, item, "text")};
    return (Table){texts_of(loader, table, "columns"),
                   size_of(table, "columns"),
                   rows,
                   size_of(table, "rows"),
                   spans,
                   size_of(finding, "picture")};
}

static const FailingPair *load_pairs(Loader *loader, const json_t *finding)
{
    FailingPair *pairs = ARENA_NEW(loader->arena, FailingPair, size_of(finding, "pairs"));
    const json_t *item = NULL;

    FOR_EACH (item, finding, "pairs") {
        const char *what = optional_text(loader, item, "what");

        pairs[index] = (FailingPair){text_of(loader, item, "caller"),
                                     text_of(loader, item, "callee"), what ? what : "failed"};
    }
    require(loader, size_of(finding, "pairs") > 0, "pairs");
    return pairs;
}

static const Location *load_locations(Loader *loader, const json_t *finding)
{
    Location *locations = ARENA_NEW(loader->arena, Location, size_of(finding, "locations"));
    const json_t *item = NULL;

    FOR_EACH (item, finding, "locations")
        locations[index] = (Location){text_of(loader, item, "name"), text_of(loader, item, "file"),
                                      (unsigned)count_of(item, "line")};
    return locations;
}

static GPtrArray *list_of(Loader *loader, const json_t *object, const char *member)
{
    GPtrArray *list = g_ptr_array_new();

    for (const char *const *text = texts_of(loader, object, member); *text != NULL; text++)
        g_ptr_array_add(list, (void *)*text);
    return list;
}

static void load_finding(Loader *loader, Run *run, const json_t *item)
{
    g_autoptr(GPtrArray) patterns = list_of(loader, item, "patterns"),
                         functions = list_of(loader, item, "functions");
    Finding finding = {
        .id = text_of(loader, item, "id"),
        .kind = (Kind)choice_of(loader, item, "kind", KIND_NAMES),
        .standing = (Standing)choice_of(loader, item, "status", STANDING_NAMES),
        .change = (Change)choice_of(loader, item, "change", CHANGE_NAMES),
        .not_replayed = optional_text(loader, item, "not_replayed"),
        .title = optional_text(loader, item, "title"),
        .target = text_of(loader, item, "target"),
        .variant = text_of(loader, item, "variant"),
        .suite = text_of(loader, item, "suite"),
        .declaration = arena_printf(loader->arena, "%s\n", text_of(loader, item, "declaration")),
        .features = features_of(loader, item),
        .is_reduced = json_is_true(json_object_get(item, "reduced")),
        .pairs = load_pairs(loader, item),
        .pair_count = size_of(item, "pairs"),
        .at_fault = texts_of(loader, item, "at_fault"),
        .rule = optional_text(loader, item, "rule"),
        .silence = optional_text(loader, item, "silence"),
        .table = load_table(loader, item),
        .nearest_passing = optional_text(loader, item, "nearest_passing"),
        .patterns = patterns,
        .likeness = optional_text(loader, item, "likeness"),
        .compilers = optional_text(loader, item, "compilers"),
        .functions = functions,
        .locations = load_locations(loader, item),
        .location_count = size_of(item, "locations"),
        .occurrences = (unsigned)count_of(item, "occurrences"),
        .first_seen_s = seconds_of(loader, item, "first_seen_s"),
    };

    require(loader, is_id(finding.id), "id");
    if (loader->problem == NULL && !target_run_finding(run_target(run, finding.target), finding.id))
        target_run_add_finding(run_add_target(run, finding.target), finding);
}

static const Check *load_checks(Loader *loader, const json_t *list)
{
    Check *checks = list ? ARENA_NEW(loader->arena, Check, json_array_size(list) + 1) : NULL;

    for (size_t i = 0; checks != NULL && i < json_array_size(list); i++)
        checks[i] = (Check){text_of(loader, json_array_get(list, i), "name"),
                            optional_text(loader, json_array_get(list, i), "reason")};
    return checks;
}

static SideFacts load_side(Loader *loader, const json_t *item)
{
    const char *suite = optional_text(loader, item, "suite");

    return (SideFacts){text_of(loader, item, "name"), optional_text(loader, item, "version"),
                       features_of(loader, item), suite ? suite : SUITES[0]->name,
                       load_checks(loader, json_object_get(item, "checks"))};
}

static void load_target(Loader *loader, Run *run, const json_t *object)
{
    TargetRun *target = run_add_target(run, text_of(loader, object, "name"));
    json_t *item = NULL;
    const char *reason = NULL;

    target->signatures = count_of(object, "signatures");
    target->types = count_of(object, "types");
    target->unexamined = (unsigned)count_of(object, "unexamined");
    FOR_EACH (item, object, "sides")
        target_run_add_side(target, load_side(loader, item));
    FOR_EACH (item, object, "matrix")
        target_run_add_pair(target, (PairCount){text_of(loader, item, "caller"),
                                                text_of(loader, item, "callee"),
                                                count_of(item, "ran"), count_of(item, "failed")});
    FOR_EACH (item, object, "rules")
        target_run_add_rule(
            target, (RuleCount){text_of(loader, item, "rule"), count_of(item, "signatures")});
    json_object_foreach (json_object_get(object, "silent_because"), reason, item)
        target_run_add_silence(target, arena_strdup(loader->arena, reason),
                               (uint64_t)json_integer_value(item));
}

static void load_report(Loader *loader, Run *run, const json_t *report)
{
    const json_t *item = NULL;

    require(loader, json_is_array(json_object_get(report, "findings")), "findings");
    require(loader, json_is_array(json_object_get(report, "targets")), "targets");
    run->has_seed = json_is_integer(json_object_get(report, "seed"));
    run->seed = count_of(report, "seed");
    run->against = optional_text(loader, report, "against");
    run->elapsed_s = seconds_of(loader, report, "elapsed_s");
    run->error = optional_text(loader, report, "error");
    FOR_EACH (item, report, "targets")
        load_target(loader, run, item);
    FOR_EACH (item, report, "skipped")
        target_run_add_skip(run_add_target(run, text_of(loader, item, "target")),
                            text_of(loader, item, "function"), optional_text(loader, item, "side"),
                            text_of(loader, item, "reason"), count_of(item, "count"), false);
    FOR_EACH (item, report, "findings")
        load_finding(loader, run, item);
}

static json_t *read_json(const char *path, GError **error)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    g_autoptr(Arena) arena = arena_new();
    const char *text = read_text(arena, path, error);
    json_error_t problem;

    if (text == NULL)
        return NULL;
    text += g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    json_t *json = json_loads(text, 0, &problem);

    if (json == NULL)
        (void)FAIL(error, ERROR_INPUT, "%s is damaged: line %d: %s", path, problem.line,
                   problem.text);
    return json;
}

static bool check_format(const json_t *json, const char *path, GError **error)
{
    return count_of(json, "format") <= FORMAT ||
           FAIL(error, ERROR_INPUT, "%s was written by a newer crosscall", path);
}

static bool load_file(Run *run, const char *path, void (*load)(Loader *, Run *, const json_t *),
                      GError **error)
{
    g_autoptr(json_t) json = read_json(path, error);
    Loader loader = {run->arena, NULL};

    if (json == NULL || !check_format(json, path, error))
        return false;
    require(&loader, count_of(json, "format") > 0, "format");
    load(&loader, run, json);
    return loader.problem == NULL ||
           FAIL(error, ERROR_INPUT, "%s is damaged: %s", path, loader.problem);
}

Run *run_load(const char *path, GError **error)
{
    g_autoptr(Run) run = run_new();

    return load_file(run, path, load_report, error) ? g_steal_pointer(&run) : NULL;
}

/* The folder's report and finding.json files. The caller unrefs the array. */
static GPtrArray *stored_files(Arena *arena, const char *folder)
{
    GPtrArray *paths = g_ptr_array_new();
    const char *findings = JOIN(arena, folder, "/" FINDINGS_FOLDER);

    g_ptr_array_add(paths, (void *)JOIN(arena, folder, "/" REPORT_FILE));
    for (const char *const *id = list_folder(arena, findings); *id != NULL; id++)
        if (is_id(*id) && !g_file_test(JOIN(arena, findings, "/", *id), G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_add(paths, (void *)JOIN(arena, findings, "/", *id, "/" FINDING_FILE));
    for (unsigned i = paths->len; i-- > 0;)
        if (!g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR))
            g_ptr_array_remove_index(paths, i);
    return paths;
}

bool refuse_newer(const char *folder, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) paths = stored_files(arena, folder);

    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(json_t) json = read_json(paths->pdata[i], NULL);

        if (!check_format(json, paths->pdata[i], error))
            return false;
    }
    return true;
}

bool set_damaged_aside(Arena *arena, const char *folder, GPtrArray *complaints, GError **error)
{
    g_autoptr(GPtrArray) paths = stored_files(arena, folder);

    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(Run) run = run_new();
        g_autoptr(GError) damage = NULL;

        if (load_file(run, path, g_str_has_suffix(path, REPORT_FILE) ? load_report : load_finding,
                      &damage))
            continue;
        const char *kept = set_aside(arena, path, error);

        if (kept == NULL)
            return false;
        g_ptr_array_add(complaints, (void *)JOIN(arena, damage->message, "; it is kept as ", kept));
    }
    return true;
}

/* The one whose declaration's file is there, or else the default. */
static const Suite *suite_by_file(Arena *arena, const char *stem)
{
    for (const Suite *const *suite = SUITES; *suite != NULL; suite++)
        if (g_file_test(JOIN(arena, stem, (*suite)->suffix), G_FILE_TEST_EXISTS))
            return *suite;
    return SUITES[0];
}

Run *run_load_findings(const char *folder, GPtrArray *complaints)
{
    Run *run = run_new();
    Arena *arena = run->arena;
    const char *findings = arena_printf(arena, "%s/" FINDINGS_FOLDER, folder);

    for (const char *const *id = list_folder(arena, findings); *id != NULL; id++) {
        const char *path = arena_printf(arena, "%s/%s/" FINDING_FILE, findings, *id);
        g_autoptr(GError) error = NULL;

        if (!is_id(*id) ||
            (g_file_test(path, G_FILE_TEST_EXISTS) && load_file(run, path, load_finding, &error)))
            continue;
        const char *stem = arena_printf(arena, "%s/%s/" DECLARATION_STEM, findings, *id);
        const Suite *suite = suite_by_file(arena, stem);
        Finding bare = {.id = *id,
                        .suite = suite->name,
                        .at_fault = ARENA_NEW(arena, const char *, 1),
                        .target = arena_printf(arena, "%.*s", (int)(strrchr(*id, '-') - *id), *id),
                        .declaration = read_text(arena, JOIN(arena, stem, suite->suffix),
                                                 error ? NULL : &error)};

        if (bare.declaration != NULL)
            target_run_add_finding(run_add_target(run, bare.target), bare);
        if (error != NULL)
            g_ptr_array_add(complaints, (void *)arena_strdup(arena, error->message));
    }
    return run;
}
