#include "cli/output.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "corpus/load.h"
#include "reports/folder.h"
#include "reports/json.h"
#include "reports/text.h"

bool write_output(const char *text, GError **error)
{
    return (fputs(text, stdout) != EOF && fflush(stdout) == 0) ||
           FAIL(error, ERROR_ENVIRONMENT, "cannot write to standard output: %s", g_strerror(errno));
}

void write_notes(const GPtrArray *notes)
{
    for (unsigned i = 0; i < notes->len; i++)
        fprintf(stderr, "crosscall: note: %s\n", (const char *)notes->pdata[i]);
}

bool spares_baseline(const Options *options, const char *path, GError **error)
{
    GStatBuf baseline, other;

    if (options->baseline == NULL || path == NULL || g_stat(options->baseline, &baseline) != 0 ||
        g_stat(path, &other) != 0 || baseline.st_dev != other.st_dev ||
        baseline.st_ino != other.st_ino)
        return true;
    return FAIL(error, ERROR_INPUT, "%s cannot be both the baseline and the report",
                options->baseline);
}

Store *output_open(const Options *options, GError **error)
{
    g_autofree char *json_folder = g_path_get_dirname(options->json ? options->json : "-");
    const char *report = arena_printf(options->arena, "%s/" REPORT_FILE, options->out);

    if (!spares_baseline(options, report, error) ||
        !spares_baseline(options, options->json, error) || !refuse_newer(options->out, error) ||
        (!g_file_test(json_folder, G_FILE_TEST_IS_DIR) && !make_folder(json_folder, error)))
        return NULL;
    g_autoptr(Store) store = store_open(options->out, error);
    g_autoptr(GPtrArray) complaints = g_ptr_array_new();
    bool is_ready =
        store != NULL && set_damaged_aside(options->arena, options->out, complaints, error);

    write_notes(complaints);
    return is_ready ? g_steal_pointer(&store) : NULL;
}

/* Each place gets its copy even if another cannot, as on a full disk. */
static bool write_all(const Options *options, const Store *store, const Run *run, GError **error)
{
    g_autofree char *json = options->json ? run_json(run) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    bool json_is_output = g_strcmp0(options->json, "-") == 0;
    bool is_done = save_reports(store, run, error);

    append_run(text, run, options->out);
    if (json_is_output)
        fputs(text->str, stderr);
    is_done = write_output(json_is_output ? json : text->str, is_done ? error : NULL) && is_done;
    return (json == NULL || json_is_output ||
            save_text(options->json, json, is_done ? error : NULL)) &&
           is_done;
}

Status output_reports(const Options *options, const Store *store, const Run *run, GError **error)
{
    g_autoptr(GError) unwritten = NULL;
    bool is_whole = write_all(options, store, run, &unwritten) && run->error == NULL;

    if (unwritten != NULL)
        (void)FAIL(error, ERROR_ENVIRONMENT, "%s%snot every report was written: %s",
                   run->error ? run->error : "", run->error ? "; and " : "", unwritten->message);
    else if (run->error != NULL)
        (void)FAIL(error, ERROR_ENVIRONMENT, "%s", run->error);
    return run_count(run, STANDING_NEW) > 0 ? STATUS_FINDINGS
           : is_whole                       ? STATUS_CLEAN
                                            : STATUS_BROKEN;
}
