#include "corpus/store.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "signature/error.h"

/* Everything is written under such a name beside its place, and then renamed. */
#define PARTIAL ".partial-"

struct Store {
    char *path;
    int lock;
};

static bool fail_to_write(const char *path, GError **error)
{
    return FAIL(error, ERROR_ENVIRONMENT, "cannot write %s: %s", path, g_strerror(errno));
}

bool make_folder(const char *path, GError **error)
{
    return (g_mkdir_with_parents(path, 0777) == 0 && g_access(path, W_OK) == 0) ||
           FAIL(error, ERROR_ENVIRONMENT, "cannot write to the folder %s: %s", path,
                g_strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    g_remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *const *list_folder(Arena *arena, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(16, NULL, TRUE);

    for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
        g_ptr_array_add(names, (void *)arena_strdup(arena, name));
    g_ptr_array_sort(names, compare_texts);
    return ARENA_DUP(arena, const char *, names->pdata, names->len + 1);
}

const char *read_text(Arena *arena, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) cause = NULL;
    gsize size_bytes = 0;

    if (!g_file_get_contents(path, &text, &size_bytes, &cause))
        (void)FAIL(error, ERROR_INPUT, "%s", cause->message);
    else if (strlen(text) < size_bytes)
        (void)FAIL(error, ERROR_INPUT, "%s is damaged: it holds a NUL byte", path);
    else
        return arena_strdup(arena, text);
    return NULL;
}

bool is_binary(const char *path)
{
    g_autofree char *text = NULL;
    gsize size_bytes = 0;

    return g_file_get_contents(path, &text, &size_bytes, NULL) && strlen(text) < size_bytes;
}

static bool write_file(const char *path, const char *text, GFileSetContentsFlags flags,
                       GError **error)
{
    g_autoptr(GError) cause = NULL;
    int mode = g_str_has_suffix(path, ".sh") ? 0777 : 0666;

    return g_file_set_contents_full(path, text, -1, flags, mode, &cause) ||
           FAIL(error, ERROR_ENVIRONMENT, "%s", cause->message);
}

bool write_text(const char *path, const char *text, GError **error)
{
    return write_file(path, text,
                      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, error);
}

bool save_text(const char *path, const char *text, GError **error)
{
    /* A link is written through, and a device or a pipe such as /dev/stdout is not replaced. */
    g_autofree char *real = realpath(path, NULL);
    FILE *stream = NULL;

    if (!g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return write_file(real ? real : path, text,
                          G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, error);
    if ((stream = fopen(path, "we")) == NULL)
        return fail_to_write(path, error);
    bool is_written = fputs(text, stream) != EOF;

    return (fclose(stream) == 0 && is_written) || fail_to_write(path, error);
}

/* Some file systems cannot, and have no need to. */
static void sync_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static bool tidy(Arena *arena, const char *folder, GError **error)
{
    for (const char *const *name = list_folder(arena, folder); *name != NULL; name++)
        if (g_str_has_prefix(*name, PARTIAL))
            remove_tree(arena_printf(arena, "%s/%s", folder, *name));
    return make_folder(folder, error);
}

static bool take_lock(Store *store, const char *path, GError **error)
{
    store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (store->lock >= 0 && flock(store->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno != EWOULDBLOCK)
        return FAIL(error, ERROR_ENVIRONMENT, "cannot lock %s: %s", path, g_strerror(errno));
    return FAIL(error, ERROR_ENVIRONMENT,
                "another run is using the folder %s (give each run its own --out)", store->path);
}

Store *store_open(const char *path, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Store) store = g_memdup2(&(Store){g_strdup(path), -1}, sizeof(Store));

    if (!make_folder(path, error) || !take_lock(store, store_path(arena, store, ".lock"), error) ||
        !tidy(arena, path, error) ||
        !tidy(arena, store_path(arena, store, FINDINGS_FOLDER), error) ||
        !tidy(arena, store_path(arena, store, CORPUS_FOLDER), error))
        return NULL;
    sync_folder(path);
    return g_steal_pointer(&store);
}

void store_close(Store *store)
{
    if (store->lock >= 0)
        close(store->lock);
    g_free(store->path);
    g_free(store);
}

const char *store_path(Arena *arena, const Store *store, const char *name)
{
    return arena_printf(arena, "%s/%s", store->path, name);
}

static const char *partial_path(Arena *arena, const char *path)
{
    const char *name = strrchr(path, '/') + 1;

    return arena_printf(arena, "%.*s" PARTIAL "%s", (int)(name - path), path, name);
}

static bool move(const char *from, const char *to, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(to);

    if (g_rename(from, to) != 0)
        return fail_to_write(to, error);
    sync_folder(folder);
    return true;
}

const char *set_aside(Arena *arena, const char *path, GError **error)
{
    for (unsigned number = 1;; number++) {
        const char *kept = arena_printf(arena, "%s.damaged-%u", path, number);

        if (!g_file_test(kept, G_FILE_TEST_EXISTS))
            return move(path, kept, error) ? kept : NULL;
    }
}

bool store_write(const Store *store, const char *name, const char *text, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *path = store_path(arena, store, name), *partial = partial_path(arena, path);
    bool is_done =
        write_file(partial, text, G_FILE_SET_CONTENTS_DURABLE, error) && move(partial, path, error);

    g_remove(partial);
    return is_done;
}

static bool write_folder(Arena *arena, const char *partial, const char *path,
                         const NamedText *files, GError **error)
{
    if (!make_folder(partial, error))
        return false;
    for (const NamedText *file = files; file->name != NULL; file++)
        if (!write_file(arena_printf(arena, "%s/%s", partial, file->name), file->text,
                        G_FILE_SET_CONTENTS_DURABLE, error))
            return false;
    sync_folder(partial);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return move(partial, path, error);
    /* The user may have put files of their own there. */
    for (const NamedText *file = files; file->name != NULL; file++)
        if (!move(arena_printf(arena, "%s/%s", partial, file->name),
                  arena_printf(arena, "%s/%s", path, file->name), error))
            return false;
    return true;
}

bool store_write_folder(const Store *store, const char *name, const NamedText *files,
                        GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *path = store_path(arena, store, name), *partial = partial_path(arena, path);

    /* A link in place of a finding would lead the files out of the folder. */
    if (g_str_has_prefix(name, FINDINGS_FOLDER "/") && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        g_unlink(path);
    bool is_done = write_folder(arena, partial, path, files, error);

    remove_tree(partial);
    return is_done;
}
