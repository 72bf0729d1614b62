/* Counts what a campaign checks: signatures, skips, silences, the matrix and the rules. */
#pragma once

#include "runner/batch/batch.h"
#include "runner/campaign/campaign.h"

typedef struct Tally Tally;

Tally *tally_new(const Campaign *campaign);
/* Completes the campaign's results. */
void tally_close(Tally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, tally_close)

void tally_add(Tally *tally, const char *name, const Case *subject, const Outcome *outcome);
