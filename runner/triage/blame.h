/* From what was seen of a case to a finding: who fails with whom, who is at fault and why. */
#pragma once

#include "corpus/finding.h"
#include "runner/batch/batch.h"

Evidence gather_evidence(Arena *arena, const Checker *checker, const Case *subject,
                         const Outcome *outcome);

/* The compilers that fail in this kind against the engine or against themselves. Never a vote. */
SideSet sides_at_fault(const Platform *platform, const Outcome *outcome, Kind kind);
/* Triage follows all of those, but a selector does not answer for another's code. */
SideSet sides_to_name(Arena *arena, const Platform *platform, const Outcome *outcome, Kind kind);

/* A finding with the failing pairs of some kinds (bit N is kind N), and no blame. It takes the
 * kind and variant of `witness`. Its strings live in `arena`. */
Finding draft_finding(Arena *arena, const Checker *checker, const Case *subject,
                      const Outcome *outcome, const Failure *witness, unsigned kinds);
/* Adds the table, the sides at fault, the rule and the likeness, from an outcome that was observed.
 */
void blame(Arena *arena, const Checker *checker, const Case *subject, const Outcome *outcome,
           const Failure *witness, Finding *finding);
