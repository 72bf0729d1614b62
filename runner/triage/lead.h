/* A failing case that is not accounted for yet. */
#pragma once

#include "runner/triage/cause.h"
#include "runner/triage/reduce.h"

/* The input that a lead came from. */
typedef struct {
    unsigned number;
    const char *function;
    double seen_s;
    unsigned generation; /* how often it has been stripped or reduced since */
    /* For a known declaration that fails on a new pair: set once a new finding accounts for that.
     */
    bool *is_explained;
} Origin;

typedef struct {
    Arena *arena;
    Origin origin;
    const Case *subject;
    Outcome outcome; /* with the failures that are left to explain */

    /* At most one of these is under way. */
    Reduction *reduction;
    GPtrArray *suspects; /* known causes that it may show, while it runs without them */
    unsigned first_request, request_count;
} Lead;

Lead *lead_new(const Suite *suite, Origin origin, const Case *subject, const Outcome *outcome);
void lead_free(void *lead);

/* Takes out the failures that match this one. */
void lead_drop_failure(Lead *lead, const Failure *failure);
/* The outcome of a case made from the lead, without the failures that the making brought in. */
Outcome lead_inherited(const Lead *lead, const Outcome *outcome);
/* The failure to reduce on, among those that no suspect covers; NULL if there is none. */
const Failure *choose_witness(const Outcome *outcome, const Platform *platform,
                              const GPtrArray *suspects);
