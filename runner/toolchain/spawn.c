#include "runner/toolchain/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_FILE_BYTES ((rlim_t)1 << 30)

enum { MAX_OUTPUT_BYTES = 32 << 20, LOOK_INTERVAL_MS = 200 };
enum { OUT, ERR, CANCEL };

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit = {0};

    getrlimit(resource, &limit);
    limit.rlim_cur = MIN(limit.rlim_cur, most);
    setrlimit(resource, &limit);
}

/* Runs in the parent's memory, so it makes only system calls. Returns if it cannot start. */
static void become_child(const Spawn *spawn, const char *program, const int outputs[2])
{
    sigset_t none;

    /* The driver catches crashes and hangs by signals, which our own parent may have blocked. */
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (spawn->limits.memory_bytes > 0)
        lower_limit(RLIMIT_DATA, spawn->limits.memory_bytes);
    lower_limit(RLIMIT_FSIZE, MAX_FILE_BYTES);
    lower_limit(RLIMIT_CORE, 0);
    dup2(outputs[OUT], STDOUT_FILENO);
    dup2(outputs[ERR], STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    execve(program, (char *const *)spawn->argv, spawn->environment);
}

/* With vfork, since fork would copy the page tables of all of libclang for every child, and
 * posix_spawn cannot set limits. Returns -1 with errno set if it fails. */
static pid_t start(const Spawn *spawn, const char *program, const int outputs[2])
{
    volatile int failure = 0;
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    pid_t pid = vfork();

    if (pid == 0) {
        become_child(spawn, program, outputs);
        failure = errno;
        _exit(127);
    }
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    if (failure == 0)
        return pid;
    waitpid(pid, NULL, 0);
    errno = failure;
    return -1;
}

static bool has_exited(pid_t pid)
{
    siginfo_t info = {0};

    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static void drain(struct pollfd *stream, GString *text)
{
    char buffer[1 << 16];
    ssize_t size = stream->revents ? read(stream->fd, buffer, sizeof buffer) : -1;

    if (size > 0)
        g_string_append_len(text, buffer, size);
    else if (size == 0)
        stream->fd = -1;
}

/* Collects the output until the child has exited or is given up. False if it was cancelled. */
static bool watch(const Spawn *spawn, pid_t pid, const int inputs[2], GString *const texts[2],
                  ChildEnd *end)
{
    struct pollfd streams[] = {
        {inputs[OUT], POLLIN, 0}, {inputs[ERR], POLLIN, 0}, {spawn->cancel_fd, POLLIN, 0}};
    gint64 deadline = g_get_monotonic_time() + (gint64)(spawn->limits.timeout_s * G_USEC_PER_SEC);

    for (*end = CHILD_EXITED; *end == CHILD_EXITED;) {
        /* Once both streams are closed, the exit is a moment away. */
        bool is_open = streams[OUT].fd >= 0 || streams[ERR].fd >= 0;
        struct timespec wait = {0, is_open ? LOOK_INTERVAL_MS * 1000000L : 100000L};
        int ready = ppoll(streams, G_N_ELEMENTS(streams), &wait, NULL);

        if ((ready > 0 && streams[CANCEL].revents) || g_get_monotonic_time() > spawn->deadline_us)
            return false;
        if (ready == 0 && has_exited(pid))
            break;
        for (int i = OUT; ready > 0 && i <= ERR; i++)
            drain(&streams[i], texts[i]);
        if (texts[OUT]->len + texts[ERR]->len > MAX_OUTPUT_BYTES)
            *end = CHILD_FLOODED;
        else if (g_get_monotonic_time() > deadline)
            *end = CHILD_TIMED_OUT;
    }
    return true;
}

static bool finish(Arena *arena, const Spawn *spawn, pid_t pid, const int inputs[2], Child *child)
{
    g_autoptr(GString) out = g_string_new(NULL), err = g_string_new(NULL);
    bool is_wanted = watch(spawn, pid, inputs, (GString *const[]){out, err}, &child->end);
    int status = 0;

    kill(-pid, SIGKILL);
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (child->end == CHILD_EXITED && WIFSIGNALED(status))
        child->end = CHILD_KILLED;
    child->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (child->end == CHILD_FLOODED) {
        g_string_truncate(out, 0);
        g_string_truncate(err, 0);
    }
    g_autofree char *valid_err = g_utf8_make_valid(err->str, (gssize)err->len);

    child->out = arena_strdup(arena, out->str);
    child->err = arena_strdup(arena, valid_err);
    return is_wanted;
}

static bool is_still_wanted(const Spawn *spawn, GError **error)
{
    if (poll(&(struct pollfd){spawn->cancel_fd, POLLIN, 0}, 1, 0) > 0)
        return FAIL(error, ERROR_CANCELLED, "interrupted");
    return g_get_monotonic_time() <= spawn->deadline_us ||
           FAIL(error, ERROR_OUT_OF_TIME, "the time ran out");
}

bool spawn_and_wait(Arena *arena, const Spawn *spawn, Child *child, GError **error)
{
    g_autofree char *program = g_find_program_in_path(spawn->argv[0]);
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    pid_t pid = -1;

    if (!is_still_wanted(spawn, error))
        return false;
    if (pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0)
        pid = start(spawn, program ? program : spawn->argv[0], (int[]){out[1], err[1]});
    int cause = errno;

    close(out[1]);
    close(err[1]);
    bool is_wanted = pid > 0 && finish(arena, spawn, pid, (int[]){out[0], err[0]}, child);

    close(out[0]);
    close(err[0]);
    if (pid < 0)
        return FAIL(error, ERROR_ENVIRONMENT, "cannot run %s: %s", spawn->argv[0],
                    g_strerror(cause));
    return is_wanted || is_still_wanted(spawn, error);
}
