/* What the driver observed of one case, read from its lines. */
#pragma once

#include "gen/call/call.h"

/* Where one byte of a value was. */
typedef struct {
    bool is_known;
    unsigned location; /* in the register image, or past it on the stack */
    unsigned pointee;  /* 0, or 1 plus the offset from the pointer that `location` holds */
} Spot;

typedef struct {
    unsigned size_bytes; /* up to the last significant byte */
    bool *is_significant;
    Spot *spots[ROLE_COUNT]; /* by byte */
} SeenValue;

typedef struct {
    const char *label; /* such as "size of a0.b" */
    unsigned value;
    Fact fact;
    const char *path; /* to the part, as numbers that each end in a space; empty for the whole */
    const char *number;
} SeenFact;

typedef struct {
    SeenValue *values;
    bool has_role[ROLE_COUNT];
    GArray *facts; /* empty if it took no part; otherwise the same ones for every side */
} SeenSide;

typedef struct {
    SeenSide *sides;
    unsigned side_count;
} Observation;

Observation observation_read(Arena *arena, const Evidence *evidence);
void observation_clear(Observation *observation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observation, observation_clear)

/* NULL for the stack. */
const Register *spot_register(const Abi *abi, Spot spot);

static inline bool spots_equal(Spot a, Spot b)
{
    return a.is_known == b.is_known && a.location == b.location && a.pointee == b.pointee;
}
