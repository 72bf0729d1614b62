/* The user's choice of targets and tools, and the defaults. */
#pragma once

#include "gen/suite.h"
#include "runner/toolchain/host.h"

/* Each list is NULL-terminated, and NULL for the default. */
typedef struct {
    const Suite *suite;
    const char *const *targets;
    const char *const *compilers;
    const char *const *runs, *const *links; /* TARGET=COMMAND */
    const char *against;                    /* a side's name */
    /* The cache cannot see a change behind a wrapper or in a library, and so would hide the loss
     * of a feature. */
    bool verifies_features;
    bool is_iso_only; /* no test will need an extension of C */
    bool expands_selectors;
    const char *const *runtimes; /* NAME=ARCHIVE */
} Wishes;

bool target_is_default(const Target *target);
/* The name of the gcc that compiles for the target, or of the clang where there is none. */
const char *target_gcc(Arena *arena, const Target *target);

/* Appends the targets that were named, or else the default ones. */
bool targets_wished(const Wishes *wishes, GPtrArray *targets, GError **error);
/* The same, where an unlisted target's compiler runs under this host's limits. */
bool targets_wished_on(Host *host, const Wishes *wishes, GPtrArray *targets, GError **error);
/* Appends a line for each choice that is lost on a misspelt target, and for flags that a compiler
 * takes from the environment. */
void wishes_note_surprises(Arena *arena, const Wishes *wishes, GPtrArray *notes);
/* The commands that link and run the target's programs, as in a Platform. */
bool tools_wished(Arena *arena, const Wishes *wishes, const Target *target,
                  const char *const **link, const char *const **run, GError **error);
