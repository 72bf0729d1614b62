#include "cli/campaigns.h"

static Status check(const Options *options, GError **error)
{
    g_autoptr(Run) run = run_new();
    g_autoptr(GPtrArray) by_platform =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_auto(Session) session = {NULL};

    if (!session_open(&session, options, &options->wishes, error))
        return STATUS_BROKEN;
    for (unsigned i = 0; i < session.platforms->len; i++) {
        const Platform *platform = session.platforms->pdata[i];
        GArray *cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));

        g_ptr_array_add(by_platform, cases);
        for (const char *const *path = options->operands; *path != NULL; path++)
            if (!read_header(options, platform->target, *path, NULL, cases, error))
                return STATUS_BAD_INPUT;
        if (cases->len == 0) {
            (void)FAIL(error, ERROR_ENVIRONMENT, "nothing to check: no function %s",
                       options->only
                           ? "matches --only"
                           : "is declared in the files or their folders (--only '*' takes all)");
            return STATUS_BROKEN;
        }
    }
    return run_campaigns(&session, options, run, by_platform, error);
}

const Command CHECK_COMMAND = {
    "check",
    "FILE.h...",
    "Check the functions of headers between compilers, and against the ABI.",
    OPTIONS_HEADER | OPTIONS_TARGET | OPTIONS_SIDES | OPTIONS_RESULTS | OPTIONS_BASELINE |
        OPTIONS_OUTPUT,
    check,
};
