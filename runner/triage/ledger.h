/* The causes that a run knows on one target, and their findings. */
#pragma once

#include "corpus/store.h"
#include "reports/progress.h"
#include "runner/triage/lead.h"

typedef struct {
    const Checker *checker;
    const Run *run; /* for its clock */
    TargetRun *results;
    const Store *store;
    Progress *progress;
    bool lists_functions;
    double deadline_s; /* after it, what is left is reported without more work */

    /* Set by ledger_open. */
    GPtrArray *causes;
    const char *compilers; /* as in a Finding */
} Ledger;

void ledger_open(Ledger *ledger);
void ledger_close(Ledger *ledger);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ledger, ledger_close)

bool ledger_is_late(const Ledger *ledger);

/* A reduced case, with the finding that it would be. */
typedef struct {
    Arena *arena; /* holds the finding's text, until the ledger takes it */
    const Reduced *reduced;
    Finding finding;
    Traits needs;
} Draft;

Draft ledger_draft(const Ledger *ledger, const Reduced *reduced);
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

/* The cause of which it is a form, or NULL. */
Cause *ledger_find(const Ledger *ledger, const Draft *draft);
/* Its finding is new and not yet announced. It keeps the identity of `precedent`, if any. */
Cause *ledger_add(Ledger *ledger, Draft *draft, const Finding *precedent);
/* Counts an input against a cause, once. */
void ledger_credit(const Ledger *ledger, Cause *cause, const Origin *origin);

/* Saves the finding with a reproducer made of `reduced`, unless that is NULL, and only then says
 * that it was found. */
bool ledger_announce(const Ledger *ledger, Finding *finding, const Reduced *reduced,
                     GError **error);
/* Reports a confirmed case as it is: one finding, and one more if a compiler crashes on it. */
bool ledger_report_plainly(const Ledger *ledger, const char *function, const Case *subject,
                           const Outcome *outcome, GError **error);

/* Bit N is kind N: those that one finding holds when nothing is reduced. */
static inline unsigned kinds_reported_with(Kind kind)
{
    unsigned of_code = 1U << KIND_CALL | 1U << KIND_LAYOUT;

    return kind_is_compilers(kind) ? ~of_code : of_code;
}
