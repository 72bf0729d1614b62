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
/* The failure to reduce on, among those that the suspects do not cover; NULL if there is none. */
const Failure *lead_choose_witness(const Lead *lead, const Platform *platform,
                                   const GPtrArray *suspects);
