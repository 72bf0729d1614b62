#include "signature/convention.h"

static const struct {
    const char *name;
    const char *attribute;
    FeatureSet features;
} CONVENTIONS[CONVENTION_COUNT] = {
    [CONVENTION_DEFAULT] = {"default", "", 0},
    [CONVENTION_MS] = {"ms", "__attribute__((ms_abi)) ", HAS(MS_ABI)},
};

const char *convention_name(Convention convention)
{
    return CONVENTIONS[convention].name;
}

const char *convention_attribute(Convention convention)
{
    return CONVENTIONS[convention].attribute;
}

FeatureSet convention_features(Convention convention)
{
    return CONVENTIONS[convention].features;
}

Convention features_convention(FeatureSet features)
{
    for (Convention convention = 0; convention < CONVENTION_COUNT; convention++)
        if (features & CONVENTIONS[convention].features)
            return convention;
    return CONVENTION_DEFAULT;
}
