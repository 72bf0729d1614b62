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

static void add_own_files(GHashTable *own, CXTranslationUnit unit, const char *named,
                          const char *triple)
{
    g_autoptr(Arena) arena = arena_new();
    CXFile file = clang_getFile(unit, named);

    /* One that an earlier file owns has had its parts found. */
    if (file == NULL || !g_hash_table_add(own, file))
        return;
    const char *path = path_of(arena, file);
    const char *const system_folders[] = {"/usr/local/include/",
                                          arena_printf(arena, "/usr/include/%s/", triple),
                                          arena_printf(arena, CROSS_HEADERS, triple), NULL};
    Inclusions inclusions = {arena, unit, system_folders, folder_of(arena, path), own};

    /* There, the folder of NAME.h is NAME/. */
    if (is_shared(&inclusions, inclusions.folder))
        inclusions.folder = arena_printf(
            arena, "%.*s/", (int)strlen(path) - (g_str_has_suffix(path, ".h") ? 2 : 0), path);
    clang_getInclusions(unit, note_inclusion, &inclusions);
}

/* A file has a handle for each name by which it was looked up, such as "a.h" and "./a.h". */
static gboolean are_same_file(const void *a, const void *b)
{
    return clang_File_isEqual((CXFile)a, (CXFile)b);
}

static unsigned hash_file(const void *file)
{
    CXFileUniqueID id = {{0}};

    clang_getFileUniqueID((CXFile)file, &id);
    return (unsigned)(id.data[0] ^ id.data[1]);
}

GHashTable *read_own_files(CXTranslationUnit unit, const Source *source)
{
    GHashTable *own = g_hash_table_new(hash_file, are_same_file);

    add_own_files(own, unit, source->path, source->triple);
    for (const char *const *path = source->named; source->is_joint && *path != NULL; path++)
        add_own_files(own, unit, *path, source->triple);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GList) files = source->covered ? g_hash_table_get_keys(own) : NULL;

    for (const GList *file = files; file != NULL; file = file->next)
        g_hash_table_add(source->covered, g_strdup(path_of(arena, file->data)));
    return own;
}

/* Whether the preprocessor skipped up to the file's last directive. */
static bool ends_skipped(CXTranslationUnit unit, CXFile file)
{
    CXSourceRangeList *skipped = clang_getSkippedRanges(unit, file);
    size_t size = 0;
    const char *text = clang_getFileContents(unit, file, &size);
    unsigned end = 0;

    if (skipped->count > 0)
        clang_getFileLocation(clang_getRangeEnd(skipped->ranges[skipped->count - 1]), NULL, NULL,
                              NULL, &end);
    clang_disposeSourceRangeList(skipped);
    return end > 0 && g_strstr_len(text + end, (gssize)(size - end), "\n#") == NULL;
}

bool read_hides_file(CXTranslationUnit unit, const char *const *paths)
{
    for (; *paths != NULL; paths++) {
        CXFile file = clang_getFile(unit, *paths);

        /* A guard is recognised only where it let the file in. */
        if (file == NULL ||
            (!clang_isFileMultipleIncludeGuarded(unit, file) && ends_skipped(unit, file)))
            return true;
    }
    return false;
}
