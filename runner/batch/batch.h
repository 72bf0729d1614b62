/* Checks cases: compiles each side once per batch, links all into one program, and runs the
 * whole matrix of callers and callees. `fuzz`, `check` and the reducer all come through here. */
#pragma once

#include "runner/toolchain/platform.h"

typedef struct Linker Linker;

typedef struct {
    const Platform *platform;
    const Suite *suite;
    Linker *linker;
} Checker;

Checker *checker_new(const Platform *platform, const Suite *suite, GError **error);
void checker_free(Checker *checker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checker, checker_free)

typedef enum {
    DEPTH_SCREEN,  /* one process for the whole batch */
    DEPTH_CONFIRM, /* and each failing case again, alone in a new one */
    DEPTH_OBSERVE, /* and what each side does with the case */
} Depth;

typedef struct {
    const Case *subject;
    SideSet sides;
    Depth depth;
} Request;

typedef struct {
    SideSet ran;
    SideSet laid_out; /* those, and any engine whose ABI settles the layout but not the call */
    /* The sides whose function was left to another selector than their own. */
    SideSet fallen_callers, fallen_callees;
    const char *const *skips; /* by side: why a compiler did not run, or fell back; or NULL */
    const Failure *failures;  /* at most one for each pair, and then the faults of modules */
    unsigned failure_count;
    bool has_shared_failure; /* with the side of --against, and so not among them */
    const char *observation; /* the driver's lines */
} Outcome;

/* Thread-safe. The outcomes, one for each request, live in `arena`. NULL on error. */
const Outcome *checker_check(const Checker *checker, Arena *arena, const Request *requests,
                             unsigned count, GError **error);

/* Its sides and failures alone. */
Outcome outcome_copy(Arena *arena, const Outcome *outcome);
/* NULL if the pair passed or did not run. */
const Failure *outcome_failure(const Outcome *outcome, unsigned caller, unsigned callee);

/* The pair, whichever side is the caller. */
static inline SideSet failure_sides(const Failure *failure)
{
    return SIDE_BIT(failure->caller) | SIDE_BIT(failure->callee);
}
