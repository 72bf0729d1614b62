#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/session.h"
#include "signature/watch.h"

static const Command *const COMMANDS[] = {&FUZZ_COMMAND,  &CHECK_COMMAND, &EXPLAIN_COMMAND,
                                          &GEN_COMMAND,   &EMIT_COMMAND,  &ACCEPT_COMMAND,
                                          &MERGE_COMMAND, &DOCTOR_COMMAND};

static void print_help(FILE *stream)
{
    fputs("crosscall finds the C calls on which compilers disagree, and says who is wrong.\n\n"
          "Usage: crosscall COMMAND [OPTION...]\n\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(stream, "  %-9s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\n`crosscall COMMAND --help` lists a command's options.\n"
          "Exit status: 0 no new finding, 1 new findings, 2 bad usage or input, 3 the environment\n"
          "failed or nothing could be checked.\n",
          stream);
}

/* Another thread is still inside libclang, so no destructor may run. */
static void give_up_reading(const char *message)
{
    static GMutex only_once;

    g_mutex_lock(&only_once);
    fprintf(stderr, "crosscall: %s\n", message);
    session_abandon();
    if (session_signal() != 0)
        raise(session_signal());
    _Exit(STATUS_BAD_INPUT);
}

static Status run_command(char **argv, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Options options = {NULL};

    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (!g_str_equal(argv[0], COMMANDS[i]->name))
            continue;
        if (!options_parse(arena, COMMANDS[i], argv, &options, error))
            return STATUS_BAD_INPUT;
        watch_set_limits((ReadLimits){options.reading_limits.timeout_s,
                                      options.reading_limits.memory_bytes, give_up_reading});
        return COMMANDS[i]->run(&options, error);
    }
    (void)FAIL(error, ERROR_INPUT, "unknown %s '%s' (see `crosscall --help`)",
               *argv[0] == '-' ? "option" : "command", argv[0]);
    return STATUS_BAD_INPUT;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    setlocale(LC_CTYPE, "");
    if (argc < 2 || g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_help(argc < 2 ? stderr : stdout);
        return argc < 2 ? STATUS_BAD_INPUT : STATUS_CLEAN;
    }
    if (g_str_equal(argv[1], "--version"))
        return puts("crosscall " CROSSCALL_VERSION) == EOF ? STATUS_BROKEN : STATUS_CLEAN;
    Status status = run_command(argv + 1, &error);

    if (error != NULL)
        fprintf(stderr, "crosscall: %s\n", error->message);
    /* So that a shell loop around us stops too. */
    if (session_signal() != 0)
        raise(session_signal());
    if (error != NULL && status != STATUS_FINDINGS)
        status = error->code == ERROR_INPUT ? STATUS_BAD_INPUT : STATUS_BROKEN;
    return (int)status;
}
