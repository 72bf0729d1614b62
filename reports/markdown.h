#pragma once

#include "corpus/run.h"

/* report.md, for a compiler's bug tracker. The caller frees it. */
char *finding_markdown(const Finding *finding);
/* summary.md, for a CI job. The caller frees it. */
char *run_markdown(const Run *run);
