/* Features that a side had, in the baseline or as the side of --against, and now rejects. Its
 * calls with them would otherwise just be skipped. Those that the run has no use for do not count.
 */
#pragma once

#include "runner/triage/ledger.h"

/* Sides that lost the same features share a finding. `baseline` may be NULL. */
bool report_lost_features(const Ledger *ledger, const TargetRun *baseline, GError **error);
