/* What the generator and the mutator share: some files make types, others signatures of them. */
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

/* The pieces that types are made of, for the mutator. */

/* Few features, so that rare ones also meet without the common ones. */
FeatureSet choose_mix(Random random, FeatureSet allowed);
/* NULL if the draft is not valid C, or is not allowed. */
const Type *generator_accept(Generator *generator, Type draft);
const Type *generate_leaf(Generator *generator, bool prefers_floating);
/* Mostly of the type `base`, if that is not NULL. */
Member generate_member(Generator *generator, const Type *base);
/* A struct or union with its attributes, and no members yet. */
Type generate_record_head(Generator *generator);
/* Each of these gives the type itself if it cannot wrap it. */
const Type *generate_array(Generator *generator, const Type *element, uint64_t room_bytes);
const Type *generate_qualified(Generator *generator, const Type *type);

/* The type with one edit somewhere in it. `donor` may be NULL. NULL if the edit is not valid. */
const Type *mutate_type(Generator *generator, const Type *type, const Type *donor);
