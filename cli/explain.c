#include <string.h>

#include "cli/session.h"
#include "gen/call/call.h"
#include "reports/explanation.h"
#include "reports/text.h"
#include "runner/toolchain/words.h"
#include "runner/triage/blame.h"

/* People leave out the usual #includes, and the last semicolon. */
static bool read_typed(const Options *options, const Target *target, const char *text,
                       GArray *cases, GError **error)
{
    g_autoptr(Words) flags = words_new(options->header_flags);
    Options lenient = *options;
    const char *last_line = strrchr(text, '\n') ? strrchr(text, '\n') : text;
    /* The semicolon stays on the last line if it can, so that an error names a line of the text. */
    bool needs_own_line = strpbrk(last_line, "/#") != NULL;

    WORDS_ADD(flags, "-ffreestanding", "-includestdalign.h", "-includestdarg.h",
              "-includestdbool.h", "-includestddef.h", "-includestdint.h");
    lenient.header_flags = words_argv(flags);
    return read_header(&lenient, target, "declarations",
                       JOIN(options->arena, text, needs_own_line ? "\n;" : ";"), cases, error);
}

/* What one default target has explained, another may lack: a convention, say. */
static bool read_operands(const Options *options, const Target *target, const GString *so_far,
                          GArray *cases, GError **error)
{
    for (const char *const *operand = options->operands; *operand != NULL; operand++) {
        bool is_text =
            strpbrk(*operand, "(;") != NULL && !g_file_test(*operand, G_FILE_TEST_EXISTS);

        if (is_text ? !read_typed(options, target, *operand, cases, error)
                    : !read_header(options, target, *operand, NULL, cases, error))
            return false;
    }
    for (unsigned i = 0; i < cases->len; i++)
        if (g_array_index(cases, ParsedCase, i).subject != NULL)
            return true;
    if (so_far->len > 0 && options->wishes.targets == NULL) {
        g_array_set_size(cases, 0);
        return true;
    }
    if (cases->len > 0)
        return FAIL(error, ERROR_ENVIRONMENT, "cannot explain %s: %s",
                    g_array_index(cases, ParsedCase, 0).name,
                    g_array_index(cases, ParsedCase, 0).reason);
    return FAIL(error, ERROR_INPUT, "nothing to explain: no function is declared");
}

/* False if there is nothing more to say about it. */
static bool append_heading(GString *out, const Target *target, const ParsedCase *parsed)
{
    g_string_append_printf(out, "%s on %s\n\n", parsed->name, target->name);
    if (parsed->subject == NULL) {
        g_string_append_printf(out, "    Cannot be explained: %s.\n\n", parsed->reason);
        return false;
    }
    g_autofree char *header = CALL_SUITE.print(parsed->subject);

    append_indented(out, header, "    ");
    g_string_append_c(out, '\n');
    return true;
}

static const Variant *find_variant(const Target *target, const char *name)
{
    for (unsigned i = 0; i < target->variant_count; i++)
        if (name == NULL || g_str_equal(target->variants[i].name, name))
            return &target->variants[i];
    return NULL;
}

static bool explain_by_abi(GString *out, const Options *options, GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();

    if (!targets_wished(&options->wishes, targets, error))
        return false;
    for (unsigned i = 0; i < targets->len; i++) {
        Scope scope = {targets->pdata[i], find_variant(targets->pdata[i], options->variant)};
        g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));

        if (scope.target->abi == NULL && options->wishes.targets != NULL)
            return FAIL(error, ERROR_INPUT,
                        "there is no engine for %s: name compilers with -c to compare them",
                        scope.target->name);
        if (scope.target->abi != NULL && scope.variant != NULL &&
            !read_operands(options, scope.target, out, cases, error))
            return false;
        for (unsigned n = 0; n < cases->len; n++) {
            const ParsedCase *parsed = &g_array_index(cases, ParsedCase, n);

            if (append_heading(out, scope.target, parsed)) {
                append_explanation(out, scope, signature_of(parsed->subject));
                g_string_append_c(out, '\n');
            }
        }
    }
    return out->len > 0 ||
           FAIL(error, ERROR_INPUT, "the ABI has no variant '%s' (x86_64 has sse, avx and avx512)",
                options->variant);
}

static void append_observed(GString *out, const Checker *checker, const Case *subject,
                            const Outcome *outcome)
{
    g_autoptr(Arena) arena = arena_new();
    const Platform *platform = checker->platform;
    Evidence evidence = gather_evidence(arena, checker, subject, outcome);
    Finding failing = {.pair_count = 0};
    bool layouts_differ = false;

    for (unsigned i = 0; i < outcome->failure_count; i++)
        layouts_differ |= outcome->failures[i].symptom == SYMPTOM_LAYOUT;
    for (int is_layout = layouts_differ || platform->target->abi == NULL; is_layout >= 0;
         is_layout--) {
        Table table =
            CALL_SUITE.tabulate(arena, &evidence, is_layout ? TABLE_LAYOUT : TABLE_ALL_PLACEMENT);

        append_table(out, &table, "    ");
        g_string_append(out, table.column_count > 0 ? "\n" : "");
    }
    for (unsigned i = 0; i < platform->compiler_count; i++)
        if (outcome->skips[i] != NULL)
            g_string_append_printf(out, "    %s skipped it: %s\n\n", platform->sides[i].name,
                                   outcome->skips[i]);
    if (outcome->failure_count > 0) {
        failing = draft_finding(arena, checker, subject, outcome, outcome->failures, ~0U);
        append_pairs(out, &failing, "    fails: ");
        g_string_append_c(out, '\n');
    }
    for (unsigned i = platform->compiler_count; i < platform->side_count; i++) {
        append_explanation(out, (Scope){platform->target, platform->sides[i].variant},
                           signature_of(subject));
        g_string_append_c(out, '\n');
    }
}

static bool explain_by_sides(GString *out, const Options *options, const Platform *platform,
                             GError **error)
{
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(Request));
    g_autoptr(Checker) checker = read_operands(options, platform->target, out, cases, error)
                                     ? checker_new(platform, &CALL_SUITE, error)
                                     : NULL;

    if (checker == NULL || cases->len == 0)
        return checker != NULL;
    for (unsigned i = 0; i < cases->len; i++)
        if (g_array_index(cases, ParsedCase, i).subject != NULL)
            g_array_append_vals(
                requests,
                &(Request){g_array_index(cases, ParsedCase, i).subject, ALL_SIDES, DEPTH_OBSERVE},
                1);
    const Outcome *outcome = checker_check(
        checker, options->arena, (const Request *)(void *)requests->data, requests->len, error);

    for (unsigned i = 0; outcome != NULL && i < cases->len; i++)
        if (append_heading(out, platform->target, &g_array_index(cases, ParsedCase, i)))
            append_observed(out, checker, g_array_index(cases, ParsedCase, i).subject, outcome++);
    return outcome != NULL;
}

static Status explain(const Options *options, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_auto(Session) session = {NULL};
    bool is_done = options->wishes.compilers || options->wishes.expands_selectors
                       ? session_open(&session, options, &options->wishes, error)
                       : explain_by_abi(out, options, error);

    for (unsigned i = 0; is_done && session.platforms != NULL && i < session.platforms->len; i++)
        is_done = explain_by_sides(out, options, session.platforms->pdata[i], error);
    return is_done &&
                   write_output(arena_printf(options->arena, "%s\n", g_strchomp(out->str)), error)
               ? STATUS_CLEAN
               : STATUS_BROKEN;
}

const Command EXPLAIN_COMMAND = {
    "explain",
    "'C declarations' | FILE.h",
    "Show where every byte of a call goes: by the ABI, and by each -c.",
    OPTIONS_HEADER | OPTIONS_TARGET | OPTIONS_VARIANT | OPTIONS_SIDES,
    explain,
};
