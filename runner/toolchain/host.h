/* This machine: a temporary folder, and a bounded number of child processes. Thread-safe. */
#pragma once

#include "signature/arena.h"
#include "signature/error.h"
#include "targets/target.h"

#include <stdbool.h>
#include <stdint.h>

/* Whether it runs the target's programs without an emulator. */
bool target_is_native(const Target *target);

typedef struct Host Host;

/* On each child. */
typedef struct {
    double timeout_s;
    uint64_t memory_bytes; /* 0 for none */
} Limits;

Host *host_new(unsigned jobs, Limits limits, GError **error);
/* Removes the temporary folder, which host_free also does. */
void host_remove_files(Host *host);
void host_free(Host *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Host, host_free)

unsigned host_jobs(const Host *host);
double host_timeout_s(const Host *host);
/* Kills every child, and makes every later host_run fail. Safe in a signal handler. */
void host_cancel(const Host *host);

/* The same happens at this time, with ERROR_OUT_OF_TIME. Call it while no child runs. */
void host_set_deadline(Host *host, gint64 monotonic_us);

typedef enum { CHILD_EXITED, CHILD_KILLED, CHILD_TIMED_OUT, CHILD_FLOODED } ChildEnd;

typedef struct {
    ChildEnd end;
    int code; /* the exit status or the signal */
    const char *out, *err;
} Child;

/* Waits for a free job, and runs `argv` under limits on time, memory and output. Fails only if
 * it cannot be started, or was cancelled. */
bool host_run(Host *host, Arena *arena, const char *const *argv, Child *child, GError **error);
/* The same with this limit on time, if it is the lower one and not 0. */
bool host_run_within(Host *host, Arena *arena, const char *const *argv, double timeout_s,
                     Child *child, GError **error);
/* The same for a tool that must succeed; `job` completes "cannot ...". */
bool host_run_tool(Host *host, Arena *arena, const char *const *argv, const char *job, Child *child,
                   GError **error);

bool child_succeeded(const Child *child);
/* "exit status 1", "Segmentation fault", "timed out". */
const char *child_ending(Arena *arena, const Child *child);
const char *first_line_of(Arena *arena, const char *output);

/* A new folder inside the temporary one. */
typedef struct {
    char *path;
} Folder;

bool host_make_folder(Host *host, Folder *folder, GError **error);
void folder_remove(Folder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Folder, folder_remove)

const char *folder_path(Arena *arena, const Folder *folder, const char *name);
/* Makes any folders on the way, and returns the file's path, or NULL. `size` may be -1. */
const char *folder_write(Arena *arena, const Folder *folder, const char *name, const char *contents,
                         gssize size, GError **error);

/* Makes a folder with this one file. */
const char *host_write_alone(Host *host, Arena *arena, Folder *folder, const char *name,
                             const char *contents, gssize size, GError **error);

/* Calls `work` for each index below `count`, on several threads. Reports the first error. */
typedef bool Work(void *context, unsigned index, GError **error);
bool host_for_each(const Host *host, unsigned count, Work *work, void *context, GError **error);
/* The same with a thread for each, for work that runs until a deadline. */
bool host_at_once(unsigned count, Work *work, void *context, GError **error);
