#include "reports/markdown.h"

#include <inttypes.h>
#include <string.h>

#include "reports/reproducer.h"
#include "reports/text.h"

/* GitHub shows a job summary of at most 1 MiB. */
enum { MAX_FULL_FINDINGS = 20, MAX_FULL_BYTES = 256 * 1024, MAX_LISTED_FINDINGS = 200 };

static bool is_markup(const char *text, const char *at)
{
    if (*at == '_') /* inside a word, as in x86_64, it is not emphasis */
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (*at == '.') /* this and "://" start a link */
        return at - text >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0;
    return g_str_has_prefix(at, "://") || strchr("\\`*[]<>&#|~@$", *at) != NULL;
}

/* Names and messages come from users and compilers, and must stay text, on one line. */
static void append_escaped(GString *out, const char *text)
{
    for (const char *at = text; *at != '\0'; at++) {
        if (is_markup(text, at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at == '\n' ? ' ' : *at);
    }
}

static char *finish(GString *out)
{
    char *text = printable(out->str);

    g_string_free(out, TRUE);
    return text;
}

static void append_block(GString *out, const char *language, const char *text)
{
    g_autoptr(GString) fence = g_string_new("```");

    while (strstr(text, fence->str) != NULL)
        g_string_append_c(fence, '`');
    if (*text != '\0')
        g_string_append_printf(out, "\n%s%s\n%s%s\n", fence->str, language, text, fence->str);
}

static void append_paragraph(GString *out, const char *prefix, const char *text)
{
    if (*text != '\0') {
        append_escaped(g_string_append(g_string_append_c(out, '\n'), prefix), text);
        g_string_append_c(out, '\n');
    }
}

static void append_assembly(GString *out, const char *role, const Build *build)
{
    g_autofree char *heading = g_strdup_printf("The %s, from %s", role, build->side);

    if (build->assembly != NULL) {
        append_paragraph(out, "### ", heading);
        append_block(out, "asm", build->assembly);
    }
}

static void append_reproducer(GString *out, const Finding *finding)
{
    const Reproducer *reproducer = finding->reproducer;
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_append(out, "\n## To reproduce\n\nRun `repro.sh`, or these commands in its folder:\n");
    append_reproducer_commands(text, finding);
    append_block(out, "sh", text->str);
    if (reproducer->trial == TRIAL_NONE)
        g_string_append(out, "\ncrosscall has not run these files.\n");
    if (reproducer->trial == TRIAL_DID_NOT_SHOW)
        g_string_append(out,
                        "\nThe failure showed in a larger test program, but not in these files.\n");
    g_string_printf(text, "target: %s (%s)\n", finding->target, finding->variant);
    if (reproducer->caller.version != NULL)
        g_string_append_printf(text, "%s: %s\n", reproducer->caller.side,
                               reproducer->caller.version);
    if (reproducer->callee.version != NULL &&
        !g_str_equal(reproducer->caller.side, reproducer->callee.side))
        g_string_append_printf(text, "%s: %s\n", reproducer->callee.side,
                               reproducer->callee.version);
    g_string_append(out, "\n## Versions\n");
    append_block(out, "", text->str);
    if (reproducer->caller.assembly != NULL || reproducer->callee.assembly != NULL)
        g_string_append(out, "\n## Assembly\n");
    append_assembly(out, "caller", &reproducer->caller);
    append_assembly(out, "callee", &reproducer->callee);
}

static void append_essentials(GString *out, const Finding *finding, const char *label)
{
    g_autofree char *title = finding_title(finding), *verdict = finding_verdict(finding);
    g_autoptr(GString) text = g_string_new(NULL);

    append_escaped(out, label);
    append_escaped(g_string_append(out, ": "), title);
    append_block(g_string_append_c(out, '\n'), finding_suite(finding)->fence, finding->declaration);
    append_table(text, &finding->table, "");
    append_block(out, "", text->str);
    char *blame = strstr(verdict, "\nAt fault: ");

    if (blame != NULL)
        *blame++ = '\0';
    append_paragraph(out, "", verdict);
    append_paragraph(out, "", blame ? blame : "");
}

char *finding_markdown(const Finding *finding)
{
    GString *out = g_string_new("# ");
    g_autoptr(GString) text = g_string_new(NULL);

    append_essentials(out, finding, finding->target);
    if (!finding->is_reduced)
        g_string_append(out, "\nThis case has not been reduced.\n");
    g_string_append(out, kind_is_compilers(finding->kind)
                             ? "\n## Messages\n"
                             : "\n## Failing pairs (caller to callee)\n");
    append_pairs(text, finding, "");
    append_block(out, "", text->str);
    append_locations(g_string_truncate(text, 0), finding);
    if (text->len > 0)
        append_block(g_string_append(out, "\n## Declared at\n"), "", text->str);
    if (finding->nearest_passing != NULL)
        append_block(g_string_append(out, "\n## The nearest signature that passes\n"),
                     finding_suite(finding)->fence, finding->nearest_passing);
    if (finding->reproducer != NULL)
        append_reproducer(out, finding);
    g_string_append_printf(out, "\nFound by crosscall as `%s`.\n", finding->id);
    return finish(out);
}

static void append_listed(GString *out, const Finding *finding)
{
    g_autofree char *title = finding_title(finding);

    g_string_append_printf(out, "- `%s`: ", finding->id);
    append_escaped(out, title);
    if (finding->not_replayed != NULL)
        append_escaped(g_string_append(out, "; not replayed: "), finding->not_replayed);
    g_string_append_c(out, '\n');
}

static void append_in_full(GString *out, const Finding *finding)
{
    g_autoptr(GString) text = g_string_new(NULL);

    append_essentials(g_string_append(out, "\n### "), finding, finding->id);
    append_sightings(text, finding);
    append_block(out, "", text->str);
}

static void append_findings(GString *out, const Run *run, Standing standing, const char *heading)
{
    g_autoptr(GPtrArray) findings = run_findings(run);
    unsigned count = 0, in_full = standing == STANDING_NEW ? MAX_FULL_FINDINGS : 0;

    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];

        if (finding->standing != standing || (standing == STANDING_KNOWN && !finding->not_replayed))
            continue;
        if (count++ == 0)
            append_paragraph(out, "## ", heading);
        if (count <= in_full && out->len > MAX_FULL_BYTES)
            in_full = count - 1;
        if (count == in_full + 1 && in_full > 0)
            append_paragraph(out, "### ", "Further findings");
        if (count <= in_full)
            append_in_full(out, finding);
        else if (count <= MAX_LISTED_FINDINGS)
            append_listed(g_string_append(out, count == in_full + 1 ? "\n" : ""), finding);
    }
    if (count > MAX_LISTED_FINDINGS)
        g_string_append_printf(out, "- and %u more, in report.html\n", count - MAX_LISTED_FINDINGS);
}

static void append_unexercised(GString *out, const TargetRun *target)
{
    if (target_run_exercised_rules(target) == target->rules->len)
        return;
    append_paragraph(out, "## Rules not exercised on ", target->target);
    for (unsigned i = 0; i < target->rules->len; i++) {
        const RuleCount *rule = &g_array_index(target->rules, RuleCount, i);

        if (rule->signatures == 0)
            append_escaped(g_string_append(out, "\n- "), rule->rule);
    }
    g_string_append_c(out, '\n');
}

static void append_sides(GString *out, const TargetRun *target)
{
    append_escaped(g_string_append(out, "- "), target->target);
    for (unsigned i = 0; i < target->sides->len; i++) {
        const SideFacts *side = &g_array_index(target->sides, SideFacts, i);

        append_escaped(g_string_append(out, i == 0 ? ": " : ", "), side->name);
        if (side->version != NULL) {
            append_escaped(g_string_append(out, " ("), side->version);
            g_string_append_c(out, ')');
        }
    }
    g_string_append_c(out, '\n');
    for (const Check *check = target_checks(target); check != NULL && check->name != NULL;
         check++) {
        append_escaped(
            g_string_append(out, check->obstacle ? "  - **not checked** by " : "  - checked by "),
            check->name);
        if (check->obstacle != NULL)
            append_escaped(g_string_append(out, ": "), check->obstacle);
        g_string_append_c(out, '\n');
    }
}

/* What it takes to run it again. */
static void append_setting(GString *out, const Run *run)
{
    g_string_append_printf(out, "\nTook %.1f s", run->elapsed_s);
    if (run->has_seed)
        g_string_append_printf(out, " with `--seed %" PRIu64 "`", run->seed);
    if (run->against != NULL)
        append_escaped(g_string_append(out, ", against "), run->against);
    g_string_append(out, ". The sides:\n\n");
    for (unsigned i = 0; i < run->targets->len; i++)
        append_sides(out, run->targets->pdata[i]);
}

char *run_markdown(const Run *run)
{
    GString *out = g_string_new(NULL);
    unsigned count = run_count(run, STANDING_NEW);

    g_string_printf(out, "# crosscall: %u new finding%s\n", count, count == 1 ? "" : "s");
    if (run->error != NULL)
        append_paragraph(out, "**The run is not whole:** ", run->error);
    g_string_append(out, "\n| Target | Signatures | New | Known | Fixed | Rules exercised |\n"
                         "| --- | ---: | ---: | ---: | ---: | ---: |\n");
    for (unsigned i = 0; i < run->targets->len; i++) {
        const TargetRun *target = run->targets->pdata[i];

        append_escaped(g_string_append(out, "| "), target->target);
        g_string_append_printf(out, " | %" PRIu64 " | %u | %u | %u | %u of %u |\n",
                               target->signatures, target_run_count(target, STANDING_NEW),
                               target_run_count(target, STANDING_KNOWN),
                               target_run_count(target, STANDING_FIXED),
                               target_run_exercised_rules(target), target->rules->len);
    }
    append_setting(out, run);
    append_findings(out, run, STANDING_NEW, "New");
    append_findings(out, run, STANDING_FIXED, "Fixed");
    append_findings(out, run, STANDING_KNOWN, "Known, but not replayed");
    for (unsigned i = 0; i < run->targets->len; i++)
        append_unexercised(out, run->targets->pdata[i]);
    return finish(out);
}
