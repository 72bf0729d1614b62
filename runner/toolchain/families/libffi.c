/* `libffi [FLAG...] [ARCHIVE]`: the compiler that links compiles its C, with those flags. It serves
 * each target whose programs its archive links into. */
#include <string.h>

#include "runner/toolchain/side.h"

static const char USER[] =
    "#include <ffi.h>\n"
    "int main(void) { return ffi_get_struct_offsets(FFI_DEFAULT_ABI, 0, 0); }\n";

/* Leaves `side->runtime` NULL unless the user names an archive. */
static bool read_words(Arena *arena, Side *side, GError **error)
{
    const char *const *given = side->words + 1;

    side->words = side->link;
    for (; *given != NULL; given++) {
        if (g_regex_match_simple("^-l|\\.so(\\.\\d+)*$", *given, 0, 0))
            return FAIL(error, ERROR_INPUT,
                        "'%s': give the path of a static library, such as DIR/libffi.a, not %s",
                        side->name, *given);
        if (!g_str_has_suffix(*given, ".a")) {
            side_add_words(arena, side, ARGV(*given));
            continue;
        }
        g_autofree char *path = g_canonicalize_filename(*given, NULL);

        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return FAIL(error, ERROR_INPUT, "'%s': %s does not exist", side->name, *given);
        side->runtime = arena_strdup(arena, path);
    }
    return true;
}

/* Only a comment in ffi.h has it, in all but the latest releases. */
static bool read_version(Host *host, Arena *arena, Side *side, const char *source, GError **error)
{
    const char *text = side_ask(host, arena, side, ARGV("-E", "-C", source), error);
    g_autoptr(GRegex) pattern = g_regex_new("libffi \\d[-\\w.]*", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (text != NULL && g_regex_match(pattern, text, 0, &match)) {
        g_autofree char *version = g_match_info_fetch(match, 0);

        side->version = arena_strdup(arena, version);
    }
    return text != NULL;
}

static bool try_archive(Host *host, Arena *arena, Side *side, GError **error)
{
    g_auto(Folder) folder = {NULL};
    const char *source = host_write_alone(host, arena, &folder, "user.c", USER, -1, error);
    Child child = {0};

    if (source == NULL ||
        !side_run(host, arena, side,
                  ARGV(source, side->runtime, "-o", folder_path(arena, &folder, "user")), &child,
                  error))
        return false;
    if (child_succeeded(&child))
        return read_version(host, arena, side, source, error);
    g_autoptr(GString) log = g_string_new(child.err);

    g_string_replace(log, JOIN(arena, folder.path, "/"), "", 0);
    side->lack = arena_valid_text(
        arena, arena_printf(arena, "%s cannot build a program with ffi.h and %s: %s", side->link[0],
                            side->runtime, first_line_of(arena, log->str)));
    return true;
}

static bool aim_libffi(Host *host, Arena *arena, const Target *target, Side *side, bool *serves,
                       GError **error)
{
    g_autoptr(GError) missing = NULL;

    (void)target;
    if (!read_words(arena, side, error))
        return false;
    side->is_multi_target = side->runtime == NULL;
    if (!require_program(side->link[0], &missing))
        side->lack = arena_strdup(arena, missing->message);
    else if (side->runtime == NULL && !side_find_archive(host, arena, side, "libffi.a", error))
        return false;
    else if (side->runtime == NULL)
        side->lack = arena_printf(arena,
                                  "%s finds no libffi.a (install that target's libffi-dev, or give "
                                  "-c 'libffi -I DIR PATH/libffi.a')",
                                  side->link[0]);
    if (side->lack == NULL && !try_archive(host, arena, side, error))
        return false;
    *serves = side->lack == NULL;
    return true;
}

const Family LIBFFI_FAMILY = {
    .name = "libffi",
    .language = LANGUAGE_LIBFFI,
    .program = "libffi",
    .package = "libffi-dev",
    .is_built_in = true,
    .aim = aim_libffi,
    .to_object = CC_TO_OBJECT,
};
