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
/* Fails only if the folder's report, or one of its findings, has a later format. */
bool refuse_newer(const char *folder, GError **error);
/* Renames those that are damaged, so that a run does not write over them. `complaints` gets a line
 * for each. */
bool set_damaged_aside(Arena *arena, const char *folder, GPtrArray *complaints, GError **error);

/* The findings in the folders under findings/, from whichever run. One that has no readable
 * finding.json has only its id, target, suite and declaration; `complaints` gets a line for a
 * damaged one.
 */
Run *run_load_findings(const char *folder, GPtrArray *complaints);
