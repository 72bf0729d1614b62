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
/* Works until every case that was added is accounted for. If it is stopped, it reports those that
 * are left as they stand. */
bool triage_work(Triage *triage, GError **error);

unsigned triage_reduction_count(const Triage *triage);
