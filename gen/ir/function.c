#include "gen/ir/function.h"

const char *const EXTENSION_NAMES[EXTEND_COUNT] = {
    [EXTEND_NONE] = "", [EXTEND_SIGN] = "signext", [EXTEND_ZERO] = "zeroext"};

const IrType IR_I64 = {"i64", IR_INTEGER, 64, .leaf_count = 1};
const IrType IR_F64 = {"double", IR_DOUBLE, 64, .leaf_count = 1, .features = HAS(FLOATS)};

const IrType *ir_scalar(IrKind kind)
{
    static const IrType SCALARS[] = {
        [IR_POINTER] = {"ptr", IR_POINTER, 64, .leaf_count = 1, .features = HAS(POINTERS)},
        [IR_FLOAT] = {"float", IR_FLOAT, 32, .leaf_count = 1, .features = HAS(FLOATS)},
        [IR_HALF] = {"half", IR_HALF, 16, .leaf_count = 1, .features = HAS(FLOAT16)},
        [IR_FP128] = {"fp128", IR_FP128, 128, .leaf_count = 1, .features = HAS(FLOAT128)},
        [IR_BFLOAT] = {"bfloat", IR_BFLOAT, 16, .leaf_count = 1, .features = HAS(BF16)},
    };

    return kind == IR_DOUBLE ? &IR_F64 : &SCALARS[kind];
}

static FeatureSet integer_features(unsigned bits)
{
    if (bits == 1)
        return HAS(BOOL);
    if (bits >= 128)
        return bits == 128 ? HAS(INT128) : HAS(WIDE_BITINT);
    return bits < 8 || (bits & (bits - 1)) != 0 ? HAS(BITINT) : 0;
}

const IrType *ir_integer(Arena *arena, unsigned bits)
{
    IrType type = {JOIN(arena, "i", arena_number(arena, bits)), IR_INTEGER, bits, .leaf_count = 1,
                   .features = integer_features(bits)};

    return ARENA_DUP(arena, IrType, &type, 1);
}

static const IrType *compose(Arena *arena, IrType whole)
{
    for (unsigned i = 0; i < whole.count; i++) {
        whole.leaf_count += whole.parts[i]->leaf_count;
        whole.features |= whole.parts[i]->features;
    }
    return ARENA_DUP(arena, IrType, &whole, 1);
}

const IrType *ir_sequence(Arena *arena, IrKind kind, unsigned count, const IrType *element)
{
    const IrType **parts = ARENA_NEW(arena, const IrType *, count);
    bool is_vector = kind == IR_VECTOR;

    for (unsigned i = 0; i < count; i++)
        parts[i] = element;
    return compose(arena, (IrType){arena_printf(arena, is_vector ? "<%u x %s>" : "[%u x %s]", count,
                                                element->text),
                                   kind, .count = count, .parts = parts,
                                   .features = is_vector ? HAS(VECTORS) : HAS(ARRAYS)});
}

const IrType *ir_struct(Arena *arena, const IrType *const *members, unsigned count)
{
    const char *text = "{";

    for (unsigned i = 0; i < count; i++)
        text = JOIN(arena, text, " ", members[i]->text, i + 1 < count ? "," : " }");
    return compose(arena, (IrType){text, IR_STRUCT, .count = count,
                                   .parts = ARENA_DUP(arena, const IrType *, members, count),
                                   .features = HAS(STRUCTS)});
}

unsigned ir_leaf_count(const IrFunction *function)
{
    unsigned count = 0;

    for (unsigned i = 0; i < function->value_count; i++)
        count += ir_own_leaves(function, i);
    return count;
}

void ir_set_value(IrFunction *function, unsigned index, IrValue value)
{
    function->values[index] = value;
    if (index == RESULT || index == function->returned)
        function->values[RESULT] = function->values[function->returned] = value;
}

const Case *ir_case(Arena *arena, const IrFunction *function)
{
    return (const Case *)ARENA_DUP(arena, IrFunction, function, 1);
}

static const IrType *copy_type(Arena *arena, const IrType *type)
{
    if (type->count == 0)
        return type->kind == IR_INTEGER ? ir_integer(arena, type->bits) : type;
    if (type->kind != IR_STRUCT)
        return ir_sequence(arena, type->kind, type->count, copy_type(arena, type->parts[0]));
    const IrType **members = ARENA_NEW(arena, const IrType *, type->count);

    for (unsigned i = 0; i < type->count; i++)
        members[i] = copy_type(arena, type->parts[i]);
    return ir_struct(arena, members, type->count);
}

const Case *ir_copy(Arena *arena, const Case *subject)
{
    IrFunction copy = *function_of(subject);

    copy.name = arena_strdup(arena, copy.name);
    for (IrValue *value = copy.values; value < copy.values + copy.value_count; value++)
        value->type = value->type ? copy_type(arena, value->type) : NULL;
    return ir_case(arena, &copy);
}

FeatureSet ir_features(const Case *subject)
{
    const IrFunction *function = function_of(subject);
    FeatureSet features = 0;

    for (unsigned i = 0; i < function->value_count; i++)
        features |= function->values[i].type ? function->values[i].type->features : 0;
    return features;
}
