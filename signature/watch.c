#include "signature/watch.h"

#include <clang-c/Index.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

/* A large source gets the limits once more for each of these. */
enum { SHARE_BYTES = 8 << 20 };
enum { LOOKS_PER_S = 50, SPARE_STACK_BYTES = 256 << 10 };

struct Watch {
    const Source *source;
    uint64_t peak_bytes_before;
    GAsyncQueue *stop;
    GThread *thread;
    stack_t spare_stack, earlier_stack;
};

static ReadLimits read_limits;

void watch_set_limits(ReadLimits limits)
{
    read_limits = limits;
    /* A thread of its own would have no spare stack. */
    g_setenv("LIBCLANG_NOTHREADS", "1", TRUE);
}

static uint64_t peak_bytes(void)
{
    struct rusage usage = {0};

    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss * 1024;
}

static uint64_t size_bytes(const Source *source)
{
    GStatBuf status;

    if (source->text != NULL)
        return strlen(source->text);
    return g_stat(source->path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

/* The limit that was passed, or NULL once the watch is stopped. Time is counted in looks, so that
 * none passes while the program is suspended. */
static const char *await_excess(Arena *arena, const Watch *watch)
{
    uint64_t shares = 1 + size_bytes(watch->source) / SHARE_BYTES;
    uint64_t memory_bytes = read_limits.memory_bytes * shares;
    double time_s = read_limits.time_s * (double)shares;

    for (uint64_t looks = 0; (double)looks < time_s * LOOKS_PER_S; looks++) {
        if (g_async_queue_timeout_pop(watch->stop, G_USEC_PER_SEC / LOOKS_PER_S) != NULL)
            return NULL;
        if (memory_bytes > 0 && peak_bytes() - watch->peak_bytes_before > memory_bytes)
            return arena_printf(arena, "%" PRIu64 " GiB of memory", memory_bytes >> 30);
    }
    return arena_printf(arena, "%g s", time_s);
}

static void *keep_watch(void *data)
{
    const Watch *watch = data;
    g_autoptr(Arena) arena = arena_new();
    const char *limit = await_excess(arena, watch);

    if (limit != NULL)
        read_limits.give_up(arena_printf(
            arena,
            "cannot read %s%s: it takes more than the limit of %s (look for macros or #includes "
            "that expand without end, and for a device or pipe)",
            watch->source->path, watch->source->is_joint ? " with the files before it" : "",
            limit));
    return NULL;
}

/* libclang recovers from its crashes in a signal handler, which needs room if the stack is full. */
static void lend_spare_stack(Watch *watch)
{
    struct sigaction recovery;

    watch->spare_stack =
        (stack_t){.ss_sp = g_malloc(SPARE_STACK_BYTES), .ss_size = SPARE_STACK_BYTES};
    sigaltstack(&watch->spare_stack, &watch->earlier_stack);
    clang_toggleCrashRecovery(1);
    sigaction(SIGSEGV, NULL, &recovery);
    recovery.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &recovery, NULL);
}

Watch *watch_start(const Source *source)
{
    if (read_limits.give_up == NULL)
        return NULL;
    Watch *watch = g_new(Watch, 1);

    *watch = (Watch){source, peak_bytes(), g_async_queue_new()};
    lend_spare_stack(watch);
    watch->thread = g_thread_new("watch", keep_watch, watch);
    return watch;
}

void watch_stop(Watch *watch)
{
    g_async_queue_push(watch->stop, watch);
    g_thread_join(watch->thread);
    g_async_queue_unref(watch->stop);
    sigaltstack(&watch->earlier_stack, NULL);
    g_free(watch->spare_stack.ss_sp);
    g_free(watch);
}
