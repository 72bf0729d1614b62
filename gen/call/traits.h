/* The shapes that tell causes apart where the features of C do not. */
#pragma once

#include "gen/traits.h"
#include "signature/signature.h"
#include "targets/abi.h"

typedef enum {
    /* Somewhere in the type. */
    SHAPE_FLOATING = 1 << 0, /* or any vector, which takes the same registers */
    SHAPE_NESTED = 1 << 1,
    SHAPE_PADDED = 1 << 2,
    SHAPE_MISALIGNED = 1 << 3,
    SHAPE_LOWERED_ALIGNMENT = 1 << 4,
    SHAPE_RAISED_ALIGNMENT = 1 << 5,
    SHAPE_ATOMIC_RECORD = 1 << 6,
    SHAPE_ZERO_SIZE_PART = 1 << 7,
    SHAPE_BITINT_OVER_64 = 1 << 8,
    SHAPE_TINY_VECTOR = 1 << 9,
    SHAPE_SHORT_VECTOR = 1 << 10,
    SHAPE_WIDE_VECTOR = 1 << 11,
    SHAPE_ONE_LANE = 1 << 12,
    SHAPE_ODD_LANES = 1 << 13,
    SHAPE_FLOATING_LANES = 1 << 14,
    SHAPE_INTEGER_LANES = 1 << 15,
    SHAPE_MIXED = 1 << 16,        /* floating and other members side by side */
    SHAPE_UNEVEN_ARRAY = 1 << 17, /* of composites that lie differently in their registers */
    SHAPE_ODD_ATOMIC = 1 << 18,   /* of a size that is no power of two */
    /* The value as a whole. */
    SHAPE_RECORD = 1 << 19,
    SHAPE_BARE = 1 << 20,
    SHAPE_SMALL = 1 << 21,
    SHAPE_LARGE = 1 << 22,
    SHAPE_OVER_ALIGNED = 1 << 23,
    SHAPE_NARROW = 1 << 24,    /* a scalar that is smaller than a filler */
    SHAPE_VALUELESS = 1 << 25, /* all of its bytes are padding */
    /* Its place in the call. The Edges follow. */
    SHAPE_RESULT = 1 << 26,
    SHAPE_VARIADIC = 1 << 27,
    SHAPE_FIRST_EDGE = 1 << 28,
} Shapes;

/* After the Edges come those of the call's form, which every value has. The pointer form has none,
 * so a cause that needs no form is known in all. */
#define SHAPE_FIRST_FORM ((uint64_t)1 << 32)
#define FORM_SHAPES (~(SHAPE_FIRST_FORM - 1))

/* By bit. Baselines store them, so a name keeps its meaning. */
extern const char *const SHAPE_NAMES[];

/* The ways in which a vector can differ from one of 8 or 16 bytes with several lanes. */
#define ODD_VECTOR_SHAPES (SHAPE_TINY_VECTOR | SHAPE_WIDE_VECTOR | SHAPE_ONE_LANE | SHAPE_ODD_LANES)

/* Those that hold somewhere in the type. */
uint64_t type_shapes(Layouts *layouts, const Type *type);
uint64_t vector_shapes(Layouts *layouts, const Type *vector);
/* Those of the type, which hold wherever it stands. */
Traits type_traits(Layouts *layouts, const Type *type);
Profile signature_profile(Arena *arena, Layouts *layouts, const Signature *signature,
                          const Placement *placement);
/* The least ordinary value; of equals, the last. */
unsigned signature_culprit(const Signature *signature);
