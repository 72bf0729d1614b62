#include "cli/campaigns.h"

#define DEFAULT_TIME_S 60.0

static Status fuzz(const Options *typed, GError **error)
{
    Options options = *typed;
    g_autoptr(Run) run = run_new();
    g_auto(Session) session = {NULL};

    if (options.fuzzing.count == 0 && options.fuzzing.time_s == 0)
        options.fuzzing.time_s = DEFAULT_TIME_S;
    run->has_seed = true;
    run->seed = options.has_seed ? options.seed : g_random_int();
    if (!session_open(&session, &options, &options.wishes, error))
        return STATUS_BROKEN;
    return run_campaigns(&session, &options, run, NULL, NULL, error);
}

const Command FUZZ_COMMAND = {
    "fuzz",
    "",
    "Check random signatures between compilers, and against the ABI.",
    OPTIONS_CAMPAIGN | OPTIONS_SUITE | OPTIONS_GENERATOR | OPTIONS_TARGET | OPTIONS_SIDES |
        OPTIONS_RESULTS | OPTIONS_BASELINE | OPTIONS_OUTPUT,
    fuzz,
};
