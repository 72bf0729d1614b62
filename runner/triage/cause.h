/* A cause that is already known: its finding, and how to tell it when it shows again. */
#pragma once

#include "corpus/finding.h"
#include "runner/batch/batch.h"

typedef struct {
    const Checker *checker;
    Arena *arena; /* the finding's */
    Finding *finding;
    Scope scope;
    SideSet at_fault;
    GArray *failures;    /* of the cases that were reduced to it */
    GArray *patterns;    /* Traits; a case with a part that has all of one may show it */
    GHashTable *origins; /* the inputs under triage that were counted against it, by number */
} Cause;

Cause *cause_new(const Checker *checker, Arena *arena, Finding *finding, Scope scope);
void cause_free(void *cause);

void cause_add_pattern(Cause *cause, Traits pattern);
/* Those of its own kind. */
void cause_add_failures(Cause *cause, const Outcome *outcome);
/* Takes in a reduction that ended in this cause: its last outcome, its start and its trail. */
void cause_learn(Cause *cause, const Outcome *outcome, const Case *start, Profile trail);

bool cause_has_failure(const Cause *cause, const Failure *failure);
bool cause_shares_failure(const Cause *cause, const Outcome *outcome);
/* Whether the case has the cause's traits, and fails as if by it. */
bool cause_may_show(const Cause *cause, const Case *subject, const Outcome *outcome);
/* The case without the cause's traits; NULL if they cannot be taken out. */
const Case *cause_strip(const Cause *cause, Arena *arena, const Case *subject, Stripping how);
