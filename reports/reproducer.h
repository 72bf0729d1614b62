/* A reproducer's shell script, and its commands as people would type them. */
#pragma once

#include "corpus/finding.h"

/* repro.sh. The caller frees it. */
char *reproducer_script(const Finding *finding, const Reproducer *reproducer);
void append_reproducer_commands(GString *out, const Finding *finding);
