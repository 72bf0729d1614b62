/* Turns failing cases into one finding per cause.
 *
 * A case that has the traits of known causes is run again without them. If it then passes, it is
 * counted against them; what still fails is another cause. Any other case is reduced, and is then
 * treated likewise, so that its first cause does not hide a second. */
#pragma once

#include "corpus/run.h"
#include "runner/batch/batch.h"

typedef struct Triage Triage;

typedef struct {
    const Checker *checker;
    const Run *run;     /* for its clock */
    TargetRun *results; /* findings are added here */
    bool lists_functions;
    double deadline_s; /* after it, what is left is reported without more reduction */
    /* Called for each new finding. */
    bool (*announce)(const Finding *finding, void *context, GError **error);
    void *context;
} TriageSetting;

Triage *triage_new(TriageSetting setting);
void triage_free(Triage *triage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Triage, triage_free)

/* Copies what it needs. */
void triage_add(Triage *triage, const Case *subject, const Outcome *outcome);
/* Works until every case that was added is accounted for. */
bool triage_work(Triage *triage, GError **error);
/* Reports a confirmed case as it is: one finding, and one more if a compiler crashes on it. */
bool triage_report_plainly(Triage *triage, const Case *subject, const Outcome *outcome,
                           GError **error);

/* Whether the case has the traits of a known cause. */
bool triage_expects_failure(const Triage *triage, const Case *subject);
unsigned triage_reduction_count(const Triage *triage);
