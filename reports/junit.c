/* A suite for each target, with a test for the run itself and one for each finding: failed if it
 * is new, skipped if it is known, and passed if it is fixed. */
#include "reports/junit.h"

#include "reports/text.h"

static const char *escaped(Arena *arena, const char *text)
{
    g_autofree char *allowed = printable(text);
    g_autofree char *markup = g_markup_escape_text(allowed, -1);

    return arena_strdup(arena, markup);
}

static void append_finding(GString *out, const Finding *finding)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) details = g_string_new(NULL);
    g_autofree char *title = finding_title(finding);

    g_string_append_printf(out, "    <testcase classname=\"crosscall.%s\" name=\"%s\">\n",
                           escaped(arena, finding->target), escaped(arena, finding->id));
    append_details(details, finding);
    if (finding->standing == STANDING_NEW)
        g_string_append_printf(out, "      <failure type=\"%s\" message=\"%s\">%s</failure>\n",
                               KIND_NAMES[finding->kind], escaped(arena, title),
                               escaped(arena, details->str));
    else if (finding->not_replayed != NULL)
        g_string_append_printf(out, "      <skipped message=\"known: %s; not replayed: %s\"/>\n",
                               escaped(arena, title), escaped(arena, finding->not_replayed));
    else if (finding->standing == STANDING_KNOWN)
        g_string_append_printf(out, "      <skipped message=\"known: %s\"/>\n",
                               escaped(arena, title));
    else
        g_string_append_printf(out, "      <system-out>fixed: %s</system-out>\n",
                               escaped(arena, title));
    g_string_append(out, "    </testcase>\n");
}

static void append_target(GString *out, const Run *run, const TargetRun *target,
                          const GPtrArray *findings)
{
    g_autoptr(Arena) arena = arena_new();
    const char *name = escaped(arena, target->target);
    g_autofree char *counts = target_counts(target);

    g_string_append_printf(out,
                           "  <testsuite name=\"crosscall.%s\" tests=\"%u\" failures=\"%u\" "
                           "errors=\"%d\" skipped=\"%u\" time=\"%.2f\">\n"
                           "    <testcase classname=\"crosscall.%s\" name=\"run\">\n",
                           name, target->findings->len + 1, target_run_count(target, STANDING_NEW),
                           run->error != NULL, target_run_count(target, STANDING_KNOWN),
                           run->elapsed_s, name);
    if (run->error != NULL)
        g_string_append_printf(out, "      <error message=\"%s\"/>\n", escaped(arena, run->error));
    g_string_append_printf(out, "      <system-out>%s</system-out>\n    </testcase>\n", counts);
    for (unsigned i = 0; i < findings->len; i++)
        if (g_str_equal(((const Finding *)findings->pdata[i])->target, target->target))
            append_finding(out, findings->pdata[i]);
    g_string_append(out, "  </testsuite>\n");
}

char *run_junit(const Run *run)
{
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_autoptr(GPtrArray) findings = run_findings(run);
    g_autoptr(Run) stand_in = run_new();
    /* A run that stopped before it had a target still needs a test for its error. */
    const GPtrArray *targets = (run->targets->len > 0 ? run : stand_in)->targets;

    run_add_target(stand_in, "none");
    g_string_append_printf(out,
                           "<testsuites name=\"crosscall\" tests=\"%u\" failures=\"%u\" "
                           "errors=\"%u\" time=\"%.2f\">\n",
                           findings->len + targets->len, run_count(run, STANDING_NEW),
                           run->error ? targets->len : 0, run->elapsed_s);
    for (unsigned i = 0; i < targets->len; i++)
        append_target(out, run, targets->pdata[i], findings);
    return g_string_free(g_string_append(out, "</testsuites>\n"), FALSE);
}
