#include "runner/toolchain/runtime.h"

#include <stdio.h>
#include <string.h>

/* The archive, if the wish is for this side. A side's name may have an equals sign of its own. */
static const char *archive_for(const char *wish, const char *name)
{
    size_t length = strlen(name);

    return g_str_has_prefix(wish, name) && wish[length] == '=' ? wish + length + 1 : NULL;
}

static bool is_archive(const char *path)
{
    char magic[sizeof "!<arch>"] = "";
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;

    if (file == NULL)
        return false;
    bool is_read = fgets(magic, sizeof magic, file) != NULL;

    fclose(file);
    return is_read && (g_str_equal(magic, "!<arch>") || g_str_equal(magic, "!<thin>"));
}

static bool check_wish(Arena *arena, const char *wish, const char *const *compilers, GError **error)
{
    for (; compilers != NULL && *compilers != NULL; compilers++) {
        SideSpec spec = {NULL, NULL};

        if (!side_parse(arena, *compilers, &spec, error))
            return false;
        const char *archive = archive_for(wish, spec.name);

        if (archive != NULL)
            return is_archive(archive) ||
                   FAIL(error, ERROR_INPUT, "--runtime: '%s' is not a static library", archive);
    }
    return FAIL(error, ERROR_INPUT,
                "--runtime takes NAME=ARCHIVE for a side that -c NAME=COMMAND gives, not '%s'",
                wish);
}

bool runtimes_check(Arena *arena, const char *const *wishes, const char *const *compilers,
                    GError **error)
{
    for (; wishes != NULL && *wishes != NULL; wishes++)
        if (!check_wish(arena, *wishes, compilers, error))
            return false;
    return true;
}

/* All of it is linked, since a linker says nothing of members that it has no use for. */
static bool try_archive(Host *host, Arena *arena, const Side *side, const char *archive,
                        Child *child, GError **error)
{
    g_autoptr(Words) command = words_new(side->link);
    g_auto(Folder) folder = {NULL};

    if (!host_make_folder(host, &folder, error))
        return false;
    WORDS_ADD(command, "-r", "-nostdlib", "-Wl,--allow-multiple-definition,--whole-archive",
              archive, "-Wl,--no-whole-archive", "-o", folder_path(arena, &folder, "whole.o"));
    return host_run(host, arena, words_argv(command), child, error);
}

bool runtime_choose(Host *host, Arena *arena, const char *const *wishes, Side *side, GError **error)
{
    const char *chosen = NULL, *lack = NULL;

    /* A target with no linker is refused later, with better advice. */
    if (wishes == NULL || side->name == NULL || !require_program(side->link[0], NULL))
        return true;
    for (; *wishes != NULL; wishes++) {
        const char *archive = archive_for(*wishes, side->name);
        g_autofree char *path = archive ? g_canonicalize_filename(archive, NULL) : NULL;
        Child child = {0};

        if (path == NULL)
            continue;
        if (!try_archive(host, arena, side, path, &child, error))
            return false;
        if (child_succeeded(&child))
            chosen = arena_strdup(arena, path);
        else
            lack = arena_printf(arena, "%s cannot link its runtime library %s: %s", side->link[0],
                                archive, first_line_of(arena, child.err));
    }
    if (chosen != NULL) {
        side->runtime = chosen;
        side->version =
            JOIN(arena, side->version, " with ", arena_valid_text(arena, strrchr(chosen, '/') + 1));
    } else if (lack != NULL) {
        side->lack = arena_valid_text(arena, lack);
        side->name = NULL;
    }
    return true;
}
