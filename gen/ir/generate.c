#include <inttypes.h>

#include "gen/ir/ir.h"

/* Each leaf is several instructions on either side. */
enum { MAX_TYPE_LEAVES = 16, MAX_CASE_LEAVES = 72, MAX_DEPTH = 2, MAX_MEMBERS = 4, MAX_MIXED = 5 };

typedef struct {
    Arena *arena;
    const Target *target;
    FeatureSet allowed;
    Random random;
} Generator;

static const IrType *random_scalar(Generator *generator)
{
    static const IrKind KINDS[] = {IR_POINTER, IR_DOUBLE, IR_DOUBLE, IR_FLOAT, IR_FLOAT,
                                   IR_FLOAT,   IR_HALF,   IR_HALF,   IR_FP128, IR_BFLOAT};
    static const unsigned WIDTHS[] = {1, 8, 8, 16, 16, 32, 32, 64, 128};
    static const unsigned ODD_WIDTHS[] = {2,  4,  7,  9,  17,  24,  31, 33,
                                          48, 63, 65, 96, 127, 192, 256};
    Random *random = &generator->random;

    if (random_chance(random, 40))
        return ir_scalar(RANDOM_PICK(random, KINDS));
    return ir_integer(generator->arena, random_chance(random, 80)
                                            ? RANDOM_PICK(random, WIDTHS)
                                            : RANDOM_PICK(random, ODD_WIDTHS));
}

static const IrType *random_type(Generator *generator, unsigned depth)
{
    static const unsigned LANES[] = {1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 5, 6, 7, 8, 8, 16};
    static const unsigned ELEMENTS[] = {1, 2, 2, 3, 4, 5, 8, 9};
    Random *random = &generator->random;
    unsigned choice = random_below(random, depth < MAX_DEPTH ? 100 : 80);

    if (choice < (depth == 0 ? 30 : 55))
        return random_scalar(generator);
    if (choice < 90) {
        unsigned count = choice < 80 ? RANDOM_PICK(random, LANES) : RANDOM_PICK(random, ELEMENTS);

        return choice < 80
                   ? ir_sequence(generator->arena, IR_VECTOR, count, random_scalar(generator))
                   : ir_sequence(generator->arena, IR_ARRAY, count,
                                 random_type(generator, depth + 1));
    }
    const IrType *members[MAX_MEMBERS];
    unsigned count = random_between(random, 1, MAX_MEMBERS);

    for (unsigned i = 0; i < count; i++)
        members[i] = random_type(generator, depth + 1);
    return ir_struct(generator->arena, members, count);
}

static IrValue random_value(Generator *generator)
{
    const IrType *type = NULL;

    do
        type = random_type(generator, 0);
    while (type->features & ~generator->allowed || type->leaf_count > MAX_TYPE_LEAVES);
    return (IrValue){type, ir_can_extend(type)
                               ? (Extension)random_below(&generator->random, EXTEND_COUNT)
                               : EXTEND_NONE};
}

static void add_arguments(const Generator *generator, IrFunction *function, IrValue value,
                          unsigned count)
{
    for (; count > 0 && function->value_count <= IR_MAX_ARGUMENTS &&
           !(value.type->features & ~generator->allowed) &&
           ir_leaf_count(function) + value.type->leaf_count <= MAX_CASE_LEAVES;
         count--)
        function->values[function->value_count++] = value;
}

/* So that what follows is in the last registers, or on the stack. */
static void use_up_registers(Generator *generator, IrFunction *function)
{
    const Target *target = generator->target;

    for (int is_general = false; is_general <= true; is_general++) {
        unsigned count = is_general ? target->general_arguments : target->vector_arguments;

        if (random_chance(&generator->random, 70))
            add_arguments(generator, function, (IrValue){is_general ? &IR_I64 : &IR_F64},
                          random_between(&generator->random, MAX(count, 2) - 2, count + 1));
    }
}

const Case *ir_generate(Arena *arena, const Target *target, FeatureSet allowed, uint64_t seed,
                        uint64_t index)
{
    Generator generator = {arena, target, allowed & ~target->unmasked, random_stream(seed, index)};
    Random *random = &generator.random;
    IrFunction function = {arena_printf(arena, "f%" PRIu64, index), 1};
    unsigned plan = random_below(random, 100), ending = random_below(random, 100);

    if (plan < 30) {
        unsigned registers = MAX(target->general_arguments, target->vector_arguments);
        IrValue value = random_value(&generator);

        add_arguments(&generator, &function, value, registers + random_between(random, 1, 3));
    } else {
        if (plan < 60)
            use_up_registers(&generator, &function);
        for (unsigned count = random_between(random, 1, MAX_MIXED); count > 0; count--)
            add_arguments(&generator, &function, random_value(&generator), 1);
    }
    if (ending < 40) {
        unsigned last = function.value_count - 1;

        function.returned = ending < 25 ? last : random_between(random, FIRST_ARGUMENT, last);
        function.values[RESULT] = function.values[function.returned];
    } else if (ending < 80) {
        function.values[RESULT] = random_value(&generator);
    }
    /* They show a register or a stack slot that only one side skips. */
    add_arguments(&generator, &function, (IrValue){&IR_I64}, 1);
    add_arguments(&generator, &function, (IrValue){&IR_F64}, 1);
    return ir_case(arena, &function);
}
