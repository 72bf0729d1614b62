/* What a run checked and found. */
#pragma once

#include "corpus/finding.h"

typedef struct {
    const char *function;
    const char *side; /* NULL if no side could take it */
    const char *reason;
    uint64_t count; /* a campaign lists only the first function for each side and reason */
} Skip;

typedef struct {
    const char *name, *version;
} SideVersion;

/* One thread fills in each. */
typedef struct {
    Arena *arena;
    const char *target;
    GArray *sides;       /* SideVersion */
    uint64_t signatures; /* that ran with at least one compiler */
    uint64_t silent;     /* of those, how many the ABI does not settle */
    GTree *silences;     /* those by reason, which is a constant string */
    unsigned unexamined; /* failures that were not confirmed when the run stopped early */
    GArray *skips;
    GPtrArray *findings;
} TargetRun;

typedef struct {
    GPtrArray *targets;
    bool has_seed;
    uint64_t seed;
    gint64 start_us;
    char *error; /* why it stopped early, or NULL */
} Run;

Run *run_new(void);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

TargetRun *run_add_target(Run *run, const char *target);
double run_elapsed_s(const Run *run);
uint64_t run_signatures(const Run *run);
/* Of all targets, sorted. The caller unrefs the array. */
GPtrArray *run_findings(const Run *run);

/* Takes a copy of `draft`, with its id set and no functions yet. Its strings live in the arena. */
Finding *target_run_add_finding(TargetRun *run, Finding draft);
void target_run_add_silence(TargetRun *run, const char *reason);
void target_run_add_skip(TargetRun *run, const char *function, const char *side, const char *reason,
                         uint64_t count, bool merges);
