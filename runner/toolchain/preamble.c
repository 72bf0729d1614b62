#include "runner/toolchain/preamble.h"

#include <string.h>

/* The source lies in another folder than ours. What is no file here is a standard header. */
static void emit_include(GString *out, const char *path)
{
    g_autofree char *folder = g_get_current_dir();
    bool is_here = !g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_EXISTS);

    g_string_append_printf(out, "#include \"%s%s%s\"\n", is_here ? folder : "", is_here ? "/" : "",
                           path);
}

Words *preamble_files(const Outline *outline)
{
    Words *files = words_new(ARGV(NULL));

    for (const char *const *flag = outline->flags; *flag != NULL; flag++)
        if (g_str_has_prefix(*flag, "-include"))
            WORDS_ADD(files, *flag + strlen("-include"));
    return WORDS_ADD(files, outline->path);
}

bool is_rejected(const Rejection *rejections, const char *path)
{
    for (const Rejection *file = rejections; file != NULL; file = file->next) {
        /* libclang has its own way to spell a path. */
        g_autofree char *one = g_canonicalize_filename(path, NULL),
                        *other = g_canonicalize_filename(file->path, NULL);

        if (g_str_equal(one, other))
            return true;
    }
    return false;
}

/* -D goes into the source, so that it also reaches a command that is run as written, and yields to
 * the side's own. */
const char *preamble_of(Arena *arena, const Outline *outline, const Rejection *rejections,
                        unsigned count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Words) files = preamble_files(outline);

    for (const char *const *flag = outline->flags; *flag != NULL; flag++) {
        if (!g_str_has_prefix(*flag, "-D"))
            continue;
        const char *macro = *flag + strlen("-D"), *value = strchr(macro, '=');

        g_string_append_printf(text, "#ifndef %.*s\n#define %.*s %s\n#endif\n",
                               (int)strcspn(macro, "=("), macro, (int)strcspn(macro, "="), macro,
                               value ? value + 1 : "1");
    }
    for (unsigned i = 0; i < MIN(count, files->len); i++)
        if (!is_rejected(rejections, files->pdata[i]))
            emit_include(text, files->pdata[i]);
    return arena_strdup(arena, text->str);
}
