/* Where a campaign's cases come from, in order: the suite's own; then the input, or else earlier
 * findings, the corpus, and the guide or the generator. */
#pragma once

#include "runner/campaign/campaign.h"
#include "runner/triage/ledger.h"

typedef struct Supply Supply;

Supply *supply_new(const Campaign *campaign, const Ledger *ledger);
void supply_free(Supply *supply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Supply, supply_free)

/* The cases that are still to be made for a wave. */
typedef struct {
    unsigned count;
    GArray *patterns; /* of the causes that were known when it was made */
} Demand;

/* Appends the cases at hand of the next `count`, or of as many as are left, and returns the demand
 * for the rest. It waits until the demand before has been met. */
Demand supply_draw(Supply *supply, Arena *arena, unsigned count, GPtrArray *cases);
/* Appends new cases. It may run on another thread, and must follow each `supply_draw`. All cases
 * last as long as `arena` and the supply. */
bool supply_meet(Supply *supply, Arena *arena, Demand demand, GPtrArray *cases, GError **error);
/* Of input cases that differ only in names, one is drawn. These are the ParsedCase that it stands
 * for, its own included; NULL for a case that is not from the input. */
const GPtrArray *supply_twins(const Supply *supply, const Case *subject);
/* The sides that may take a case that was drawn. */
SideSet supply_sides(const Supply *supply, const Case *subject);
