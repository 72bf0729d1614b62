/* Which of the files that a header includes are parts of the same library. */
#include <stdlib.h>
#include <string.h>

#include "signature/reader.h"

typedef struct {
    Arena *arena;
    CXTranslationUnit unit;
    const char *const *system_folders; /* NULL-terminated */
    const char *folder;                /* whose files are all the library's */
    GHashTable *own;
} Inclusions;

/* Symbolic links are resolved where the file is on disk. */
static const char *path_of(Arena *arena, CXFile file)
{
    const char *name = take_string(arena, clang_getFileName(file));
    g_autofree char *path = realpath(name, NULL);

    if (path == NULL)
        path = g_canonicalize_filename(name, NULL);
    return arena_strdup(arena, path);
}

/* With its last slash, so that it is a prefix of just what it holds. */
static const char *folder_of(Arena *arena, const char *path)
{
    return arena_printf(arena, "%.*s", (int)(strrchr(path, '/') + 1 - path), path);
}

/* Whether the folder holds the headers of every installed library. */
static bool is_shared(const Inclusions *inclusions, const char *folder)
{
    for (const char *const *system = inclusions->system_folders; *system != NULL; system++)
        if (g_str_has_prefix(*system, folder))
            return true;
    return false;
}

static bool is_part(const Inclusions *inclusions, CXFile file, CXSourceLocation directive)
{
    const char *path = path_of(inclusions->arena, file);
    CXFile includer = NULL;
    unsigned offset = 0;

    if (g_str_has_prefix(path, inclusions->folder))
        return true;
    clang_getFileLocation(directive, &includer, NULL, NULL, &offset);
    if (!g_hash_table_contains(inclusions->own, includer))
        return false;
    const char *folder = folder_of(inclusions->arena, path);

    if (!is_shared(inclusions, folder))
        return !clang_isFileMultipleIncludeGuarded(inclusions->unit, file);
    /* Among strangers, a library names its own files in quotes. <assert.h> has no guard, and yet
     * is a part of nothing. */
    return g_str_equal(folder,
                       folder_of(inclusions->arena, path_of(inclusions->arena, includer))) &&
           clang_getFileContents(inclusions->unit, includer, NULL)[offset] == '"';
}

/* A file is visited after the one that includes it. */
static void note_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    Inclusions *inclusions = data;

    if (depth > 0 && is_part(inclusions, file, stack[0]))
        g_hash_table_add(inclusions->own, file);
}

GHashTable *read_own_files(CXTranslationUnit unit, const char *main_path, const char *triple)
{
    g_autoptr(Arena) arena = arena_new();
    CXFile main_file = clang_getFile(unit, main_path);
    const char *path = path_of(arena, main_file);
    const char *const system_folders[] = {"/usr/local/include/",
                                          arena_printf(arena, "/usr/include/%s/", triple),
                                          arena_printf(arena, CROSS_HEADERS, triple), NULL};
    Inclusions inclusions = {arena, unit, system_folders, folder_of(arena, path),
                             g_hash_table_new(NULL, NULL)};

    /* There, the folder of NAME.h is NAME/. */
    if (is_shared(&inclusions, inclusions.folder))
        inclusions.folder = arena_printf(
            arena, "%.*s/", (int)strlen(path) - (g_str_has_suffix(path, ".h") ? 2 : 0), path);
    g_hash_table_add(inclusions.own, main_file);
    clang_getInclusions(unit, note_inclusion, &inclusions);
    return inclusions.own;
}
