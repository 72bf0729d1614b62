#include "reports/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "reports/text.h"

#define ERASE_LINE "\r\033[K"

enum { LIVE_INTERVAL_US = 200000, PLAIN_INTERVAL_US = 10 * G_USEC_PER_SEC };

struct Progress {
    const Run *run;
    bool is_live;
    GThread *ticker;
    GMutex lock;
    GCond ended;
    bool has_ended;
    uint64_t signatures;
    unsigned findings;
};

static void *tick(void *data)
{
    Progress *progress = data;

    g_mutex_lock(&progress->lock);
    while (!progress->has_ended) {
        gint64 due =
            g_get_monotonic_time() + (progress->is_live ? LIVE_INTERVAL_US : PLAIN_INTERVAL_US);

        if (!g_cond_wait_until(&progress->ended, &progress->lock, due))
            fprintf(stderr, "%s%.0f s: %" PRIu64 " signatures, %u findings%s",
                    progress->is_live ? ERASE_LINE : "", run_elapsed_s(progress->run),
                    progress->signatures, progress->findings, progress->is_live ? "" : "\n");
    }
    g_mutex_unlock(&progress->lock);
    return NULL;
}

Progress *progress_new(const Run *run)
{
    Progress *progress = g_new0(Progress, 1);

    progress->run = run;
    progress->is_live = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    g_mutex_init(&progress->lock);
    g_cond_init(&progress->ended);
    progress->ticker = g_thread_new("progress", tick, progress);
    return progress;
}

void progress_free(Progress *progress)
{
    g_mutex_lock(&progress->lock);
    progress->has_ended = true;
    g_cond_signal(&progress->ended);
    g_mutex_unlock(&progress->lock);
    g_thread_join(progress->ticker);
    fputs(progress->is_live ? ERASE_LINE : "", stderr);
    g_cond_clear(&progress->ended);
    g_mutex_clear(&progress->lock);
    g_free(progress);
}

void progress_add_signatures(Progress *progress, unsigned count)
{
    g_mutex_lock(&progress->lock);
    progress->signatures += count;
    g_mutex_unlock(&progress->lock);
}

void progress_add_finding(Progress *progress, const Finding *finding)
{
    g_autofree char *raw = finding_title(finding), *title = printable(raw);

    g_mutex_lock(&progress->lock);
    progress->findings++;
    fprintf(stderr, "%sfound %s: %s\n", progress->is_live ? ERASE_LINE : "", finding->id, title);
    g_mutex_unlock(&progress->lock);
}
