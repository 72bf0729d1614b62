/* All that it takes to build and run tests for one target. */
#pragma once

#include "runner/toolchain/side.h"

enum { MAX_COMPILERS = 60, MAX_SIDES = 64 };

/* Bit N stands for side N. */
typedef uint64_t SideSet;

#define SIDE_BIT(side) ((SideSet)1 << (side))
#define ALL_SIDES (~(SideSet)0)

typedef struct {
    Host *host;
    const Target *target;
    const Suite *suite;
    /* The compilers in the user's order, then an engine for each variant that they use. */
    Side sides[MAX_SIDES];
    unsigned side_count, compiler_count;
    int reference;     /* the side of --against, or -1 */
    FeatureSet wanted; /* by the run's cases: the loss of any other does not concern it */
    /* By compiler as given: why it is not among them although it could be, or NULL. */
    const char *lacks[MAX_COMPILERS];
    SideSet missed;          /* those of them that the user must hear of */
    const char *const *link; /* a C compiler that builds the driver and links */
    const char *const *run;  /* the words before a test program; none if it runs natively */
} Platform;

/* Releases what is not in the arena. */
void platform_close(void *platform);

/* The engine that judges a side, or -1. */
int platform_engine_of(const Platform *platform, unsigned side);
/* The sides of this name: one compiler, the engines, or none. */
SideSet platform_sides_named(const Platform *platform, const char *name);

/* The ABI that the engine holds the sides to, or NULL. */
static inline const Abi *platform_abi(const Platform *platform)
{
    return platform->suite->no_engine ? NULL : platform->target->abi;
}

static inline SideSet platform_compilers(const Platform *platform)
{
    return SIDE_BIT(platform->compiler_count) - 1;
}
