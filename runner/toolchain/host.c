#include "runner/toolchain/host.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "corpus/store.h"
#include "runner/toolchain/spawn.h"

#define TEMPORARY_PREFIX "crosscall-"
/* Made once its folder is locked: a folder that has it and no lock was left by a killed run. */
#define LOCKED_MARK ".locked"

struct Host {
    unsigned jobs;
    Limits limits;
    Folder temporary;
    char **environment;
    int cancel_pipe[2];
    GAsyncQueue *free_jobs;
    int folder_count;
    int lock;
    gint64 deadline_us;
};

bool target_is_native(const Target *target)
{
    struct utsname system;

    return uname(&system) == 0 && g_pattern_match_simple(target->machine, system.machine);
}

static bool fail_as_environment(GError **error, const GError *cause)
{
    return FAIL(error, ERROR_ENVIRONMENT, "%s", cause->message);
}

/* Returns the descriptor that holds the lock, or -1. */
static int lock_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

    if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) == 0)
        return folder;
    close(folder);
    return -1;
}

static void remove_abandoned_folders(void)
{
    g_autoptr(Arena) arena = arena_new();

    for (const char *const *name = list_folder(arena, g_get_tmp_dir()); *name != NULL; name++) {
        const char *path = arena_printf(arena, "%s/%s", g_get_tmp_dir(), *name);
        GStatBuf mark = {0};
        int lock = -1;

        if (g_str_has_prefix(*name, TEMPORARY_PREFIX) &&
            g_lstat(arena_printf(arena, "%s/" LOCKED_MARK, path), &mark) == 0 &&
            mark.st_uid == geteuid() && (lock = lock_folder(path)) >= 0) {
            remove_tree(path);
            close(lock);
        }
    }
}

static char **children_environment(const char *temporary)
{
    char **environment = g_get_environ();

    /* What a killed compiler leaves behind is then ours to remove. */
    environment = g_environ_setenv(environment, "TMPDIR", temporary, TRUE);
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE);
    environment = g_environ_setenv(environment, "LLVM_DISABLE_SYMBOLIZATION", "1", TRUE);
    /* With any value, qemu prints its version and runs nothing. */
    environment = g_environ_unsetenv(environment, "QEMU_VERSION");
    /* gcc would add our temporary files to the rules of the make that runs us. */
    environment = g_environ_unsetenv(environment, "DEPENDENCIES_OUTPUT");
    return g_environ_unsetenv(environment, "SUNPRO_DEPENDENCIES");
}

Host *host_new(unsigned jobs, Limits limits, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *made = g_dir_make_tmp(TEMPORARY_PREFIX "XXXXXX", &cause);

    if (made == NULL) {
        fail_as_environment(error, cause);
        return NULL;
    }
    Host *host = g_new(Host, 1);

    *host = (Host){jobs,
                   limits,
                   {g_canonicalize_filename(made, NULL)},
                   NULL,
                   {-1, -1},
                   g_async_queue_new(),
                   0,
                   lock_folder(made),
                   G_MAXINT64};
    if (host->lock >= 0)
        close(openat(host->lock, LOCKED_MARK, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    remove_abandoned_folders();
    /* If it is inherited as ignored, children are reaped at once and their statuses lost. */
    signal(SIGCHLD, SIG_DFL);
    host->environment = children_environment(host->temporary.path);
    for (unsigned i = 0; i < jobs; i++)
        g_async_queue_push(host->free_jobs, host);
    if (pipe2(host->cancel_pipe, O_CLOEXEC | O_NONBLOCK) != 0) {
        (void)FAIL(error, ERROR_ENVIRONMENT, "cannot make a pipe: %s", g_strerror(errno));
        g_clear_pointer(&host, host_free);
    }
    return host;
}

void host_remove_files(Host *host)
{
    folder_remove(&host->temporary);
}

void host_free(Host *host)
{
    host_remove_files(host);
    g_strfreev(host->environment);
    g_async_queue_unref(host->free_jobs);
    close(host->lock);
    close(host->cancel_pipe[0]);
    close(host->cancel_pipe[1]);
    g_free(host);
}

unsigned host_jobs(const Host *host)
{
    return host->jobs;
}

double host_timeout_s(const Host *host)
{
    return host->limits.timeout_s;
}

void host_set_deadline(Host *host, gint64 monotonic_us)
{
    host->deadline_us = monotonic_us;
}

void host_cancel(const Host *host)
{
    /* Nothing reads the byte, so the pipe stays readable; a full one is readable already. */
    if (write(host->cancel_pipe[1], "", 1) < 0)
        return;
}

bool host_run(Host *host, Arena *arena, const char *const *argv, Child *child, GError **error)
{
    return host_run_within(host, arena, argv, 0, child, error);
}

bool host_run_within(Host *host, Arena *arena, const char *const *argv, double timeout_s,
                     Child *child, GError **error)
{
    Spawn spawn = {argv, host->environment, host->limits, host->cancel_pipe[0], host->deadline_us};

    if (timeout_s > 0)
        spawn.limits.timeout_s = MIN(spawn.limits.timeout_s, timeout_s);
    g_async_queue_pop(host->free_jobs);
    bool ran = spawn_and_wait(arena, &spawn, child, error);

    g_async_queue_push(host->free_jobs, host);
    if (ran && !child_succeeded(child) &&
        (strstr(child->err, "No space left on device") != NULL ||
         strstr(child->err, "Disk quota exceeded") != NULL))
        return FAIL(error, ERROR_ENVIRONMENT, "the disk that holds %s is full",
                    host->temporary.path);
    return ran;
}

bool host_run_tool(Host *host, Arena *arena, const char *const *argv, const char *job, Child *child,
                   GError **error)
{
    if (!host_run(host, arena, argv, child, error))
        return false;
    return child_succeeded(child) || FAIL(error, ERROR_ENVIRONMENT, "cannot %s: %s: %s\n%.2000s",
                                          job, argv[0], child_ending(arena, child), child->err);
}

bool child_succeeded(const Child *child)
{
    return child->end == CHILD_EXITED && child->code == 0;
}

const char *child_ending(Arena *arena, const Child *child)
{
    switch (child->end) {
    case CHILD_EXITED:
        return arena_printf(arena, "exit status %d", child->code);
    case CHILD_KILLED:
        return g_strsignal(child->code);
    case CHILD_TIMED_OUT:
        return "timed out";
    default:
        return "printed without end";
    }
}

const char *first_line_of(Arena *arena, const char *output)
{
    return arena_printf(arena, "%.*s", (int)strcspn(output, "\n"), output);
}

bool host_make_folder(Host *host, Folder *folder, GError **error)
{
    folder->path =
        g_strdup_printf("%s/%d", host->temporary.path, g_atomic_int_add(&host->folder_count, 1));
    return g_mkdir(folder->path, 0700) == 0 ||
           FAIL(error, ERROR_ENVIRONMENT, "cannot make %s: %s", folder->path, g_strerror(errno));
}

void folder_remove(Folder *folder)
{
    if (folder->path != NULL)
        remove_tree(folder->path);
    g_clear_pointer(&folder->path, g_free);
}

const char *folder_path(Arena *arena, const Folder *folder, const char *name)
{
    return arena_printf(arena, "%s/%s", folder->path, name);
}

const char *folder_write(Arena *arena, const Folder *folder, const char *name, const char *contents,
                         gssize size, GError **error)
{
    const char *path = folder_path(arena, folder, name);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(GError) cause = NULL;

    g_mkdir_with_parents(parent, 0700);
    g_remove(path); /* GLib before 2.78 does not truncate a file that it writes in place */
    if (g_file_set_contents_full(path, contents, size, G_FILE_SET_CONTENTS_NONE, 0600, &cause))
        return path;
    fail_as_environment(error, cause);
    return NULL;
}

const char *host_write_alone(Host *host, Arena *arena, Folder *folder, const char *name,
                             const char *contents, gssize size, GError **error)
{
    return host_make_folder(host, folder, error)
               ? folder_write(arena, folder, name, contents, size, error)
               : NULL;
}

typedef struct {
    Work *work;
    void *context;
    int count, next;
    GError *first_error;
} Loop;

static void *run_loop(void *data)
{
    Loop *loop = data;

    while (g_atomic_pointer_get(&loop->first_error) == NULL) {
        int index = g_atomic_int_add(&loop->next, 1);
        GError *error = NULL;

        if (index >= loop->count)
            break;
        if (!loop->work(loop->context, (unsigned)index, &error) &&
            !g_atomic_pointer_compare_and_exchange(&loop->first_error, NULL, error))
            g_error_free(error);
    }
    return NULL;
}

static bool run_on_threads(unsigned thread_count, unsigned count, Work *work, void *context,
                           GError **error)
{
    Loop loop = {work, context, (int)count, 0, NULL};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();

    for (unsigned i = 1; i < MIN(count, thread_count); i++)
        g_ptr_array_add(threads, g_thread_new("work", run_loop, &loop));
    run_loop(&loop);
    for (unsigned i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    if (loop.first_error == NULL)
        return true;
    g_propagate_error(error, loop.first_error);
    return false;
}

bool host_for_each(const Host *host, unsigned count, Work *work, void *context, GError **error)
{
    /* One more than there are jobs, to have the next child ready when one ends. */
    return run_on_threads(host->jobs + 1, count, work, context, error);
}

bool host_at_once(unsigned count, Work *work, void *context, GError **error)
{
    return run_on_threads(count, count, work, context, error);
}
