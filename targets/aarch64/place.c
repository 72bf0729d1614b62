/* AAPCS64, "Parameter passing rules" and "Result return". Variadic arguments follow the same
 * rules as named ones. */
#include "targets/aarch64/aapcs64.h"

enum { ARGUMENT_REGISTERS = 8 };

/* B.6, C.4 and C.14 all come to this. */
static unsigned marshalling_alignment(const MachineType *machine)
{
    return machine->natural_align_bytes >= 16 ? 16 : 8;
}

static void place_on_stack(ValuePlacement *value, uint64_t size_bytes, const MachineType *machine,
                           Cursor *next)
{
    uint64_t offset = round_up(next->stack_bytes, marshalling_alignment(machine));

    value->edges |= EDGE_SPILLED | (offset != next->stack_bytes ? EDGE_REALIGNED : 0);
    placement_add_piece(value, (Piece){0, size_bytes, NULL, offset});
    next->stack_bytes = offset + round_up(size_bytes, 8);
}

/* C.1 to C.6. */
static void place_simd(ValuePlacement *value, const MachineType *machine, Cursor *next)
{
    uint64_t member_bytes = value->size_bytes / machine->simd_count;

    if (next->vector + machine->simd_count <= ARGUMENT_REGISTERS) {
        value->rules |= RULE_BIT(machine->is_composite ? AAPCS_C2_HOMOGENEOUS : AAPCS_C1_SIMD);
        for (unsigned i = 0; i < machine->simd_count; i++)
            placement_add_piece(value, (Piece){i * member_bytes, member_bytes,
                                               &AAPCS_REGISTERS[V0 + next->vector++], 0});
        return;
    }
    if (next->vector < ARGUMENT_REGISTERS) {
        value->rules |= RULE_BIT(AAPCS_C3_NO_SPLIT);
        value->edges |= EDGE_LEFT_REGISTERS;
    }
    next->vector = ARGUMENT_REGISTERS;
    value->rules |= RULE_BIT(AAPCS_C6_SIMD_STACK);
    if (value->size_bytes >= 16 || machine->is_composite)
        value->rules |= RULE_BIT(AAPCS_C4_STACK_ALIGNMENT);
    place_on_stack(value, value->size_bytes, machine, next);
}

/* C.9 to C.17. */
static void place_general(ValuePlacement *value, uint64_t size_bytes, const MachineType *machine,
                          Cursor *next)
{
    bool is_wide = marshalling_alignment(machine) == 16;

    if (is_wide && next->general % 2 == 1) {
        value->rules |= RULE_BIT(AAPCS_C10_EVEN_REGISTER);
        value->edges |= EDGE_REALIGNED;
        next->general++;
    }
    if (next->general + round_up(size_bytes, 8) / 8 <= ARGUMENT_REGISTERS) {
        AapcsRule integer = size_bytes > 8 ? AAPCS_C11_QUAD_WORD : AAPCS_C9_GENERAL;

        value->rules |= RULE_BIT(machine->is_composite ? AAPCS_C12_COMPOSITE : integer);
        for (uint64_t offset = 0; offset < size_bytes; offset += 8)
            placement_add_piece(value, (Piece){offset, MIN(8, size_bytes - offset),
                                               &AAPCS_REGISTERS[X0 + next->general++], 0});
        return;
    }
    if (next->general < ARGUMENT_REGISTERS) {
        value->rules |= RULE_BIT(AAPCS_C13_NO_SPLIT);
        value->edges |= EDGE_LEFT_REGISTERS;
    }
    next->general = ARGUMENT_REGISTERS;
    value->rules |= RULE_BIT(machine->is_composite ? AAPCS_C15_COMPOSITE_STACK : AAPCS_C17_STACK) |
                    (is_wide ? RULE_BIT(AAPCS_C14_STACK_ALIGNMENT) : 0);
    place_on_stack(value, size_bytes, machine, next);
}

/* Stages B and C. */
static void place_argument(ValuePlacement *value, const MachineType *machine, Cursor *next)
{
    static const MachineType POINTER = {.natural_align_bytes = 8};

    if (machine->simd_count > 0) {
        place_simd(value, machine, next);
    } else if (value->size_bytes > 16) {
        value->rules |= RULE_BIT(AAPCS_B4_BY_REFERENCE);
        value->edges |= EDGE_IN_MEMORY;
        value->is_by_reference = true;
        place_general(value, 8, &POINTER, next);
        return;
    } else if (value->size_bytes > 0) {
        place_general(value, value->size_bytes, machine, next);
    } else {
        value->rules |= RULE_BIT(AAPCS_EMPTY);
        if (marshalling_alignment(machine) == 16 && next->general % 2 == 1)
            value->silence = "AAPCS64 does not say whether C.10 aligns a composite with no members";
    }
    if (machine->simd_count == 0 && MAX(value->align_bytes, 8) != marshalling_alignment(machine))
        value->rules |= RULE_BIT(AAPCS_B6_ADJUSTED);
}

static void place_result(ValuePlacement *value, const MachineType *machine)
{
    place_argument(value, machine, &(Cursor){0});
    value->rules &= ~RULE_BIT(AAPCS_B6_ADJUSTED);
    value->rules |= RULE_BIT(AAPCS_RESULT_REGISTERS);
    if (value->is_by_reference) {
        value->rules = RULE_BIT(AAPCS_RESULT_MEMORY);
        value->pieces[0].reg = &AAPCS_REGISTERS[X8];
    }
}

static bool marshals_alike(const MachineType *a, const MachineType *b)
{
    return a->simd_count == b->simd_count && marshalling_alignment(a) == marshalling_alignment(b);
}

void aapcs_place(Layouts *layouts, const Variant *variant, const Signature *signature,
                 unsigned index, Placement *placement)
{
    const Type *type = type_unaligned(signature->values[index].type);
    ValuePlacement *value = &placement->values[index];

    (void)variant;
    placement->stack_align_bytes = 16;
    if (type->kind == TYPE_VOID)
        return;
    MachineType machine = aapcs_classify(layouts, type);

    value->rules = machine.rules;
    value->silence = machine.silence;
    if (index == RESULT) {
        place_result(value, &machine);
        return;
    }
    if (type->is_transparent) {
        MachineType first = aapcs_classify(layouts, type->members[0].type);

        if (!marshals_alike(&first, &machine))
            value->silence = "AAPCS64 does not describe transparent_union";
    }
    place_argument(value, &machine, &placement->used);
}
