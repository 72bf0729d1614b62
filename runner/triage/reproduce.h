/* Makes a finding's reproducer, and runs it to see that it shows the failure. */
#pragma once

#include "corpus/finding.h"
#include "runner/batch/batch.h"

/* Sets `finding->reproducer`, from the first failing pair that still fails standing alone. */
bool add_reproducer(Arena *arena, const Checker *checker, const Case *subject,
                    const Outcome *outcome, const Failure *witness, Finding *finding,
                    GError **error);
