#include "cli/session.h"

#include <signal.h>

#include "runner/toolchain/setup.h"

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

static Host *volatile current_host;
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

    *session = (Session){host_new(options->jobs, options->limits, error),
                         g_ptr_array_new_with_free_func(platform_close)};
    if (session->host == NULL)
        return false;
    if (options->fuzzing.time_s > 0)
        host_set_deadline(session->host, g_get_monotonic_time() +
                                             (gint64)(G_USEC_PER_SEC *
                                                      campaign_cutoff_s(options->fuzzing.time_s)));
    current_host = session->host;
    handle_signals(on_signal);
    if (!platforms_set_up(session->host, options->arena, wishes, session->platforms, notes, error))
        return false;
    write_notes(notes);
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
    current_host = NULL;
    g_clear_pointer(&session->host, host_free);
}

void session_abandon(void)
{
    if (current_host == NULL)
        return;
    host_cancel(current_host);
    host_remove_files(current_host);
    handle_signals(SIG_DFL);
}

Source header_source(const Options *options, const Target *target, const char *path,
                     const char *text)
{
    return (Source){path,
                    text,
                    target->triple,
                    options->header_flags,
                    options->only,
                    .takes_callbacks = text == NULL,
                    .named = text == NULL ? options->operands : NULL};
}

bool read_header(const Options *options, const Target *target, const char *path, const char *text,
                 GArray *cases, GError **error)
{
    Source source = header_source(options, target, path, text);

    return CALL_SUITE.parse(options->arena, &source, cases, error);
}
