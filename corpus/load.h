/* Reads runs back. A baseline and finding.json have the members of report.json, or some of them,
 * so one reader serves all three. */
#pragma once

#include "corpus/run.h"

/* Of all three. */
enum { FORMAT = 1 };

/* A side of the default suite is stored without it. */
static inline const char *stored_suite(const SideFacts *side)
{
    return g_str_equal(side->suite, SUITES[0]->name) ? NULL : side->suite;
}

/* NULL on error, which names the file. */
Run *run_load(const char *path, GError **error);
/* Fails only if the file is there and has a later format. */
bool refuse_newer(const char *path, GError **error);

/* The findings in the folders under findings/, from whichever run. One that has no readable
 * finding.json has only its id, target, suite and declaration; `complaints` gets a line for a
 * damaged one.
 */
Run *run_load_findings(const char *folder, GPtrArray *complaints);
