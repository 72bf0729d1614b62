/* Shrinks a failing case until no step keeps its failure. It works in rounds, so that several
 * reductions can share each batch: `reduction_propose`, then `reduction_digest`. */
#pragma once

#include "runner/batch/batch.h"

typedef struct Reduction Reduction;

/* `witness` is the failure of `outcome` that must be kept. */
Reduction *reduction_new(const Checker *checker, const Case *subject, const Outcome *outcome,
                         const Failure *witness);
void reduction_free(Reduction *reduction);

/* Appends Requests. */
void reduction_propose(Reduction *reduction, GArray *requests);
/* Makes the next round the last, however far it has come. */
void reduction_cut_short(Reduction *reduction);

typedef struct {
    const Case *subject;
    const Outcome *outcome;      /* observed, alone, with every side */
    const Failure *witness;      /* in that outcome; NULL if the failure did not show again */
    const Case *nearest_passing; /* or NULL */
    bool is_minimal;
} Reduced;

/* Takes the outcomes of what was proposed. True once `reduced` is set, which lasts as long as
 * they and the reduction do. */
bool reduction_digest(Reduction *reduction, const Outcome *outcomes, Reduced *reduced);
/* For when nothing more can be run: neither observed nor confirmed alone. */
Reduced reduction_so_far(const Reduction *reduction);

const Failure *reduction_witness(const Reduction *reduction);
/* What each case on the way down seemed to need, from the first to the latest. */
Profile reduction_trail(const Reduction *reduction);

/* Whether two failures can be one and the same, whichever side is the caller. */
bool failures_match(const Failure *a, const Failure *b);
/* The ABI of the failure's sides. */
Scope scope_of(const Platform *platform, const Failure *failure);
