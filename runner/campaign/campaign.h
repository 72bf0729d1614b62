/* The loop of `fuzz` and `check` on one target: check a wave of cases, then triage its failures
 * while the next wave compiles. Nothing in it depends on timing but the deadline, so a seed gives
 * the same findings with any number of jobs. */
#pragma once

#include "reports/progress.h"
#include "runner/toolchain/platform.h"

typedef struct {
    FeatureSet allowed;
    uint64_t count; /* 0 for no limit */
    double time_s;  /* 0 for no limit */
} Fuzzing;

typedef struct {
    const Platform *platform;
    const Suite *suite;
    const Run *run;
    TargetRun *results;
    Progress *progress;
    const char *folder; /* each finding is saved there as soon as it is known */
    bool reduces;
    const GArray *cases; /* ParsedCase; NULL to fuzz */
    Fuzzing fuzzing;
} Campaign;

bool campaign_run(const Campaign *campaign, GError **error);
