#include "cli/output.h"
#include "corpus/baseline.h"
#include "corpus/load.h"

static Run *load_report(const Options *options, const char *folder, GError **error)
{
    const char *path = arena_printf(options->arena, "%s/" REPORT_FILE, folder);

    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return spares_baseline(options, path, error) ? run_load(path, error) : NULL;
    (void)FAIL(error, ERROR_INPUT,
               "%s has no " REPORT_FILE ": it is not the --out of a run that has ended", folder);
    return NULL;
}

static Status accept(const Options *options, GError **error)
{
    if (options->baseline == NULL || options->operands[1] != NULL) {
        (void)FAIL(error, ERROR_INPUT, "usage: crosscall accept DIR --baseline FILE");
        return STATUS_BAD_INPUT;
    }
    g_autoptr(Run) run = load_report(options, options->operands[0], error);

    if (run == NULL)
        return STATUS_BAD_INPUT;
    g_autoptr(Run) baseline = g_file_test(options->baseline, G_FILE_TEST_EXISTS)
                                  ? run_load(options->baseline, error)
                                  : run_new();

    if (baseline == NULL)
        return STATUS_BAD_INPUT;
    baseline_accept(baseline, run);
    g_autofree char *text = baseline_text(baseline),
                    *folder = g_path_get_dirname(options->baseline);
    g_autoptr(GPtrArray) known = run_findings(baseline);
    const char *summary =
        arena_printf(options->arena, "Accepted %u new and %u fixed; %s holds %u finding%s.\n",
                     run_count(run, STANDING_NEW), run_count(run, STANDING_FIXED),
                     options->baseline, known->len, known->len == 1 ? "" : "s");

    return make_folder(folder, error) && save_text(options->baseline, text, error) &&
                   write_output(summary, error)
               ? STATUS_CLEAN
               : STATUS_BROKEN;
}

const Command ACCEPT_COMMAND = {
    "accept",         "DIR",  "Add a run's findings to a baseline, and take out the fixed ones.",
    OPTIONS_BASELINE, accept,
};
