#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cli/output.h"
#include "corpus/load.h"
#include "corpus/merge.h"
#include "reports/folder.h"

/* A folder that is counted twice, or written over, would give wrong sums. */
static bool check_folders(const Options *options, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    struct stat out, shard;
    bool has_out = stat(options->out, &out) == 0;

    for (const char *const *folder = options->operands; *folder != NULL; folder++) {
        if (stat(*folder, &shard) != 0)
            return FAIL(error, ERROR_INPUT, "cannot read %s: %s", *folder, g_strerror(errno));
        if (has_out && shard.st_dev == out.st_dev && shard.st_ino == out.st_ino)
            return FAIL(error, ERROR_INPUT, "%s is also the --out: merge into another folder",
                        *folder);
        if (!g_hash_table_add(seen, (void *)arena_printf(options->arena, "%ju:%ju",
                                                         (uintmax_t)shard.st_dev,
                                                         (uintmax_t)shard.st_ino)))
            return FAIL(error, ERROR_INPUT, "%s is given twice", *folder);
    }
    return true;
}

/* A shard that was killed has no report, but has saved what it found. */
static Run *load_unfinished(const char *folder)
{
    g_autoptr(GPtrArray) complaints = g_ptr_array_new();
    Run *run = run_load_findings(folder, complaints);
    g_autoptr(GPtrArray) findings = run_findings(run);

    write_notes(complaints);
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];

        if (finding->pair_count == 0)
            target_run_remove_finding(run_target(run, finding->target), finding->id);
    }
    run->error = "the run did not end";
    return run;
}

static Run *load_shard(Arena *arena, const char *folder, GError **error)
{
    const char *report = arena_printf(arena, "%s/" REPORT_FILE, folder);
    Run *run = NULL;

    if (g_file_test(report, G_FILE_TEST_EXISTS))
        run = run_load(report, error);
    else if (g_file_test(arena_printf(arena, "%s/" FINDINGS_FOLDER, folder), G_FILE_TEST_IS_DIR) ||
             g_file_test(arena_printf(arena, "%s/" CORPUS_FOLDER, folder), G_FILE_TEST_IS_DIR))
        run = load_unfinished(folder);
    else
        (void)FAIL(error, ERROR_INPUT, "%s is not the --out of a run", folder);
    if (run != NULL && run->error != NULL)
        run->error = arena_valid_text(arena, arena_printf(arena, "%s: %s", folder, run->error));
    return run;
}

/* Its plain files. */
static bool copy_folder(const char *shard, const char *name, const Store *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) files = g_array_new(TRUE, FALSE, sizeof(NamedText));
    const char *from = arena_printf(arena, "%s/%s", shard, name);

    for (const char *const *each = list_folder(arena, from); *each != NULL; each++) {
        const char *path = arena_printf(arena, "%s/%s", from, *each);

        if (**each == '.' || g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
            !g_file_test(path, G_FILE_TEST_IS_REGULAR) || is_binary(path))
            continue;
        NamedText file = {*each, read_text(arena, path, error)};

        if (file.text == NULL)
            return false;
        g_array_append_val(files, file);
    }
    return files->len == 0 ||
           store_write_folder(store, name, (const NamedText *)(void *)files->data, error);
}

static Status merge(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    g_autoptr(GHashTable) sources = g_hash_table_new(g_str_hash, g_str_equal);

    if (!check_folders(options, error))
        return STATUS_BAD_INPUT;
    for (const char *const *folder = options->operands; *folder != NULL; folder++) {
        Run *shard = load_shard(options->arena, *folder, error);

        if (shard == NULL)
            return STATUS_BAD_INPUT;
        g_ptr_array_add(shards, shard);
    }
    g_autoptr(Run) merged = runs_merge(shards, sources);
    g_autoptr(GPtrArray) findings = run_findings(merged);
    g_autoptr(Store) store = output_open(options, error);
    bool is_copied = true;

    if (store == NULL)
        return STATUS_BROKEN;
    /* An earlier merge's verdict must not outlive one that fails. */
    remove_reports(store);
    for (unsigned i = 0; is_copied && i < findings->len; i++) {
        const char *id = ((const Finding *)findings->pdata[i])->id;

        is_copied =
            copy_folder(options->operands[GPOINTER_TO_UINT(g_hash_table_lookup(sources, id))],
                        arena_printf(options->arena, FINDINGS_FOLDER "/%s", id), store, error);
    }
    for (const char *const *folder = options->operands; is_copied && *folder != NULL; folder++)
        is_copied = merge_corpus(store, *folder, write_notes, error);
    return is_copied ? output_reports(options, store, merged, error) : STATUS_BROKEN;
}

const Command MERGE_COMMAND = {
    "merge",        "DIR...", "Join the folders of shards, with one finding for each cause.",
    OPTIONS_OUTPUT, merge,
};
