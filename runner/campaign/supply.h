/* Where a campaign's cases come from, in order: the suite's own; then the input, or else earlier
 * findings, the corpus, and the guide or the generator. */
#pragma once

#include "runner/campaign/campaign.h"
#include "runner/triage/ledger.h"

typedef struct Supply Supply;

Supply *supply_new(const Campaign *campaign, const Ledger *ledger);
void supply_free(Supply *supply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Supply, supply_free)

/* Appends `count` cases, or as many as are left. They last as long as `arena` and the supply. */
bool supply_draw(Supply *supply, Arena *arena, unsigned count, GPtrArray *cases, GError **error);
/* Of input cases that differ only in names, one is drawn. These are the ParsedCase that it stands
 * for, its own included; NULL for a case that is not from the input. */
const GPtrArray *supply_twins(const Supply *supply, const Case *subject);
/* The sides that may take a case that was drawn. */
SideSet supply_sides(const Supply *supply, const Case *subject);
