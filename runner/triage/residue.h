/* Runs a lead again without the known causes that it is suspected of: to see which of them it
 * shows, and whether it has another. */
#pragma once

#include "runner/triage/lead.h"

/* Appends Requests. */
void residues_propose(Lead *lead, GArray *requests);
/* Appends to `shown` the suspects that the lead shows, and to `leads` what still fails. */
void residues_digest(const Lead *lead, const Request *requests, const Outcome *outcomes,
                     GPtrArray *shown, GPtrArray *leads);
