/* Makes a test program of the driver, a plan and the sides' objects. */
#pragma once

#include "runner/batch/batch.h"

/* Builds the driver, or takes it from the cache. */
Linker *linker_new(const Platform *platform, GError **error);
void linker_free(Linker *linker);

typedef struct {
    const Folder *folder;
    const char *plan; /* its types and cases */
    Buffers buffers;
    unsigned case_count;
    const char *objects[MAX_SIDES]; /* by side: an object or assembly file, or NULL */
} Parts;

/* Sets `program`, or else `complaint` to the linker's message. Thread-safe. */
bool linker_link(Linker *linker, Arena *arena, const Parts *parts, const char **program,
                 const char **complaint, GError **error);
