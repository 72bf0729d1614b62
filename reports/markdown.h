#pragma once

#include "corpus/finding.h"

/* report.md, for a compiler's bug tracker. The caller frees it. */
char *finding_markdown(const Finding *finding);
