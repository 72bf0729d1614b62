#include "reports/markdown.h"

#include <string.h>

#include "reports/reproducer.h"
#include "reports/text.h"

/* Names and messages come from users and compilers, and must stay text. */
static void append_escaped(GString *out, const char *text)
{
    for (; *text != '\0'; text++) {
        if (strchr("\\`*_[]<>&#|~@$", *text) != NULL)
            g_string_append_c(out, '\\');
        g_string_append(out, *text == '\n' ? "\n\n" : (char[]){*text, '\0'});
    }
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
    if (!reproducer->is_verified)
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

char *finding_markdown(const Finding *finding)
{
    GString *out = g_string_new("# ");
    g_autofree char *title = finding_title(finding), *verdict = finding_verdict(finding);
    g_autoptr(GString) text = g_string_new(NULL);

    append_escaped(out, finding->target);
    append_escaped(g_string_append(out, ": "), title);
    append_block(g_string_append_c(out, '\n'), "c", finding->declaration);
    append_table(text, &finding->table, "");
    append_block(out, "", text->str);
    append_paragraph(out, "", verdict);
    if (!finding->is_reduced)
        g_string_append(out, "\nThis case has not been reduced.\n");
    g_string_append(out, kind_is_compilers(finding->kind)
                             ? "\n## Messages\n"
                             : "\n## Failing pairs (caller to callee)\n");
    append_pairs(g_string_truncate(text, 0), finding, "");
    append_block(out, "", text->str);
    if (finding->nearest_passing != NULL)
        append_block(g_string_append(out, "\n## The nearest signature that passes\n"), "c",
                     finding->nearest_passing);
    if (finding->reproducer != NULL)
        append_reproducer(out, finding);
    g_string_append_printf(out, "\nFound by crosscall as `%s`.\n", finding->id);
    return g_string_free(out, FALSE);
}
