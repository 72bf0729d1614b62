/* "Parameter passing", "Varargs" and "Return values". */
#include "targets/ms_x64/ms.h"

/* The kinds of type that the document tells apart. */
typedef enum {
    SORT_INTEGER,
    SORT_FLOATING,
    SORT_M64,
    SORT_M128,
    SORT_RECORD,
    SORT_FOREIGN, /* Microsoft's C lacks it, or the document never names it */
} Sort;

const Register *ms_integer_register(unsigned position)
{
    static const SysvRegister BY_POSITION[MS_REGISTER_POSITIONS] = {RCX, RDX, R8, R9};

    g_assert(position < MS_REGISTER_POSITIONS);
    return &SYSV_REGISTERS[BY_POSITION[position]];
}

static bool fits_register(uint64_t size_bytes)
{
    return size_bytes == 1 || size_bytes == 2 || size_bytes == 4 || size_bytes == 8;
}

static Sort sort_of(Layouts *layouts, const Type *type)
{
    uint64_t size_bytes = layout_size(layouts, type);

    type = type_bare(type);
    if (type_is_record(type))
        return SORT_RECORD;
    if (type_is_vector(type) && size_bytes == 16)
        return SORT_M128;
    if (type_is_vector(type))
        return size_bytes == 8 && type_is_integer(type->element) ? SORT_M64 : SORT_FOREIGN;
    if (type_is_scalar(type, SCALAR_FLOAT) || type_is_scalar(type, SCALAR_DOUBLE))
        return SORT_FLOATING;
    return (type_is_integer(type) || type_is_pointer(type)) && size_bytes <= 8 ? SORT_INTEGER
                                                                               : SORT_FOREIGN;
}

static void take_register(ValuePlacement *value, const Register *reg)
{
    placement_add_piece(
        value, (Piece){0, value->is_by_reference ? MS_SLOT_BYTES : value->size_bytes, reg, 0});
}

static void place_result(ValuePlacement *value, Sort sort, Cursor *arguments)
{
    if (sort == SORT_FOREIGN)
        value->silence = "Microsoft's document does not say how a result of this type comes back";
    if (sort == SORT_FLOATING || sort == SORT_M128) {
        value->rules |= RULE_BIT(MS_XMM_RESULT);
        take_register(value, &SYSV_REGISTERS[XMM0]);
    } else if (fits_register(value->size_bytes)) {
        value->rules |= RULE_BIT(sort == SORT_RECORD ? MS_RECORD_RESULT : MS_INTEGER_RESULT);
        take_register(value, &SYSV_REGISTERS[RAX]);
    } else {
        value->rules |= RULE_BIT(MS_HIDDEN_POINTER);
        value->edges |= EDGE_IN_MEMORY;
        value->is_by_reference = true;
        take_register(value, ms_integer_register(arguments->general++));
    }
}

/* The rule on sizes is for any argument, so it also settles the large types that MSVC lacks. */
static void classify_argument(ValuePlacement *value, Sort sort, bool is_named)
{
    if (!fits_register(value->size_bytes)) {
        value->rules |= RULE_BIT(MS_BY_REFERENCE);
        value->edges |= EDGE_IN_MEMORY;
        value->is_by_reference = true;
    } else if (sort == SORT_FOREIGN) {
        value->silence = "Microsoft's document does not say whether a small argument of this type "
                         "counts as an integer or as floating";
    } else if (sort == SORT_RECORD || sort == SORT_M64) {
        value->rules |= RULE_BIT(MS_AS_INTEGER);
    }
    if (!is_named)
        value->rules |= RULE_BIT(MS_VARIADIC);
}

/* Each argument has one position, and leaves the other kind of register there unused. */
static void take_position(ValuePlacement *value, bool is_floating, bool is_named, Cursor *next)
{
    if (next->general == MS_REGISTER_POSITIONS) {
        value->rules |= RULE_BIT(MS_STACK_SLOT);
        value->edges |= EDGE_SPILLED;
        placement_add_piece(value,
                            (Piece){0, value->is_by_reference ? MS_SLOT_BYTES : value->size_bytes,
                                    NULL, MS_SHADOW_BYTES + next->stack_bytes});
        next->stack_bytes += MS_SLOT_BYTES;
        return;
    }
    unsigned position = next->general++;

    value->rules |= RULE_BIT(!is_floating ? MS_INTEGER
                             : is_named   ? MS_FLOATING
                                          : MS_VARIADIC_FLOATING);
    if (!is_floating || !is_named)
        take_register(value, ms_integer_register(position));
    if (is_floating)
        take_register(value, &SYSV_REGISTERS[XMM0 + position]);
}

void ms_place(Layouts *layouts, const Variant *variant, const Signature *signature, unsigned index,
              Placement *placement)
{
    const Type *type = type_unaligned(signature->values[index].type);
    ValuePlacement *value = &placement->values[index];
    bool is_named = index < signature->first_variadic;

    (void)variant; /* no register wider than xmm carries a value */
    placement->stack_align_bytes = 16;
    if (type->kind == TYPE_VOID)
        return;
    Sort sort = sort_of(layouts, type);

    if (value->size_bytes == 0)
        value->silence = "Microsoft's C has no value of size zero";
    if (index == RESULT) {
        place_result(value, sort, &placement->used);
        return;
    }
    classify_argument(value, sort, is_named);
    take_position(value, sort == SORT_FLOATING, is_named, &placement->used);
    if (type->is_transparent) {
        Sort first = sort_of(layouts, type->members[0].type);

        if (!value->is_by_reference && (first == SORT_FLOATING || first == SORT_FOREIGN))
            value->silence = "Microsoft's document does not describe transparent_union";
    }
}
