#include "reports/folder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "reports/markdown.h"
#include "reports/reproducer.h"
#include "signature/error.h"

const NamedText *reproducer_files(Arena *arena, const Finding *finding,
                                  const Reproducer *reproducer)
{
    g_autofree char *script = reproducer_script(finding, reproducer);
    const Sources *sources = &reproducer->sources;
    NamedText files[] = {
        {"signature.h", sources->header},
        {"caller.c", sources->caller},
        {"callee.c", sources->callee},
        {"repro.sh", arena_strdup(arena, script)},
        {sources->engine ? "engine.s" : NULL, sources->engine},
        {NULL, NULL},
    };

    return arena_memdup(arena, files, sizeof files);
}

bool prepare_output(const char *folder, GError **error)
{
    return (g_mkdir_with_parents(folder, 0777) == 0 && g_access(folder, W_OK) == 0) ||
           FAIL(error, ERROR_ENVIRONMENT, "cannot write to the folder %s: %s", folder,
                g_strerror(errno));
}

bool save_text(const char *path, const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    int mode = g_str_has_suffix(path, ".sh") ? 0777 : 0666;
    /* A device or a pipe, such as /dev/stdout, is written to and not replaced. */
    bool is_special =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    GFileSetContentsFlags flags = is_special ? G_FILE_SET_CONTENTS_NONE
                                             : G_FILE_SET_CONTENTS_CONSISTENT |
                                                   G_FILE_SET_CONTENTS_DURABLE |
                                                   G_FILE_SET_CONTENTS_ONLY_EXISTING;

    return g_file_set_contents_full(path, text, -1, flags, mode, &cause) ||
           FAIL(error, ERROR_ENVIRONMENT, "%s", cause->message);
}

bool save_finding(const char *folder, const Finding *finding, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *own = g_build_filename(folder, "findings", finding->id, NULL),
                    *markdown = finding_markdown(finding);
    const NamedText header_alone[] = {{"signature.h", finding->declaration}, {NULL, NULL}};
    const NamedText *file =
        finding->reproducer ? reproducer_files(arena, finding, finding->reproducer) : header_alone;

    if (!prepare_output(own, error))
        return false;
    for (; file->name != NULL; file++)
        if (!save_text(arena_printf(arena, "%s/%s", own, file->name), file->text, error))
            return false;
    return save_text(arena_printf(arena, "%s/report.md", own), markdown, error);
}
