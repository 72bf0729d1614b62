/* The parts of C that a signature can use. The generator mixes them, `--without` drops them,
 * and each compiler is asked which of them it has. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* From the commonest to the rarest. */
typedef enum {
    FEATURE_FLOATS,
    FEATURE_STRUCTS,
    FEATURE_POINTERS,
    FEATURE_FUNCTION_POINTERS,
    FEATURE_ARRAYS,
    FEATURE_BOOL,
    FEATURE_ENUMS,
    FEATURE_UNIONS,
    FEATURE_ANONYMOUS,
    FEATURE_VARARGS,
    FEATURE_LONG_DOUBLE,
    FEATURE_COMPLEX,
    FEATURE_BIT_FIELDS,
    FEATURE_TYPED_BIT_FIELDS,
    FEATURE_INT128,
    FEATURE_FLOAT16,
    FEATURE_FLOAT128,
    FEATURE_VECTORS,
    FEATURE_EXT_VECTORS,
    FEATURE_ALIGNAS,
    FEATURE_ALIGNED,
    FEATURE_PACKED,
    FEATURE_PRAGMA_PACK,
    FEATURE_ALIGNED_TYPEDEFS,
    FEATURE_UNNAMED_BIT_FIELDS,
    FEATURE_ZERO_WIDTH_BIT_FIELDS,
    FEATURE_PADDING_ONLY,
    FEATURE_EMPTY_STRUCTS,
    FEATURE_ZERO_LENGTH_ARRAYS,
    FEATURE_FLEXIBLE_ARRAYS,
    FEATURE_COMPLEX_INTEGERS,
    FEATURE_COMPLEX_FLOAT16,
    FEATURE_COMPLEX_FLOAT128,
    FEATURE_WIDE_ENUMS,
    FEATURE_PACKED_ENUMS,
    FEATURE_FIXED_ENUMS,
    FEATURE_BF16,
    FEATURE_FP16,
    FEATURE_BF16_VECTORS,
    FEATURE_BITINT,
    FEATURE_WIDE_BITINT,
    FEATURE_BITINT_VECTORS,
    FEATURE_COMPLEX_BITINT,
    FEATURE_BOOL_VECTORS,
    FEATURE_ALIGNED_BIT_FIELDS,
    FEATURE_ALIGNED_POINTERS,
    FEATURE_ALIGNED_ENUMS,
    FEATURE_MS_STRUCT,
    FEATURE_TRANSPARENT_UNIONS,
    FEATURE_ATOMIC,
    FEATURE_NESTED_FLEXIBLE,
    FEATURE_MS_ABI,
    FEATURE_COUNT
} Feature;

typedef uint64_t FeatureSet;

#define FEATURE_BIT(feature) ((FeatureSet)1 << (feature))
#define HAS(name) FEATURE_BIT(FEATURE_##name)

/* The features that have no rules or corners of their own. */
#define ORDINARY_FEATURES                                                                          \
    (HAS(FLOATS) | HAS(STRUCTS) | HAS(POINTERS) | HAS(FUNCTION_POINTERS) | HAS(ARRAYS) |           \
     HAS(BOOL) | HAS(UNIONS) | HAS(TYPED_BIT_FIELDS))

/* Those of a whole signature, which `--convention` chooses. They are in no dialect's set. */
#define CONVENTION_FEATURES HAS(MS_ABI)

/* The values of `--types`; each includes those before it. */
typedef enum { DIALECT_ISO, DIALECT_GNU, DIALECT_ALL } Dialect;

/* As `--without` takes it, such as "bit-fields". */
const char *feature_name(Feature feature);
/* As a programmer would say it, such as "_BitInt". */
const char *feature_title(Feature feature);

FeatureSet features_of_dialect(Dialect dialect);
/* The smallest dialect in which all of `features` can be written. */
Dialect features_dialect(FeatureSet features);
/* The more general features that these are forms of, or act on. */
FeatureSet features_foundations(FeatureSet features);
/* Without those that lack a foundation, and so can be in no type. */
FeatureSet features_founded(FeatureSet features);
/* `features` is not empty. */
Feature features_commonest(FeatureSet features);
Feature features_rarest(FeatureSet features);
