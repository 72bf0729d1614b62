/* Makes a test program of the driver, a plan and the sides' objects. */
#pragma once

#include "runner/batch/batch.h"
#include "runner/batch/plan_source.h"

/* Builds the driver, or takes it from the cache. */
Linker *linker_new(const Platform *platform, GError **error);
void linker_free(Linker *linker);

/* Sets `program`, or else `complaint` to the linker's message. Thread-safe. */
bool linker_link(Linker *linker, Arena *arena, const Parts *parts, const char **program,
                 const char **complaint, GError **error);
