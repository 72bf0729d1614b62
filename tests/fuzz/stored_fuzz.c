/* A report, a baseline or a finding.json, and all that `merge` and `accept` make of one. */
#include <jansson.h>
#include <stdlib.h>

#include "corpus/baseline.h"
#include "corpus/load.h"
#include "corpus/merge.h"
#include "corpus/store.h"
#include "reports/html.h"
#include "reports/json.h"
#include "reports/junit.h"
#include "reports/markdown.h"
#include "reports/text.h"
#include "tests/fuzz/fuzz.h"

#define FINDING_FOLDER FINDINGS_FOLDER "/x86_64-00000000"

static char *folder;

static void remove_folder(void)
{
    remove_tree(folder);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* Removes, repeats or replaces one value, at any depth. */
static void edit(GRand *random, json_t *whole)
{
    static const char *const VALUES[] = {"null",
                                         "true",
                                         "-1",
                                         "0",
                                         "9223372036854775807",
                                         "1e308",
                                         "[]",
                                         "{}",
                                         "[{}]",
                                         "[\"\"]",
                                         "\"\"",
                                         "\"\\u00e9\\n\"",
                                         "\"engine\"",
                                         "\"aarch64\"",
                                         "\"ir\"",
                                         "\"layout\"",
                                         "\"fixed\"",
                                         "\"known\"",
                                         "\"compiler-crash\"",
                                         "\"lost-feature\""};
    int count = (int)(json_array_size(whole) + json_object_size(whole));

    if (count == 0)
        return;
    int index = g_rand_int_range(random, 0, count);
    void *member = json_object_iter(whole);

    for (int i = 0; i < index; i++)
        member = json_object_iter_next(whole, member);
    json_t *part = member ? json_object_iter_value(member) : json_array_get(whole, index);
    const char *value = VALUES[g_rand_int_range(random, 0, G_N_ELEMENTS(VALUES))];

    if ((json_is_array(part) || json_is_object(part)) && g_rand_int_range(random, 0, 5) > 0)
        edit(random, part);
    else if (member != NULL)
        json_object_iter_set_new(whole, member, json_loads(value, JSON_DECODE_ANY, NULL));
    else if (g_rand_boolean(random))
        json_array_remove(whole, index);
    else
        json_array_append(whole, part);
}

/* Few edits of bytes leave JSON whole, so most are of values. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    json_t *json = seed % 4 > 0 ? json_loadb((const char *)data, size, 0, NULL) : NULL;

    if (json == NULL)
        return LLVMFuzzerMutate(data, size, most);
    edit(random, json);
    size = json_dumpb(json, (char *)data, most, JSON_COMPACT);
    json_decref(json);
    return MIN(size, most);
}

static void exercise_run(Run *run)
{
    g_autoptr(GPtrArray) shards = g_ptr_array_new();
    g_autoptr(GHashTable) sources = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Run) baseline = run_new();

    g_ptr_array_add(shards, run);
    g_ptr_array_add(shards, run);
    g_autoptr(Run) merged = runs_merge(shards, sources);

    append_run(text, merged, "out");
    g_free(run_json(merged));
    g_free(run_junit(merged));
    g_free(run_markdown(merged));
    g_free(run_html(merged));
    baseline_accept(baseline, run);
    baseline_accept(baseline, merged);
    g_free(baseline_text(baseline));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) complaints = g_ptr_array_new();

    if (folder == NULL) {
        folder = g_dir_make_tmp("crosscall-fuzz-XXXXXX", NULL);
        atexit(remove_folder);
        make_folder(JOIN(arena, folder, "/" FINDING_FOLDER), NULL);
    }
    const char *path = JOIN(arena, folder, "/" FINDING_FOLDER "/" FINDING_FILE);

    /* GLib 2.74 does not truncate a file that it writes in place. */
    remove_tree(path);
    if (!g_file_set_contents_full(path, (const char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                  0600, NULL))
        abort();
    g_autoptr(Run) report = run_load(path, NULL), findings = run_load_findings(folder, complaints);

    exercise_run(report ? report : findings);
    return 0;
}
