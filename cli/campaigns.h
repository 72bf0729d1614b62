/* What `fuzz` and `check` share. */
#pragma once

#include "cli/session.h"

/* Runs a campaign on each platform, and writes the reports. `cases` has an array of ParsedCase for
 * each platform, and `outlines` one of Outline; both are NULL to fuzz. */
Status run_campaigns(const Session *session, const Options *options, Run *run,
                     const GPtrArray *cases, const GPtrArray *outlines, GError **error);
