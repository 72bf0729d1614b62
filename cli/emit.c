#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

#include "cli/session.h"
#include "gen/call/call.h"
#include "gen/call/standalone.h"

extern const char EMBEDDED_runner_batch_driver_atomic_c[];

#define EXPECTED_FAILURES "expected-failures.txt"

static const char EXPECTED_FAILURES_TEXT[] =
    "# The checks that are known to fail. This file is yours: crosscall never changes it.\n"
    "# A line is a function and a check, as in `f12 cc->abi`, or a function alone for all six.\n";

enum { MARKED_BYTES = 128 };

/* The one that is named, or else the host's. */
static const Target *choose_target(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();

    if (options->wishes.targets == NULL) {
        for (unsigned i = 0; TARGETS[i] != NULL; i++)
            if (target_is_native(TARGETS[i]))
                return TARGETS[i];
        (void)FAIL(error, ERROR_INPUT, "name the suite's target with --target");
        return NULL;
    }
    if (!targets_wished(&options->wishes, targets, error))
        return NULL;
    if (targets->len == 1)
        return targets->pdata[0];
    (void)FAIL(error, ERROR_INPUT, "a suite has one target: emit a folder for each");
    return NULL;
}

static bool choose_scope(const Options *options, Scope *scope, GError **error)
{
    const Target *target = choose_target(options, error);

    if (target == NULL)
        return false;
    if (target->is_spirv)
        return FAIL(error, ERROR_INPUT, "a suite cannot run on %s: use `crosscall check`",
                    target->name);
    for (unsigned i = 0; i < target->variant_count; i++) {
        *scope = (Scope){target, &target->variants[i]};
        if (options->variant == NULL || g_str_equal(scope->variant->name, options->variant))
            return true;
    }
    return FAIL(error, ERROR_INPUT, "%s has no variant '%s'", target->name, options->variant);
}

static bool read_cases(const Options *options, const Target *target, GPtrArray *cases,
                       GError **error)
{
    g_autoptr(GArray) parsed = g_array_new(FALSE, FALSE, sizeof(ParsedCase));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    for (const char *const *path = options->operands; *path != NULL; path++)
        if (!read_header(options, target, *path, NULL, parsed, error))
            return false;
    for (unsigned i = 0; i < parsed->len; i++) {
        const ParsedCase *each = &g_array_index(parsed, ParsedCase, i);
        const char *name = each->subject ? CALL_SUITE.name_of(each->subject) : each->name;
        const char *reason = each->subject == NULL          ? each->reason
                             : !standalone_takes_name(name) ? "its name is not portable"
                             : CALL_SUITE.features(each->subject) & target->unmasked
                                 ? "its padding is not known on this target"
                             : !g_hash_table_add(names, (void *)name)
                                 ? "an earlier function has its name"
                                 : NULL;

        if (reason == NULL && signature_of(each->subject)->form != FORM_POINTER)
            fprintf(stderr, "crosscall: note: %s is called through a pointer, not in its form\n",
                    each->name);
        if (reason == NULL)
            g_ptr_array_add(cases, (void *)each->subject);
        else
            fprintf(stderr, "crosscall: note: %s is left out: %s\n", each->name, reason);
    }
    if (cases->len == 0)
        return FAIL(error, ERROR_ENVIRONMENT, "nothing to emit: no function that can be tested %s",
                    options->only ? "matches --only" : "is declared");
    if (!g_hash_table_contains(names, CALL_SUITE.name_of(CALL_SUITE.stress_case)))
        g_ptr_array_add(cases, (void *)CALL_SUITE.stress_case);
    return true;
}

static const char *in_folder(const Options *options, const char *path)
{
    return arena_printf(options->arena, "%s/%s", options->out, path);
}

/* A dangling link counts. */
static bool exists(const char *path)
{
    GStatBuf status;

    return g_lstat(path, &status) == 0;
}

static bool is_ours(const char *path)
{
    GStatBuf status;
    char head[MARKED_BYTES + 1] = "";
    FILE *file = g_lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;

    if (file == NULL)
        return false;
    head[fread(head, 1, MARKED_BYTES, file)] = '\0';
    fclose(file);
    return strstr(head, STANDALONE_MARK) != NULL;
}

static bool spares_other_files(const Options *options, const GArray *files, GError **error)
{
    for (unsigned i = 0; i < files->len; i++) {
        const char *path = in_folder(options, g_array_index(files, SuiteFile, i).path);

        if (exists(path) && !is_ours(path))
            return FAIL(error, ERROR_INPUT,
                        "%s is not from `crosscall emit`, so nothing was written: move it, or "
                        "choose another --out",
                        path);
    }
    return true;
}

/* Only those that the earlier suite lists: a user's copy of one has the mark too. */
static void remove_earlier_tests(const Options *options)
{
    g_autofree char *list = NULL;

    if (!g_file_get_contents(in_folder(options, STANDALONE_LIST), &list, NULL, NULL))
        return;
    g_auto(GStrv) names = g_strsplit(list, "\n", 0);

    for (char **name = names; *name != NULL; name++) {
        for (const char *suffix = "cs"; *suffix != '\0' && standalone_takes_name(*name); suffix++) {
            const char *path = in_folder(
                options, arena_printf(options->arena, STANDALONE_TESTS "/%s.%c", *name, *suffix));

            if (is_ours(path))
                g_remove(path);
        }
    }
}

static bool write_suite(const Options *options, const GArray *files, GError **error)
{
    const char *tests = in_folder(options, STANDALONE_TESTS);
    const char *list = in_folder(options, EXPECTED_FAILURES);

    if (*options->out == '\0')
        return FAIL(error, ERROR_INPUT, "--out takes the name of a folder");
    if (!spares_other_files(options, files, error) || !make_folder(tests, error))
        return false;
    remove_earlier_tests(options);
    for (unsigned i = 0; i < files->len; i++) {
        SuiteFile file = g_array_index(files, SuiteFile, i);

        if (!write_text(in_folder(options, file.path), file.text, error))
            return false;
    }
    return exists(list) || save_text(list, EXPECTED_FAILURES_TEXT, error);
}

static Status emit_suite(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(SuiteFile));
    Scope scope = {NULL};

    if (!choose_scope(options, &scope, error) || !read_cases(options, scope.target, cases, error))
        return STATUS_BAD_INPUT;
    CALL_SUITE.standalone(options->arena, scope, cases, EMBEDDED_runner_batch_driver_atomic_c,
                          files);
    const char *summary = arena_printf(
        options->arena, "Wrote tests of %u functions for %s. To run them: CC=COMPILER %s\n",
        cases->len, scope.target->name, in_folder(options, "run.sh"));

    return write_suite(options, files, error) && write_output(summary, error) ? STATUS_CLEAN
                                                                              : STATUS_BROKEN;
}

const Command EMIT_COMMAND = {
    "emit",
    "FILE.h...",
    "Write a test suite that builds and runs without crosscall.",
    OPTIONS_HEADER | OPTIONS_VARIANT | OPTIONS_SUITE_FOLDER,
    emit_suite,
};
