/* The loop of `fuzz` and `check` on one target: replay what is known, then check a wave of cases
 * and triage its failures while the next wave compiles. Nothing in it depends on timing but the
 * end, so a seed gives the same findings with any number of jobs. */
#pragma once

#include "corpus/store.h"
#include "reports/progress.h"
#include "runner/toolchain/platform.h"

typedef struct {
    FeatureSet allowed;
    uint64_t count; /* 0 for no limit */
    double time_s;  /* 0 for no limit */
    bool is_guided, takes_shipped_corpus;
    unsigned shard, shard_count; /* from 0 */
} Fuzzing;

typedef struct {
    const Platform *platform;
    const Suite *suite;
    const Run *run;
    TargetRun *results;
    Progress *progress;
    const Store *store;                  /* each finding is saved there as soon as it is known */
    const TargetRun *baseline, *earlier; /* either may be NULL */
    bool reduces;
    const GArray *cases;  /* ParsedCase; NULL to fuzz */
    GHashTable *withheld; /* by the name of one of those: the SideSet that must not take it */
    Fuzzing fuzzing;
} Campaign;

/* When every child must be stopped, for the run to end within a tenth of its time or 5 seconds. */
double campaign_cutoff_s(double time_s);
/* Running out of time is no error. */
bool campaign_run(const Campaign *campaign, GError **error);
