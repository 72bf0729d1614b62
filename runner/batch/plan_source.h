/* The C file that holds a batch's plan, its buffers and the list of its sides. */
#pragma once

#include "runner/toolchain/platform.h"

typedef struct {
    const Folder *folder;
    const char *plan; /* its types and cases */
    Buffers buffers;
    unsigned case_count;
    const char *objects[MAX_SIDES]; /* by side: an object or assembly file, or NULL */
} Parts;

/* `stand_ins` is C to include. The caller frees the result. */
GString *plan_source(const Platform *platform, const Parts *parts, const char *stand_ins);
