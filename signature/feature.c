#include "signature/feature.h"

#include <stddef.h>

static const struct {
    const char *name;
    const char *title;
    Dialect dialect;
} FEATURES[FEATURE_COUNT] = {
    [FEATURE_FLOATS] = {"floats", "float and double", DIALECT_ISO},
    [FEATURE_STRUCTS] = {"structs", "struct", DIALECT_ISO},
    [FEATURE_POINTERS] = {"pointers", "a pointer", DIALECT_ISO},
    [FEATURE_FUNCTION_POINTERS] = {"function-pointers", "a function pointer", DIALECT_ISO},
    [FEATURE_ARRAYS] = {"arrays", "an array", DIALECT_ISO},
    [FEATURE_BOOL] = {"bool", "_Bool", DIALECT_ISO},
    [FEATURE_ENUMS] = {"enums", "enum", DIALECT_ISO},
    [FEATURE_UNIONS] = {"unions", "union", DIALECT_ISO},
    [FEATURE_ANONYMOUS] = {"anonymous", "an anonymous member", DIALECT_ISO},
    [FEATURE_VARARGS] = {"varargs", "a variadic function", DIALECT_ISO},
    [FEATURE_LONG_DOUBLE] = {"long-double", "long double", DIALECT_ISO},
    [FEATURE_COMPLEX] = {"complex", "_Complex", DIALECT_ISO},
    [FEATURE_BIT_FIELDS] = {"bit-fields", "a bit-field", DIALECT_ISO},
    [FEATURE_TYPED_BIT_FIELDS] = {"typed-bit-fields", "a bit-field of a type other than int",
                                  DIALECT_GNU},
    [FEATURE_INT128] = {"int128", "__int128", DIALECT_GNU},
    [FEATURE_FLOAT16] = {"float16", "_Float16", DIALECT_GNU},
    [FEATURE_FLOAT128] = {"float128", "__float128", DIALECT_GNU},
    [FEATURE_VECTORS] = {"vectors", "vector_size", DIALECT_GNU},
    [FEATURE_EXT_VECTORS] = {"ext-vectors", "ext_vector_type", DIALECT_ALL},
    [FEATURE_ALIGNED] = {"aligned", "the aligned attribute", DIALECT_GNU},
    [FEATURE_ALIGNAS] = {"alignas", "_Alignas", DIALECT_ISO},
    [FEATURE_PACKED] = {"packed", "the packed attribute", DIALECT_GNU},
    [FEATURE_PRAGMA_PACK] = {"pragma-pack", "#pragma pack", DIALECT_GNU},
    [FEATURE_ALIGNED_TYPEDEFS] = {"aligned-typedefs", "an aligned typedef", DIALECT_GNU},
    [FEATURE_UNNAMED_BIT_FIELDS] = {"unnamed-bit-fields", "an unnamed bit-field", DIALECT_ISO},
    [FEATURE_ZERO_WIDTH_BIT_FIELDS] = {"zero-width-bit-fields", "a zero-width bit-field",
                                       DIALECT_ISO},
    [FEATURE_EMPTY_STRUCTS] = {"empty-structs", "an empty struct", DIALECT_GNU},
    [FEATURE_PADDING_ONLY] = {"padding-only", "a struct with no named member", DIALECT_GNU},
    [FEATURE_ZERO_LENGTH_ARRAYS] = {"zero-length-arrays", "a zero-length array", DIALECT_GNU},
    [FEATURE_FLEXIBLE_ARRAYS] = {"flexible-arrays", "a flexible array member", DIALECT_ISO},
    [FEATURE_COMPLEX_INTEGERS] = {"complex-integers", "a complex integer", DIALECT_GNU},
    [FEATURE_COMPLEX_FLOAT16] = {"complex-float16", "_Complex _Float16", DIALECT_GNU},
    [FEATURE_COMPLEX_FLOAT128] = {"complex-float128", "complex __float128", DIALECT_GNU},
    [FEATURE_WIDE_ENUMS] = {"wide-enums", "an enum wider than int", DIALECT_GNU},
    [FEATURE_PACKED_ENUMS] = {"packed-enums", "a packed enum", DIALECT_GNU},
    [FEATURE_FIXED_ENUMS] = {"fixed-enums", "an enum with a fixed underlying type", DIALECT_ALL},
    [FEATURE_BF16] = {"bf16", "__bf16", DIALECT_ALL},
    [FEATURE_FP16] = {"fp16", "__fp16", DIALECT_ALL},
    [FEATURE_BF16_VECTORS] = {"bf16-vectors", "a vector of __bf16", DIALECT_ALL},
    [FEATURE_BITINT] = {"bitint", "_BitInt", DIALECT_ALL},
    [FEATURE_WIDE_BITINT] = {"wide-bitint", "_BitInt of over 128 bits", DIALECT_ALL},
    [FEATURE_BITINT_VECTORS] = {"bitint-vectors", "a vector of _BitInt", DIALECT_ALL},
    [FEATURE_COMPLEX_BITINT] = {"complex-bitint", "_Complex _BitInt", DIALECT_ALL},
    [FEATURE_BOOL_VECTORS] = {"bool-vectors", "a vector of _Bool", DIALECT_ALL},
    [FEATURE_ALIGNED_BIT_FIELDS] = {"aligned-bit-fields", "an aligned bit-field", DIALECT_GNU},
    [FEATURE_ALIGNED_POINTERS] = {"aligned-pointers", "the aligned attribute after a star",
                                  DIALECT_GNU},
    [FEATURE_ALIGNED_ENUMS] = {"aligned-enums", "an aligned enum", DIALECT_GNU},
    [FEATURE_MS_STRUCT] = {"ms-struct", "ms_struct", DIALECT_GNU},
    [FEATURE_TRANSPARENT_UNIONS] = {"transparent-unions", "transparent_union", DIALECT_GNU},
    [FEATURE_ATOMIC] = {"atomic", "_Atomic", DIALECT_ISO},
    [FEATURE_NESTED_FLEXIBLE] = {"nested-flexible", "a flexible array in a member or element",
                                 DIALECT_GNU},
    [FEATURE_MS_ABI] = {"ms-abi", "ms_abi", DIALECT_GNU},
};

const char *feature_name(Feature feature)
{
    return FEATURES[feature].name;
}

const char *feature_title(Feature feature)
{
    return FEATURES[feature].title;
}

FeatureSet features_of_dialect(Dialect dialect)
{
    FeatureSet features = 0;

    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (FEATURES[feature].dialect <= dialect)
            features |= FEATURE_BIT(feature);
    return features & ~CONVENTION_FEATURES;
}

Dialect features_dialect(FeatureSet features)
{
    Dialect dialect = DIALECT_ISO;

    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (features & FEATURE_BIT(feature) && FEATURES[feature].dialect > dialect)
            dialect = FEATURES[feature].dialect;
    return dialect;
}

Feature features_commonest(FeatureSet features)
{
    return (Feature)__builtin_ctzll(features);
}

Feature features_rarest(FeatureSet features)
{
    return (Feature)(63 - __builtin_clzll(features));
}

static const struct {
    FeatureSet any_of, need;
} FOUNDATIONS[] = {
    {HAS(TYPED_BIT_FIELDS) | HAS(UNNAMED_BIT_FIELDS) | HAS(ZERO_WIDTH_BIT_FIELDS) |
         HAS(ALIGNED_BIT_FIELDS) | HAS(MS_STRUCT),
     HAS(BIT_FIELDS)},
    {HAS(WIDE_ENUMS) | HAS(PACKED_ENUMS) | HAS(FIXED_ENUMS) | HAS(ALIGNED_ENUMS), HAS(ENUMS)},
    {HAS(EXT_VECTORS) | HAS(BOOL_VECTORS), HAS(VECTORS)},
    {HAS(ZERO_LENGTH_ARRAYS), HAS(ARRAYS)},
    {HAS(NESTED_FLEXIBLE), HAS(FLEXIBLE_ARRAYS)},
    {HAS(COMPLEX_INTEGERS), HAS(COMPLEX)},
    {HAS(COMPLEX_FLOAT16), HAS(COMPLEX) | HAS(FLOAT16)},
    {HAS(BF16_VECTORS), HAS(VECTORS) | HAS(BF16)},
    {HAS(WIDE_BITINT), HAS(BITINT)},
    {HAS(ALIGNED_POINTERS), HAS(POINTERS)},
};

FeatureSet features_founded(FeatureSet features)
{
    for (size_t i = 0; i < sizeof FOUNDATIONS / sizeof *FOUNDATIONS; i++)
        if (FOUNDATIONS[i].need & ~features)
            features &= ~FOUNDATIONS[i].any_of;
    return features;
}

FeatureSet features_foundations(FeatureSet features)
{
    FeatureSet foundations = 0;

    for (size_t i = 0; i < sizeof FOUNDATIONS / sizeof *FOUNDATIONS; i++)
        if (features & FOUNDATIONS[i].any_of)
            foundations |= FOUNDATIONS[i].need;
    return foundations;
}
