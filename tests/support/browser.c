#include "tests/support/browser.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "corpus/store.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

enum { WIDE_PIXELS = 1280, HEIGHT_PIXELS = 800 };

static struct {
    GPid pid;
    char *folder, *session;
    FILE *commands, *replies;
    int last_id;
    bool has_loaded;
    char *complaint; /* the page's first */
} browser;

/* Each message is JSON, and ends in a NUL. */
static json_t *receive(void)
{
    char *text = NULL;
    size_t size = 0;

    if (getdelim(&text, &size, '\0', browser.replies) < 0)
        fail_msg("Chromium has stopped; its messages are in %s/log", browser.folder);
    json_t *message = json_loads(text, 0, NULL);
    const char *method = json_string_value(json_object_get(message, "method"));

    browser.has_loaded |= g_strcmp0(method, "Page.loadEventFired") == 0;
    if (browser.complaint == NULL && (g_strcmp0(method, "Runtime.exceptionThrown") == 0 ||
                                      g_strcmp0(method, "Log.entryAdded") == 0))
        browser.complaint = g_strdup(text);
    free(text);
    return message;
}

/* Takes over `parameters`. The caller releases the result. */
static json_t *call(const char *method, json_t *parameters)
{
    g_autoptr(json_t) command =
        json_pack("{s:i, s:s, s:o*, s:s*}", "id", ++browser.last_id, "method", method, "params",
                  parameters, "sessionId", browser.session);

    json_dumpf(command, browser.commands, JSON_COMPACT);
    fputc('\0', browser.commands);
    fflush(browser.commands);
    for (;;) {
        g_autoptr(json_t) reply = receive();

        if (json_integer_value(json_object_get(reply, "id")) != browser.last_id)
            continue;
        if (json_object_get(reply, "error") != NULL)
            fail_msg("%s: %s", method, json_dumps(reply, 0));
        return json_incref(json_object_get(reply, "result"));
    }
}

static void tell(const char *method, json_t *parameters)
{
    json_decref(call(method, parameters));
}

static bool spawn_chromium(void)
{
    g_autofree char *profile = g_strdup_printf("--user-data-dir=%s/profile", browser.folder);
    g_autofree char *log_path = g_build_filename(browser.folder, "log", NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", browser.folder, TRUE);
    g_autoptr(GError) error = NULL;
    /* Chromium refuses to run as root with its sandbox. */
    const char *const *argv =
        ARGV("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
             "--disable-background-networking", "--disable-component-update", "--disable-sync",
             "--remote-debugging-pipe", profile, geteuid() == 0 ? "--no-sandbox" : NULL);
    int commands[2], replies[2], log = open(log_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

    assert_true(g_unix_open_pipe(commands, FD_CLOEXEC, NULL));
    assert_true(g_unix_open_pipe(replies, FD_CLOEXEC, NULL));
    if (!g_spawn_async_with_pipes_and_fds(NULL, argv, (const char *const *)environment,
                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                          NULL, -1, log, log, (int[]){commands[0], replies[1]},
                                          (int[]){3, 4}, 2, &browser.pid, NULL, NULL, NULL, &error))
        print_error("%s (install chromium)\n", error->message);
    close(log);
    close(commands[0]);
    close(replies[1]);
    browser.commands = fdopen(commands[1], "w");
    browser.replies = fdopen(replies[0], "r");
    return error == NULL;
}

int start_browser(void **state)
{
    (void)state;
    signal(SIGPIPE, SIG_IGN); /* receive() tells of a browser that has gone */
    browser.folder = g_dir_make_tmp("crosscall-browser-XXXXXX", NULL);
    if (!spawn_chromium())
        return -1;
    g_autoptr(json_t) tab = call("Target.createTarget", json_pack("{s:s}", "url", "about:blank"));
    g_autoptr(json_t) attached =
        call("Target.attachToTarget",
             json_pack("{s:O, s:b}", "targetId", json_object_get(tab, "targetId"), "flatten", 1));

    browser.session = g_strdup(json_string_value(json_object_get(attached, "sessionId")));
    tell("Page.enable", NULL);
    tell("Runtime.enable", NULL);
    tell("Log.enable", NULL);
    return 0;
}

int stop_browser(void **state)
{
    (void)state;
    fclose(browser.commands); /* which ends it */
    if (browser.pid != 0)
        waitpid(browser.pid, NULL, 0);
    fclose(browser.replies);
    if (browser.session != NULL || browser.pid == 0)
        remove_tree(browser.folder);
    g_free(browser.folder);
    g_free(browser.session);
    g_free(browser.complaint);
    return 0;
}

void set_screen(int width_pixels, const char *colour_scheme)
{
    tell("Emulation.setDeviceMetricsOverride",
         json_pack("{s:i, s:i, s:i, s:b}", "width", width_pixels, "height", HEIGHT_PIXELS,
                   "deviceScaleFactor", 1, "mobile", 0));
    tell("Emulation.setEmulatedMedia", json_pack("{s:[{s:s, s:s}]}", "features", "name",
                                                 "prefers-color-scheme", "value", colour_scheme));
}

void open_page(const char *path, const char *fragment)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *uri = g_filename_to_uri(absolute, NULL, NULL);

    set_screen(WIDE_PIXELS, "light");
    g_clear_pointer(&browser.complaint, g_free);
    browser.has_loaded = false;
    /* With the same query as before, a new fragment would load nothing. */
    tell("Page.navigate",
         json_pack("{s:s}", "url", format("%s?%d%s", uri, browser.last_id, fragment)));
    while (!browser.has_loaded)
        json_decref(receive());
}

void type_text(const char *text)
{
    for (; *text != '\0'; text++)
        tell("Input.dispatchKeyEvent", json_pack("{s:s, s:s#}", "type", "char", "text", text, 1));
}

const char *evaluate(const char *expression)
{
    g_autoptr(json_t) reply =
        call("Runtime.evaluate", json_pack("{s:s, s:b, s:b}", "expression", expression,
                                           "returnByValue", 1, "awaitPromise", 1));
    const json_t *result = json_object_get(reply, "result");

    if (browser.complaint != NULL)
        fail_msg("the page complains: %s", browser.complaint);
    if (json_object_get(reply, "exceptionDetails") != NULL)
        fail_msg("%s\nthrows %s", expression, member(reply, "result"));
    return json_object_get(result, "value") ? format("%s", member(result, "value")) : "undefined";
}

const char *texts(const char *selector)
{
    return evaluate(
        format("[...document.querySelectorAll('%s')].map(e => e.textContent).join('|')", selector));
}
