/* Turns failing cases into one finding per cause.
 *
 * A case that has the traits of known causes is run again without them. If it then passes, it is
 * counted against them; what still fails is another cause. Any other case is reduced, and is then
 * treated likewise, so that its first cause does not hide a second. */
#pragma once

#include "runner/triage/ledger.h"

typedef struct Triage Triage;

Triage *triage_new(Ledger *ledger);
void triage_free(Triage *triage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Triage, triage_free)

/* Copies what it needs. `function` names an input, and `is_explained` is as in Origin; either may
 * be NULL. */
void triage_add(Triage *triage, const Case *subject, const Outcome *outcome, const char *function,
                bool *is_explained);
/* Works until every case that was added is accounted for; or, if it `may_pause`, until the rest had
 * better share their rounds with the next cases. If it fails, it has done a `triage_stop`. */
bool triage_work(Triage *triage, bool may_pause, GError **error);
/* Reports the cases that are left as they stand. */
void triage_stop(Triage *triage);

unsigned triage_reduction_count(const Triage *triage);
