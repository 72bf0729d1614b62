#include "reports/folder.h"

#include <glib/gstdio.h>

#include "reports/html.h"
#include "reports/json.h"
#include "reports/junit.h"
#include "reports/markdown.h"
#include "reports/reproducer.h"

static const char *declaration_file(Arena *arena, const Finding *finding)
{
    return JOIN(arena, DECLARATION_STEM, finding_suite(finding)->suffix);
}

const NamedText *reproducer_files(Arena *arena, const Finding *finding,
                                  const Reproducer *reproducer)
{
    g_autofree char *script = reproducer_script(finding, reproducer);
    const Sources *sources = &reproducer->sources;
    const NamedText all[] = {
        {declaration_file(arena, finding), sources->header},
        {JOIN(arena, "caller", reproducer->caller.source_suffix), sources->caller},
        {JOIN(arena, "callee", reproducer->callee.source_suffix), sources->callee},
        {"main.c", sources->main},
        {"engine.s", sources->engine},
        {"repro.sh", arena_strdup(arena, script)},
    };
    NamedText *files = ARENA_NEW(arena, NamedText, G_N_ELEMENTS(all) + 1), *end = files;

    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].text != NULL)
            *end++ = all[i];
    return files;
}

bool save_finding(const Store *store, const Finding *finding, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *name = arena_printf(arena, FINDINGS_FOLDER "/%s", finding->id);
    const Reproducer *reproducer = finding->reproducer;

    if ((reproducer == NULL || reproducer->trial == TRIAL_NONE) &&
        g_file_test(store_path(arena, store, arena_printf(arena, "%s/repro.sh", name)),
                    G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *markdown = finding_markdown(finding), *json = finding_json(finding);
    g_autoptr(GArray) files = g_array_new(TRUE, FALSE, sizeof(NamedText));
    const NamedText header_alone[] = {{declaration_file(arena, finding), finding->declaration},
                                      {NULL, NULL}};

    for (const NamedText *file = reproducer ? reproducer_files(arena, finding, reproducer)
                                            : header_alone;
         file->name != NULL; file++)
        g_array_append_val(files, *file);
    g_array_append_vals(files, ((NamedText[]){{"report.md", markdown}, {FINDING_FILE, json}}), 2);
    return store_write_folder(store, name, (const NamedText *)(void *)files->data, error);
}

static const struct {
    const char *name;
    char *(*text)(const Run *run);
} REPORTS[] = {
    {REPORT_FILE, run_json},
    {"junit.xml", run_junit},
    {"summary.md", run_markdown},
    {"report.html", run_html},
};

bool save_reports(const Store *store, const Run *run, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(REPORTS); i++) {
        g_autofree char *text = REPORTS[i].text(run);

        if (!store_write(store, REPORTS[i].name, text, error))
            return false;
    }
    return true;
}

void remove_reports(const Store *store)
{
    g_autoptr(Arena) arena = arena_new();

    for (size_t i = 0; i < G_N_ELEMENTS(REPORTS); i++)
        g_unlink(store_path(arena, store, REPORTS[i].name));
}
