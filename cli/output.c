#include "cli/output.h"

#include <errno.h>
#include <stdio.h>

#include "reports/folder.h"
#include "reports/json.h"
#include "reports/text.h"

bool write_output(const char *text, GError **error)
{
    return (fputs(text, stdout) != EOF && fflush(stdout) == 0) ||
           FAIL(error, ERROR_ENVIRONMENT, "cannot write to standard output: %s", g_strerror(errno));
}

Store *output_open(const Options *options, GError **error)
{
    g_autofree char *json_folder = g_path_get_dirname(options->json ? options->json : "-");

    if (!g_file_test(json_folder, G_FILE_TEST_IS_DIR) && !make_folder(json_folder, error))
        return NULL;
    return store_open(options->out, error);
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
    if (run->error != NULL)
        (void)FAIL(error, ERROR_ENVIRONMENT, "%s", run->error);
    bool is_whole = write_all(options, store, run, run->error ? NULL : error) && run->error == NULL;

    return run_count(run, STANDING_NEW) > 0 ? STATUS_FINDINGS
           : is_whole                       ? STATUS_CLEAN
                                            : STATUS_BROKEN;
}
