/* psABI 3.2.3, "Passing" and "Returning of Values". */
#include <string.h>

#include "targets/x86_64/sysv.h"

enum { INTEGER_ARGUMENT_REGISTERS = 6, SSE_ARGUMENT_REGISTERS = 8, X87_VALUE_BYTES = 10 };

typedef SysvRegister Sequence[INTEGER_ARGUMENT_REGISTERS];

static const Sequence INTEGER_ARGUMENTS = {RDI, RSI, RDX, RCX, R8, R9};
static const Sequence INTEGER_RESULTS = {RAX, RDX};

static unsigned count_class(const Classes *classes, Class class)
{
    unsigned count = 0;

    for (unsigned i = 0; i < MAX_EIGHTBYTES; i++)
        count += classes->of[i] == class;
    return count;
}

static void take_registers(ValuePlacement *value, const Classes *classes, const Sequence integers,
                           Cursor *next)
{
    for (uint64_t offset = 0; offset < value->size_bytes; offset += 8) {
        Piece piece = {.offset_bytes = offset, .size_bytes = MIN(8, value->size_bytes - offset)};

        switch (classes->of[offset / 8]) {
        case INTEGER:
            g_assert(next->general < INTEGER_ARGUMENT_REGISTERS);
            piece.reg = &SYSV_REGISTERS[integers[next->general++]];
            placement_add_piece(value, piece);
            break;
        case SSE:
            piece.reg = &SYSV_REGISTERS[XMM0 + next->vector++];
            placement_add_piece(value, piece);
            break;
        case SSEUP:
            value->pieces[value->piece_count - 1].size_bytes += 8;
            break;
        default:
            value->rules |= RULE_BIT(SYSV_PADDING);
        }
    }
}

static void place_result(ValuePlacement *value, const Classes *classes, Cursor *arguments)
{
    switch (classes->of[0]) {
    case MEMORY:
        value->rules |= RULE_BIT(SYSV_HIDDEN_POINTER);
        value->edges |= EDGE_IN_MEMORY;
        value->is_by_reference = true;
        placement_add_piece(value, (Piece){0, 8, &SYSV_REGISTERS[RDI], 0});
        arguments->general++;
        break;
    case X87:
        value->rules |= RULE_BIT(SYSV_X87_RESULT);
        placement_add_piece(value, (Piece){0, X87_VALUE_BYTES, &SYSV_REGISTERS[ST0], 0});
        break;
    case COMPLEX_X87:
        value->rules |= RULE_BIT(SYSV_COMPLEX_X87_RESULT);
        placement_add_piece(value, (Piece){0, X87_VALUE_BYTES, &SYSV_REGISTERS[ST0], 0});
        placement_add_piece(value, (Piece){16, X87_VALUE_BYTES, &SYSV_REGISTERS[ST0 + 1], 0});
        break;
    default:
        value->rules |= RULE_BIT(SYSV_RETURN_REGISTERS);
        take_registers(value, classes, INTEGER_RESULTS, &(Cursor){0});
    }
}

/* `align_bytes` is the type's own; the value's may come from a typedef. */
static void place_on_stack(ValuePlacement *value, unsigned align_bytes, Placement *placement)
{
    uint64_t next = placement->used.stack_bytes, offset = round_up(next, align_bytes);

    if (round_up(next, value->align_bytes) != offset ||
        MAX(value->align_bytes, 16) != MAX(align_bytes, 16))
        value->silence = "the psABI does not say whether a typedef's alignment is the argument's";
    if (offset != next) {
        value->rules |= RULE_BIT(SYSV_STACK_ALIGNMENT);
        value->edges |= EDGE_REALIGNED;
    }
    value->rules |= RULE_BIT(SYSV_STACK_SLOT);
    placement_add_piece(value, (Piece){0, value->size_bytes, NULL, offset});
    placement->used.stack_bytes = offset + round_up(value->size_bytes, 8);
    /* 3.2.2: the whole argument area is aligned for its strictest argument. */
    placement->stack_align_bytes = MAX(placement->stack_align_bytes, align_bytes);
}

/* An argument that spills uses no registers, so a later, smaller one may still get them. */
static bool fits_registers(ValuePlacement *value, const Classes *classes, const Cursor *used)
{
    unsigned integers = count_class(classes, INTEGER), sses = count_class(classes, SSE);
    unsigned integers_left = INTEGER_ARGUMENT_REGISTERS - used->general;
    unsigned sses_left = SSE_ARGUMENT_REGISTERS - used->vector;

    if (integers <= integers_left && sses <= sses_left) {
        value->rules |= (integers ? RULE_BIT(SYSV_INTEGER) : 0) | (sses ? RULE_BIT(SYSV_SSE) : 0);
        return true;
    }
    value->edges |= EDGE_SPILLED;
    if ((integers > 0 && integers_left > 0) || (sses > 0 && sses_left > 0)) {
        value->edges |= EDGE_LEFT_REGISTERS;
        value->rules |= RULE_BIT(SYSV_NO_SPLIT);
    }
    return false;
}

static bool is_memory_argument(ValuePlacement *value, const Classes *classes, bool is_named)
{
    if (classes->of[0] == X87 || classes->of[0] == COMPLEX_X87)
        value->rules |= RULE_BIT(SYSV_X87_ARGUMENT);
    else if (!is_named && count_class(classes, SSEUP) > 1)
        value->rules |= RULE_BIT(SYSV_VARIADIC_WIDE_VECTOR);
    else if (classes->of[0] != MEMORY)
        return false;
    value->edges |= EDGE_IN_MEMORY;
    return true;
}

/* The document does not ask for this, but every compiler does it and clang's callees need it. */
static Extension customary_extension(const Type *type, uint64_t size_bytes)
{
    if (type->is_transparent)
        type = type_bare(type->members[0].type);
    if (!type_is_integer(type) || type->kind == TYPE_BITINT || size_bytes >= 4)
        return EXTEND_NONE;
    return type_is_unsigned(type) ? EXTEND_ZERO : EXTEND_SIGN;
}

void sysv_place(Layouts *layouts, const Variant *variant, const Signature *signature,
                unsigned index, Placement *placement)
{
    const Type *type = type_unaligned(signature->values[index].type);
    ValuePlacement *value = &placement->values[index];

    placement->stack_align_bytes = MAX(placement->stack_align_bytes, 16);
    if (type->kind == TYPE_VOID)
        return;
    Classes classes = sysv_classify(layouts, variant, type);

    value->rules = classes.rules;
    value->silence = classes.silence;
    if (index == RESULT) {
        place_result(value, &classes, &placement->used);
        return;
    }
    if (type->is_transparent) {
        Classes first = sysv_classify(layouts, variant, type->members[0].type);

        if (memcmp(first.of, classes.of, sizeof classes.of) != 0)
            value->silence = "the psABI does not describe transparent_union";
    }
    value->extension = customary_extension(type, value->size_bytes);
    if (is_memory_argument(value, &classes, index < signature->first_variadic) ||
        !fits_registers(value, &classes, &placement->used))
        place_on_stack(value, layout_of(layouts, type)->align_bytes, placement);
    else
        take_registers(value, &classes, INTEGER_ARGUMENTS, &placement->used);
}
