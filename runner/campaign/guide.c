#include "runner/campaign/guide.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runner/toolchain/words.h"
#include "signature/error.h"

struct Guide {
    const Suite *suite;
    const Target *target;
    Briefing briefing;
    const GPtrArray *seeds;
    GPid pid;
    int socket; /* -1 while none runs */
    uint64_t drawn, drawn_at_start;
};

char *guide_find(GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    g_autofree char *path = g_build_filename(folder, "crosscall-guide", NULL);

    if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&path);
    (void)FAIL(error, ERROR_ENVIRONMENT, "%s is missing (--guide none runs without it)", path);
    return NULL;
}

Guide *guide_new(const Suite *suite, const Target *target, Briefing briefing,
                 const GPtrArray *seeds)
{
    Guide guide = {suite, target, briefing, seeds, .socket = -1};

    g_strlcpy(guide.briefing.suite, suite->name, sizeof briefing.suite);
    g_strlcpy(guide.briefing.target, target->name, sizeof briefing.target);
    guide.briefing.facts = *target;
    return g_memdup2(&guide, sizeof guide);
}

/* It ends when its input does. Returns its wait status. */
static int stop(Guide *guide)
{
    int status = 0;

    close(guide->socket);
    guide->socket = -1;
    waitpid(guide->pid, &status, 0);
    return status;
}

void guide_free(Guide *guide)
{
    if (guide->socket >= 0)
        stop(guide);
    g_free(guide);
}

/* If the guide is gone, the next read shows it. */
static void tell(const Guide *guide, const void *packet, size_t size)
{
    send(guide->socket, packet, size, MSG_NOSIGNAL);
}

static void brief(Guide *guide)
{
    guide->briefing.seed_count = guide->seeds->len;
    tell(guide, &guide->briefing, sizeof guide->briefing);
    for (unsigned i = 0; i < guide->seeds->len; i++) {
        Code code = {0};

        /* One that is too large goes as a byte that is no case. */
        if (!guide->suite->encode(guide->seeds->pdata[i], &code))
            code = (Code){.size = 1};
        tell(guide, code.bytes, code.size);
    }
}

static bool start(Guide *guide, GError **error)
{
    Random random = random_stream(guide->briefing.seed, guide->briefing.stream);
    g_autofree char *program = guide_find(error);
    /* To libFuzzer a seed of 0 means the clock. */
    g_autofree char *seed = g_strdup_printf("-seed=%u", random_between(&random, 1, INT32_MAX));
    g_autofree char *length = g_strdup_printf("-max_len=%d", MAX_CODE_BYTES);
    /* It waits for orders inside a test, writes no file, and leaves signals alone. */
    const char *const *argv = ARGV(
        program, seed, length, "-timeout=0", "-rss_limit_mb=0", "-detect_leaks=0", "-verbosity=0",
        "-entropic=0", "-handle_int=0", "-handle_term=0", "-exact_artifact_path=/dev/null");
    g_autoptr(GError) cause = NULL;
    int ends[2] = {-1, -1};

    if (program == NULL)
        return false;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, ERROR_ENVIRONMENT, "cannot make a socket: %s", g_strerror(errno));
    bool has_started = g_spawn_async_with_fds(
        NULL, (char **)argv, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
        NULL, &guide->pid, ends[1], -1, -1, &cause);

    close(ends[1]);
    if (!has_started) {
        close(ends[0]);
        return FAIL(error, ERROR_ENVIRONMENT, "%s", cause->message);
    }
    guide->socket = ends[0];
    guide->drawn_at_start = guide->drawn;
    brief(guide);
    return true;
}

static void order(const Guide *guide, const GArray *patterns, unsigned count)
{
    g_autofree Order *packet = g_new(Order, 1);

    packet->case_count = count;
    packet->pattern_count = MIN(patterns->len, MAX_AVOIDED_PATTERNS);
    for (unsigned i = 0; i < packet->pattern_count; i++)
        packet->patterns[i] = g_array_index(patterns, Pattern, i);
    tell(guide, packet, offsetof(Order, patterns) + packet->pattern_count * sizeof(Pattern));
}

/* NULL once the guide has ended. */
static const Case *receive(Guide *guide, Arena *arena)
{
    Code code;
    ssize_t size = recv(guide->socket, code.bytes, sizeof code.bytes, 0);

    if (size <= 0)
        return NULL;
    code.size = (size_t)size;
    return guide->suite->decode(arena, guide->target, &code,
                                arena_printf(arena, "f%" PRIu64, guide->drawn++));
}

static bool retire(Guide *guide, GError **error)
{
    int status = stop(guide);

    guide->briefing.stream += guide->briefing.stream_count;
    return (status == 0 && guide->drawn > guide->drawn_at_start) ||
           FAIL(error, ERROR_ENVIRONMENT,
                "the guide failed with wait status %d (--guide none runs without it)", status);
}

bool guide_draw(Guide *guide, Arena *arena, const GArray *patterns, unsigned count,
                GPtrArray *cases, GError **error)
{
    for (unsigned end = cases->len + count; cases->len < end;) {
        const Case *subject = NULL;

        if (guide->socket < 0 && !start(guide, error))
            return false;
        order(guide, patterns, end - cases->len);
        while (cases->len < end && (subject = receive(guide, arena)) != NULL)
            g_ptr_array_add(cases, (void *)subject);
        if (subject == NULL && !retire(guide, error))
            return false;
    }
    return true;
}
