/* A cause that is already known: its finding, and how to tell it when it shows again. */
#pragma once

#include "corpus/finding.h"
#include "runner/batch/batch.h"

typedef struct {
    Finding *finding;
    Scope scope;
    GArray *failures; /* of its reduced case */
    SideSet at_fault;
    GArray *patterns;    /* Traits; a case with a part that has all of one may show it */
    GHashTable *origins; /* the inputs that were counted against it, by number */
} Cause;

Cause *cause_new(Finding *finding, Scope scope);
void cause_free(void *cause);

void cause_add_pattern(Cause *cause, Traits pattern);

bool profile_has(Profile profile, Traits pattern);
/* The first of its patterns that the profile has, or NULL. */
const Traits *cause_pattern_in(const Cause *cause, Profile profile);
bool cause_has_failure(const Cause *cause, const Failure *failure);
