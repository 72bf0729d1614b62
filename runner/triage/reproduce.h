/* Makes a finding's reproducer, and runs it to see that it shows the failure. */
#pragma once

#include "runner/triage/comparison.h"
#include "runner/triage/reduce.h"

/* Sets `finding->reproducer`, from the first failing pair that still fails standing alone. Unless
 * it `tries` them, or on error, that is simply the first. */
bool add_reproducer(Arena *arena, const Checker *checker, const Reduced *reduced, bool tries,
                    Finding *finding, GError **error);
/* Likewise for a header's type, from the first pair that differs. */
bool add_header_reproducer(Arena *arena, const Comparison *comparison, const Entity *type,
                           Finding *finding, GError **error);
