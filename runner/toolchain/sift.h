/* Compiles as many items as a compiler will take together, and finds those that it will not. */
#pragma once

#include "runner/toolchain/compile.h"

typedef struct {
    Host *host;
    Arena *arena;
    const Side *side;
    const Folder *folder;
    const char *name; /* of the files, without suffix */
    unsigned count;
    /* Appends source for some items, marking each with CASE_MARK. */
    void (*emit)(GString *out, const bool *includes, const void *context);
    const void *context;

    bool *includes;        /* by item; culprits are taken out */
    Compilation *culprits; /* by item: how each failed alone */
    const char *output;    /* of the rest; NULL if they fail together though none does alone */
    Compilation success;   /* the one that made it */
} Sift;

bool sift_compile(Sift *sift, GError **error);
/* One compilation of these items, with no search for culprits. */
bool sift_try(const Sift *sift, const bool *includes, Compilation *compilation, GError **error);
const char *sift_output_path(const Sift *sift);
