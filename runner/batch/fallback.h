/* What becomes of a case for which a side's instruction selector gave way to another. Its code
 * still runs, since a mixture of two selectors has faults of its own. */
#pragma once

#include "runner/batch/batch.h"
#include "runner/toolchain/selector.h"

void note_fallback(Outcome *outcome, unsigned side, Fallen fallen);
/* Which of the side's functions did, in a few words; NULL if neither. */
const char *fallback_text(const Outcome *outcome, unsigned side);
/* Whether a function of the pair is not its selector's work. */
bool pair_fell_back(const Outcome *outcome, unsigned caller, unsigned callee);
/* Whether the failure is only a copy: the selector that took over has it too, on its own side. */
bool failure_is_borrowed(const Platform *platform, const Outcome *outcome, const Failure *failure);
