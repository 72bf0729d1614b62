/* The calling conventions that a declaration can choose. A target says which of them it has. */
#pragma once

#include "signature/feature.h"

typedef enum { CONVENTION_DEFAULT, CONVENTION_MS, CONVENTION_COUNT } Convention;

/* As `--convention` takes it. */
const char *convention_name(Convention convention);
/* What selects it at the start of a declaration, with a space after; empty for the default. */
const char *convention_attribute(Convention convention);
/* The feature that a compiler needs for it; none for the default. */
FeatureSet convention_features(Convention convention);
/* The convention whose feature is among these, or else the default. */
Convention features_convention(FeatureSet features);
