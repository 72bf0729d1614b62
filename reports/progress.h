/* A run as it goes, on standard error: a live line on a terminal, and plain lines otherwise.
 * Thread-safe. */
#pragma once

#include "corpus/run.h"

typedef struct Progress Progress;

Progress *progress_new(const Run *run);
/* Clears the live line. */
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

void progress_add_signatures(Progress *progress, unsigned count);
void progress_add_finding(Progress *progress, const Finding *finding);
