#include "cli/session.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "reports/folder.h"
#include "reports/json.h"
#include "reports/text.h"

#define DEFAULT_TIME_S 60.0

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

static const Host *volatile current_host;
static volatile sig_atomic_t received_signal;

static void on_signal(int number)
{
    received_signal = number;
    host_cancel(current_host);
}

/* One that was ignored when we started, as under nohup, stays ignored. */
static void handle_signals(void (*handler)(int))
{
    for (size_t i = 0; i < G_N_ELEMENTS(STOP_SIGNALS); i++) {
        struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, before;

        sigaction(STOP_SIGNALS[i], NULL, &before);
        if (before.sa_handler != SIG_IGN)
            sigaction(STOP_SIGNALS[i], &action, NULL);
    }
}

int session_signal(void)
{
    return received_signal;
}

bool session_open(Session *session, const Options *options, const Wishes *wishes, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new();

    *session = (Session){host_new(options->jobs, options->limits, error), g_ptr_array_new()};
    if (session->host == NULL)
        return false;
    current_host = session->host;
    handle_signals(on_signal);
    if (!platforms_set_up(session->host, options->arena, wishes, session->platforms, notes, error))
        return false;
    for (unsigned i = 0; i < notes->len; i++)
        fprintf(stderr, "crosscall: note: %s\n", (const char *)notes->pdata[i]);
    return true;
}

void session_close(Session *session)
{
    g_clear_pointer(&session->platforms, g_ptr_array_unref);
    if (session->host == NULL)
        return;
    /* A second Ctrl-C must not cut the cleaning short. */
    host_remove_files(session->host);
    handle_signals(SIG_DFL);
    g_clear_pointer(&session->host, host_free);
}

bool read_header(const Options *options, const Target *target, const char *path, const char *text,
                 GArray *cases, GError **error)
{
    Source source = {path, text, target->triple, options->header_flags, options->only};

    return CALL_SUITE.parse(options->arena, &source, cases, error);
}

bool write_output(const char *text, GError **error)
{
    return (fputs(text, stdout) != EOF && fflush(stdout) == 0) ||
           FAIL(error, ERROR_ENVIRONMENT, "cannot write to standard output: %s", g_strerror(errno));
}

static bool run_campaign(void *campaigns, unsigned index, GError **error)
{
    return campaign_run((const Campaign *)campaigns + index, error);
}

static bool run_campaigns(const Session *session, const Options *options, Run *run,
                          const GPtrArray *cases, GError **error)
{
    g_autoptr(Progress) progress = progress_new(run);
    Campaign *campaigns = ARENA_NEW(options->arena, Campaign, session->platforms->len);
    Fuzzing fuzzing = {options->allowed, options->count, options->time_s};

    if (cases == NULL && fuzzing.count == 0 && fuzzing.time_s == 0)
        fuzzing.time_s = DEFAULT_TIME_S;
    for (unsigned i = 0; i < session->platforms->len; i++) {
        const Platform *platform = session->platforms->pdata[i];

        campaigns[i] = (Campaign){platform,
                                  &CALL_SUITE,
                                  run,
                                  run_add_target(run, platform->target->name),
                                  progress,
                                  options->out,
                                  options->reduces,
                                  cases ? cases->pdata[i] : NULL,
                                  fuzzing};
    }
    return host_for_each(session->host, session->platforms->len, run_campaign, campaigns, error);
}

static bool write_reports(const Options *options, const Run *run, GError **error)
{
    g_autofree char *json = run_json(run),
                    *path = g_build_filename(options->out, "report.json", NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    bool json_is_output = g_strcmp0(options->json, "-") == 0;

    append_run(text, run, options->out);
    if (json_is_output)
        fputs(text->str, stderr);
    return save_text(path, json, error) && write_output(json_is_output ? json : text->str, error) &&
           (options->json == NULL || json_is_output || save_text(options->json, json, error));
}

static bool check_coverage(const Run *run, GError **error)
{
    for (unsigned i = 0; i < run->targets->len; i++) {
        const TargetRun *target = run->targets->pdata[i];

        if (target->signatures == 0)
            return FAIL(error, ERROR_ENVIRONMENT,
                        "nothing was checked on %s: no compiler ran any signature", target->target);
    }
    return true;
}

Status session_run(const Session *session, const Options *options, Run *run, const GPtrArray *cases,
                   GError **error)
{
    g_autofree char *json_folder = g_path_get_dirname(options->json ? options->json : "-");

    if (!g_file_test(json_folder, G_FILE_TEST_IS_DIR) && !prepare_output(json_folder, error))
        return STATUS_BROKEN;
    if (!prepare_output(options->out, error))
        return STATUS_BROKEN;
    bool is_whole = run_campaigns(session, options, run, cases, error);
    g_autoptr(GPtrArray) findings = run_findings(run);

    if (!is_whole)
        run->error = g_utf8_make_valid((*error)->message, -1);
    /* Whatever went wrong, what was found is reported. */
    if (is_whole || run_signatures(run) > 0 || findings->len > 0)
        is_whole = write_reports(options, run, is_whole ? error : NULL) && is_whole;
    if (findings->len > 0)
        return STATUS_FINDINGS;
    return is_whole && check_coverage(run, error) ? STATUS_CLEAN : STATUS_BROKEN;
}
