/* The ways in which two sides differ on a header's types, by which causes are told apart. */
#pragma once

#include "runner/triage/comparison.h"

typedef enum {
    DEVIATION_TEXT,      /* their macros may give them different declarations */
    DEVIATION_SCALAR,    /* what is no record has another size or alignment */
    DEVIATION_PLACEMENT, /* a record places or aligns the same members otherwise */
    DEVIATION_BITS,      /* likewise, from a bit-field on */
} DeviationKind;

typedef struct {
    unsigned side, other;
    DeviationKind kind;
    FeatureSet features; /* the unusual ones of the type in which it arises */
} Deviation;

/* By entity, a GArray of Deviation: its own, and those of the types that it contains. The caller
 * unrefs it. */
GPtrArray *deviations_of(const Comparison *comparison);
/* Whether the cause of `known` is enough to explain `seen`. */
bool deviation_explains(const Deviation *known, const Deviation *seen);
/* Those that may have layout rules of their own. */
FeatureSet unusual_features(const Type *type);
