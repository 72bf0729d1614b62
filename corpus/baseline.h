/* A baseline: the findings that are known, and the features that each side had. It is held as a
 * Run, and read by run_load. */
#pragma once

#include "corpus/run.h"

/* Adds the run's findings, takes out the fixed ones, and brings the known ones up to date.
 * The baseline then borrows from the run. */
void baseline_accept(Run *baseline, const Run *run);
/* Sorted, and free of all that varies from run to run. The caller frees it. */
char *baseline_text(const Run *baseline);
