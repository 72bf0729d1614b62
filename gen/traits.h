/* What a part of a case has that a failure may depend on. */
#pragma once

#include "signature/arena.h"
#include "signature/feature.h"

typedef struct {
    FeatureSet features;
    uint64_t shapes; /* the suite's own */
} Traits;

/* What fails under one convention says nothing of another. */
static inline bool traits_include(Traits traits, Traits wanted)
{
    return !((wanted.features ^ traits.features) & CONVENTION_FEATURES) &&
           !(wanted.features & ~traits.features) && !(wanted.shapes & ~traits.shapes);
}

typedef struct {
    const Traits *parts;
    unsigned count;
} Profile;

bool profile_has(Profile profile, Traits pattern);

/* Traits are stored by name, such as "packed misaligned small". `shape_names` is by bit, and
 * NULL-terminated. */
const char *traits_text(Arena *arena, Traits traits, const char *const *shape_names);
static inline const char *features_text(Arena *arena, FeatureSet features)
{
    return traits_text(arena, (Traits){features, 0}, NULL);
}

/* False if some name is unknown; the others are still read. */
bool traits_read(const char *text, const char *const *shape_names, Traits *traits);
