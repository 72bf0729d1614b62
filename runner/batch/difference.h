/* --against: which failures show that a side behaves otherwise than the reference side. */
#pragma once

#include "runner/batch/batch.h"

/* Takes the others out of the outcome. */
void keep_differences(Arena *arena, const Platform *platform, Outcome *outcome);
