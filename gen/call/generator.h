/* What the generator's two halves share: one makes types, the other signatures of them. */
#pragma once

#include "gen/random.h"
#include "targets/layout.h"

typedef struct {
    Arena *arena;
    Layouts *layouts;
    Random random;
    FeatureSet allowed; /* nothing else is ever used */
    FeatureSet mix;     /* the features that are sought out for now */
} Generator;

/* True, `percent` times in a hundred, if the feature is in the mix. */
static inline bool generator_wants(Generator *generator, Feature feature, unsigned percent)
{
    return (generator->mix & FEATURE_BIT(feature)) && random_chance(&generator->random, percent);
}

/* An ordinary integer, pointer, float or double. */
const Type *generate_plain_type(Generator *generator);
/* Any type that can be passed. */
const Type *generate_type(Generator *generator);
