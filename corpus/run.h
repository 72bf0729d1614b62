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
    FeatureSet accepted;
    const char *suite;   /* one name may be a side of several, with other features in each */
    const Check *checks; /* or NULL */
} SideFacts;

/* Signatures, for one cell of the matrix. */
typedef struct {
    const char *caller, *callee;
    uint64_t ran, failed;
} PairCount;

typedef struct {
    const char *rule;
    uint64_t signatures; /* that exercised it, against the engine */
} RuleCount;

/* One thread fills in each. */
typedef struct {
    Arena *arena;
    GPtrArray *adopted; /* further Arenas, which are freed with it */
    const char *target;
    GArray *sides;       /* SideFacts */
    uint64_t signatures; /* that ran with at least one compiler */
    uint64_t types;      /* of headers, whose layouts at least two compilers gave */
    uint64_t silent;     /* of the signatures, how many the ABI does not settle */
    GTree *silences;     /* those by reason */
    unsigned unexamined; /* failures that looked like known causes when the run stopped */
    GArray *skips, *matrix, *rules;
    GPtrArray *findings;
    GHashTable *by_id;
} TargetRun;

typedef struct {
    GPtrArray *targets;
    bool has_seed;
    uint64_t seed;
    const char *against; /* the side that the others are held to, or NULL */
    gint64 start_us;
    double elapsed_s; /* once it has ended */
    Arena *arena;
    const char *error; /* why it stopped early, or NULL */
} Run;

Run *run_new(void);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* NULL if there is none, or no run. */
TargetRun *run_target(const Run *run, const char *target);
/* The one that it has, or a new one. */
TargetRun *run_add_target(Run *run, const char *target);
double run_elapsed_s(const Run *run);
uint64_t run_signatures(const Run *run);
/* Of all targets, sorted. The caller unrefs the array. */
GPtrArray *run_findings(const Run *run);

unsigned run_count(const Run *run, Standing standing);

unsigned target_run_count(const TargetRun *run, Standing standing);
unsigned target_run_exercised_rules(const TargetRun *run);
/* Each is NULL if there is none, or no run. */
Finding *target_run_finding(const TargetRun *run, const char *id);
SideFacts *target_run_side(const TargetRun *run, const char *suite, const char *name);

/* Takes a copy of `draft`, with an id and lists of its own. Its strings must outlive the run. */
Finding *target_run_add_finding(TargetRun *run, Finding draft);
void target_run_remove_finding(TargetRun *run, const char *id);
/* Each of these adds to the entry of the same name, if there is one. */
void target_run_add_side(TargetRun *run, SideFacts side);
void target_run_add_pair(TargetRun *run, PairCount pair);
void target_run_add_rule(TargetRun *run, RuleCount rule);
void target_run_add_silence(TargetRun *run, const char *reason, uint64_t count);
void target_run_add_skip(TargetRun *run, const char *function, const char *side, const char *reason,
                         uint64_t count, bool merges);
