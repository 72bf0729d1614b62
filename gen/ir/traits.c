#include "gen/ir/traits.h"

#include "gen/ir/ir.h"

typedef enum {
    SHAPE_ARGUMENT = 1 << 0,
    SHAPE_RESULT = 1 << 1,
    SHAPE_LATE = 1 << 2, /* the registers of its kind run out in it, or before it */
    SHAPE_MANY_PARTS = 1 << 3,
    SHAPE_NARROW = 1 << 4,
    SHAPE_EXTENDED = 1 << 5,
    SHAPE_ONE_LANE = 1 << 6,
    SHAPE_ODD_LANES = 1 << 7, /* not a power of two */
    SHAPE_SHORT_VECTOR = 1 << 8,
    SHAPE_LONG_VECTOR = 1 << 9,
    SHAPE_SPLIT_MEMBER = 1 << 10, /* a scalar or a vector in an aggregate takes several registers */
} Shape;

const char *const IR_SHAPE_NAMES[] = {"argument",     "result",      "late",         "many-parts",
                                      "narrow",       "extended",    "one-lane",     "odd-lanes",
                                      "short-vector", "long-vector", "split-member", NULL};

enum { REGISTER_BITS = 64, VECTOR_BITS = 128, FEW_PARTS = 4, SPLIT_RARITY = 4, PART_WEIGHT = 12 };

static unsigned type_weight(const IrType *type)
{
    static const unsigned OF_KINDS[] = {[IR_DOUBLE] = 2, [IR_FLOAT] = 3,  [IR_POINTER] = 5,
                                        [IR_HALF] = 8,   [IR_FP128] = 10, [IR_BFLOAT] = 11};
    static const unsigned OF_WIDTHS[IR_MAX_BITS + 1] = {
        [64] = 1, [32] = 4, [8] = 6, [16] = 7, [128] = 9, [1] = 12};
    unsigned weight = PART_WEIGHT;

    if (type->kind == IR_INTEGER)
        return OF_WIDTHS[type->bits] ? OF_WIDTHS[type->bits] : PART_WEIGHT + type->bits;
    if (type->count == 0)
        return OF_KINDS[type->kind];
    for (unsigned i = 0; i < type->count; i++)
        weight += PART_WEIGHT + type_weight(type->parts[i]);
    return weight + (type->kind == IR_STRUCT);
}

unsigned ir_weight(IrValue value)
{
    return value.type ? EXTEND_COUNT * type_weight(value.type) + value.extension : 0;
}

static uint64_t vector_shapes(const IrType *vector)
{
    unsigned count = vector->count, bits = count * vector->parts[0]->bits;

    return (count == 1 ? SHAPE_ONE_LANE : 0) | (count & (count - 1) ? SHAPE_ODD_LANES : 0) |
           (bits < REGISTER_BITS ? SHAPE_SHORT_VECTOR : 0) |
           (bits > VECTOR_BITS ? SHAPE_LONG_VECTOR : 0);
}

static bool is_general(const IrType *type)
{
    return type->kind == IR_INTEGER || type->kind == IR_POINTER;
}

/* Only an estimate: how a vector is split up is the back end's choice. */
static unsigned own_registers(const IrType *type)
{
    unsigned bits = type->count > 0 ? type->count * type->parts[0]->bits : type->bits;

    return ir_is_aggregate(type)
               ? 0
               : (bits - 1) / (is_general(type) ? REGISTER_BITS : VECTOR_BITS) + 1;
}

static uint64_t type_shapes(const IrType *type)
{
    uint64_t shapes = type->kind == IR_VECTOR ? vector_shapes(type) : 0;

    for (unsigned i = 0; i < type->count; i++) {
        shapes |= type_shapes(type->parts[i]);
        shapes |=
            ir_is_aggregate(type) && own_registers(type->parts[i]) > 1 ? SHAPE_SPLIT_MEMBER : 0;
    }
    return shapes | (type->count == 0 && type->bits < 32 ? SHAPE_NARROW : 0) |
           (ir_is_aggregate(type) && type->leaf_count > FEW_PARTS ? SHAPE_MANY_PARTS : 0);
}

static bool has_split_integer(const IrType *type)
{
    for (unsigned i = 0; i < type->count; i++)
        if (has_split_integer(type->parts[i]))
            return true;
    return type->kind == IR_INTEGER && own_registers(type) > 1;
}

/* i128 is the plainest integer that takes several registers, and stands for all that do. */
static Traits type_traits(const IrType *type)
{
    return (Traits){type->features | (has_split_integer(type) ? HAS(INT128) : 0),
                    type_shapes(type)};
}

bool ir_is_within(const IrType *simpler, const IrType *type)
{
    Traits traits = type_traits(type);

    traits.features |= HAS(FLOATS);
    return traits_include(traits, type_traits(simpler));
}

IrValue ir_filler(const IrType *type)
{
    while (ir_is_aggregate(type))
        type = type->parts[0];
    return (IrValue){is_general(type) ? &IR_I64 : &IR_F64};
}

static unsigned registers_taken(const IrType *type, bool of_general)
{
    unsigned count = 0;

    for (unsigned i = 0; ir_is_aggregate(type) && i < type->count; i++)
        count += registers_taken(type->parts[i], of_general);
    return count + (is_general(type) == of_general ? own_registers(type) : 0);
}

static bool is_late(const Target *target, const IrFunction *function, unsigned value,
                    bool of_general)
{
    unsigned count = 0;

    for (unsigned i = FIRST_ARGUMENT; i <= value; i++)
        count += registers_taken(function->values[i].type, of_general);
    return registers_taken(function->values[value].type, of_general) > 0 &&
           count > (of_general ? target->general_arguments : target->vector_arguments);
}

Traits ir_value_traits(const Target *target, const IrFunction *function, unsigned value)
{
    const IrType *type = function->values[value].type;
    unsigned argument = value == RESULT ? function->returned : value;

    if (type == NULL)
        return (Traits){0, 0};
    Traits traits = type_traits(type);

    traits.shapes |= function->values[value].extension != EXTEND_NONE ? SHAPE_EXTENDED : 0;
    traits.shapes |= argument == function->returned || value == RESULT ? SHAPE_RESULT : 0;
    if (argument == RESULT)
        return traits;
    traits.shapes |= SHAPE_ARGUMENT;
    if (is_late(target, function, argument, true) || is_late(target, function, argument, false))
        traits.shapes |= SHAPE_LATE;
    return traits;
}

Profile ir_profile(Arena *arena, Scope scope, const Case *subject)
{
    const IrFunction *function = function_of(subject);
    Traits *parts = ARENA_NEW(arena, Traits, function->value_count);

    for (unsigned i = 0; i < function->value_count; i++)
        parts[i] = ir_value_traits(scope.target, function, i);
    return (Profile){parts, function->value_count};
}

static int rarity(Traits traits)
{
    return 2 * __builtin_popcountll(traits.features & ~HAS(FLOATS)) +
           __builtin_popcountll(traits.shapes) +
           (traits.shapes & SHAPE_SPLIT_MEMBER ? SPLIT_RARITY : 0);
}

/* Those of the rarest value. Floats are among the plainest parts, and so tell nothing. */
Traits ir_needs(Scope scope, const Case *subject, Symptom symptom)
{
    const IrFunction *function = function_of(subject);
    Traits needs = {0, 0};

    (void)symptom;
    for (unsigned i = 0; i < function->value_count; i++) {
        Traits traits = ir_value_traits(scope.target, function, i);

        if (rarity(traits) >= rarity(needs))
            needs = traits;
    }
    needs.features &= needs.features == HAS(FLOATS) ? needs.features : ~HAS(FLOATS);
    return needs;
}

/* A back end that mishandles a rare type does so in any argument or result, and one that mishandles
 * the pieces of a member does so whatever they are pieces of. */
Traits ir_essence(Traits needs)
{
    FeatureSet aggregates = HAS(ARRAYS) | HAS(STRUCTS);
    FeatureSet rare = needs.features & ~(ORDINARY_FEATURES | HAS(VECTORS));

    if (needs.shapes & SHAPE_SPLIT_MEMBER)
        return (Traits){needs.features & aggregates, SHAPE_SPLIT_MEMBER};
    return rare ? (Traits){needs.features & (rare | HAS(VECTORS) | aggregates), 0} : needs;
}
