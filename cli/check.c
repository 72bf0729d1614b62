#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/campaigns.h"

/* That have a layout to compare. */
static bool has_types(const GArray *outlines)
{
    for (unsigned i = 0; i < outlines->len; i++) {
        const Outline *outline = &g_array_index(outlines, Outline, i);

        for (unsigned n = 0; n < outline->count; n++)
            if (outline->entities[n]->spelling != NULL)
                return true;
    }
    return false;
}

/* Up to this many files cost little to read, and to compile, one by one. */
enum { MAX_SEPARATE_FILES = 16 };

static bool read_files(const Options *options, const Target *target, GArray *cases,
                       GArray *outlines, GError **error)
{
    unsigned count = g_strv_length((char **)options->operands);
    Outline outline = {NULL};
    g_autoptr(GHashTable) covered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Source source = header_source(options, target, options->operands[count - 1], NULL);

    source.outline = &outline;
    source.varies_forms = true;
    source.is_joint = true;
    if (count > MAX_SEPARATE_FILES && CALL_SUITE.parse(options->arena, &source, cases, NULL)) {
        g_array_append_val(outlines, outline);
        return true;
    }
    source.is_joint = false;
    source.covered = count > MAX_SEPARATE_FILES ? covered : NULL;
    for (const char *const *path = options->operands; *path != NULL; path++) {
        g_autofree char *real = realpath(*path, NULL);

        if (real != NULL && g_hash_table_contains(covered, real))
            continue;
        source.path = *path;
        if (!CALL_SUITE.parse(options->arena, &source, cases, error))
            return false;
        g_array_append_val(outlines, outline);
    }
    return true;
}

/* Whether a target has nothing to check because the functions are for another one. */
static bool is_foreign(const Platform *platform, const GArray *cases, const GArray *outlines)
{
    for (unsigned i = 0; i < cases->len; i++)
        if (g_strcmp0(g_array_index(cases, ParsedCase, i).reason, UNKNOWN_CONVENTION) != 0)
            return false;
    return cases->len > 0 && (platform->compiler_count == 1 || !has_types(outlines));
}

/* The arrays are in step. If every target is foreign they all stay, and the run says why. */
static void drop_foreign_targets(GPtrArray *platforms, GPtrArray *cases, GPtrArray *outlines)
{
    unsigned foreign = 0;

    for (unsigned i = 0; i < platforms->len; i++)
        foreign += is_foreign(platforms->pdata[i], cases->pdata[i], outlines->pdata[i]);
    for (unsigned i = foreign < platforms->len ? platforms->len : 0; i-- > 0;) {
        const Platform *platform = platforms->pdata[i];

        if (!is_foreign(platform, cases->pdata[i], outlines->pdata[i]))
            continue;
        fprintf(stderr,
                "crosscall: note: %s is left out: no function has a calling convention that "
                "crosscall knows there\n",
                platform->target->name);
        g_ptr_array_remove_index(platforms, i);
        g_ptr_array_remove_index(cases, i);
        g_ptr_array_remove_index(outlines, i);
    }
}

/* Each target and each compiler reads them again. Reading tells what is wrong with the others. */
static bool are_rereadable(const char *const *paths, GError **error)
{
    for (GStatBuf status; *paths != NULL; paths++)
        if (g_stat(*paths, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
            return FAIL(error, ERROR_INPUT,
                        "%s is no regular file, and every compiler must read it: save it first",
                        *paths);
    return true;
}

static Status check(const Options *options, GError **error)
{
    g_autoptr(Run) run = run_new();
    g_autoptr(GPtrArray) by_platform =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) outlines_by_platform =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_auto(Session) session = {NULL};

    if (!are_rereadable(options->operands, error))
        return STATUS_BAD_INPUT;
    if (!session_open(&session, options, &options->wishes, error))
        return STATUS_BROKEN;
    for (unsigned i = 0; i < session.platforms->len; i++) {
        const Platform *platform = session.platforms->pdata[i];
        GArray *cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));
        GArray *outlines = g_array_new(FALSE, FALSE, sizeof(Outline));

        g_ptr_array_add(by_platform, cases);
        g_ptr_array_add(outlines_by_platform, outlines);
        if (!read_files(options, platform->target, cases, outlines, error))
            return STATUS_BAD_INPUT;
        if (cases->len == 0 && has_types(outlines) && platform->compiler_count == 1) {
            (void)FAIL(error, ERROR_ENVIRONMENT,
                       "nothing to check: there is no function, and it takes two compilers to "
                       "compare types");
            return STATUS_BROKEN;
        }
        if (cases->len == 0 && !has_types(outlines)) {
            (void)FAIL(
                error, ERROR_ENVIRONMENT, "nothing to check: no function %s",
                options->only
                    ? "matches --only"
                    : "or type is declared in the files or their folders (--only '*' takes all)");
            return STATUS_BROKEN;
        }
    }
    if (options->wishes.targets == NULL)
        drop_foreign_targets(session.platforms, by_platform, outlines_by_platform);
    return run_campaigns(&session, options, run, by_platform, outlines_by_platform, error);
}

const Command CHECK_COMMAND = {
    "check",
    "FILE.h...",
    "Check the functions and types of headers between compilers, and against the ABI.",
    OPTIONS_HEADER | OPTIONS_TARGET | OPTIONS_SIDES | OPTIONS_RESULTS | OPTIONS_BASELINE |
        OPTIONS_OUTPUT,
    check,
};
