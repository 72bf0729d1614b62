/* RISC-V psABI, "Integer Calling Convention" and "Hardware Floating-Point Calling Convention". */
#include "targets/riscv64/lp64d.h"

enum { ARGUMENT_REGISTERS = 8 };

/* All that the integer convention asks of a value. */
typedef struct {
    uint64_t size_bytes;
    unsigned align_bytes;
    bool is_variadic;
} Extent;

/* The bytes from `offset_bytes` on. */
static void place_on_stack(ValuePlacement *value, Extent extent, uint64_t offset_bytes,
                           Cursor *next)
{
    uint64_t size_bytes = extent.size_bytes - offset_bytes;
    uint64_t at =
        round_up(next->stack_bytes, CLAMP(extent.align_bytes, XLEN_BYTES, STACK_ALIGN_BYTES));

    value->rules |= RULE_BIT(offset_bytes > 0 ? RISCV_SPLIT : RISCV_STACK);
    value->edges |= EDGE_SPILLED | (offset_bytes > 0 ? EDGE_LEFT_REGISTERS : 0);
    if (at != next->stack_bytes) {
        value->rules |= RULE_BIT(RISCV_STACK_ALIGNMENT);
        value->edges |= EDGE_REALIGNED;
    }
    placement_add_piece(value, (Piece){offset_bytes, size_bytes, NULL, at});
    next->stack_bytes = at + round_up(size_bytes, XLEN_BYTES);
}

/* Skipping a7 for an aligned pair leaves no register, so all that follows goes on the stack. */
static void place_words(ValuePlacement *value, Extent extent, Cursor *next)
{
    uint64_t offset_bytes = 0;

    if (extent.size_bytes > PAIR_BYTES) {
        value->rules |= RULE_BIT(RISCV_BY_REFERENCE);
        value->edges |= EDGE_IN_MEMORY;
        value->is_by_reference = true;
        extent = (Extent){XLEN_BYTES, XLEN_BYTES};
    }
    bool is_pair = extent.is_variadic && extent.align_bytes >= PAIR_BYTES;

    if (is_pair && next->general % 2 == 1) {
        value->rules |= RULE_BIT(RISCV_ALIGNED_PAIR);
        value->edges |= EDGE_REALIGNED;
        next->general++;
    }
    for (; offset_bytes < extent.size_bytes && next->general < ARGUMENT_REGISTERS;
         offset_bytes += XLEN_BYTES)
        placement_add_piece(value,
                            (Piece){offset_bytes, MIN(extent.size_bytes - offset_bytes, XLEN_BYTES),
                                    &RISCV_REGISTERS[A0 + next->general++], 0});
    if (offset_bytes < extent.size_bytes)
        place_on_stack(value, extent, offset_bytes, next);
    if (is_pair)
        next->general = (unsigned)round_up(next->general, 2);
}

static bool land_alike(const ValuePlacement *a, const ValuePlacement *b)
{
    if (a->piece_count != b->piece_count || a->is_by_reference != b->is_by_reference)
        return false;
    for (unsigned i = 0; i < a->piece_count; i++)
        if (a->pieces[i].reg != b->pieces[i].reg ||
            a->pieces[i].stack_offset != b->pieces[i].stack_offset)
            return false;
    return true;
}

/* Whether either extent would give the same places, to this value and to those after it. */
static bool is_indifferent(Extent one, Extent other, Cursor next)
{
    ValuePlacement a = {0}, b = {0};
    Cursor after_a = next, after_b = next;

    place_words(&a, one, &after_a);
    place_words(&b, other, &after_b);
    return land_alike(&a, &b) && after_a.general == after_b.general &&
           after_a.stack_bytes == after_b.stack_bytes;
}

static bool fits_registers(const Flattened *flat, const Cursor *next)
{
    for (unsigned i = 0; i < flat->count; i++)
        if (flat->fields[i].size_bytes > FLEN_BYTES)
            return false;
    return next->vector + flat->real_count <= ARGUMENT_REGISTERS &&
           next->general + flat->count - flat->real_count <= ARGUMENT_REGISTERS;
}

static void place_fields(ValuePlacement *value, const Type *type, const Flattened *flat,
                         Cursor *next)
{
    value->silence = flat->doubt;
    value->rules |= flat->rules | RULE_BIT(type_is_floating(type)  ? RISCV_REAL
                                           : flat->count == 1      ? RISCV_ONE_REAL
                                           : flat->real_count == 2 ? RISCV_TWO_REALS
                                                                   : RISCV_REAL_AND_INTEGER);
    for (const FlatField *field = flat->fields; field < flat->fields + flat->count; field++) {
        unsigned reg = field->is_real ? FA0 + next->vector++ : A0 + next->general++;

        placement_add_piece(
            value, (Piece){field->offset_bytes, field->size_bytes, &RISCV_REGISTERS[reg], 0});
    }
}

/* False if the value is left to the integer convention. */
static bool place_floating(Layouts *layouts, ValuePlacement *value, const Type *type,
                           bool is_variadic, Cursor *next)
{
    const Layout *layout = layout_of(layouts, type);
    Flattened flat = riscv_flatten(layouts, type);
    const FlatField *real = &flat.fields[0];

    if (flat.is_ineligible)
        return false;
    if (is_variadic) {
        value->rules |= RULE_BIT(RISCV_VARIADIC);
        return false;
    }
    if (fits_registers(&flat, next)) {
        place_fields(value, type, &flat, next);
        return true;
    }
    value->rules |= RULE_BIT(RISCV_FALLBACK);
    if (flat.count == 1 &&
        (real->offset_bytes > 0 ||
         !is_indifferent((Extent){layout->size_bytes, layout->align_bytes},
                         (Extent){real->size_bytes, (unsigned)real->size_bytes}, *next)))
        value->silence = "the psABI does not say whether a struct of one real that gets no "
                         "floating-point register keeps its own size and alignment";
    return false;
}

static RiscvRule integer_rule(const Type *type, uint64_t size_bytes)
{
    if (type_is_vector(type))
        return RISCV_VECTOR;
    if (type->kind == TYPE_UNION)
        return RISCV_UNION;
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_COMPLEX)
        return RISCV_AGGREGATE;
    return size_bytes > XLEN_BYTES ? RISCV_SCALAR_PAIR : RISCV_SCALAR;
}

static void note_widenings(Arena *arena, Layouts *layouts, ValuePlacement *value, const Type *type)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Widening));

    riscv_find_widenings(layouts, type, found);
    if (found->len == 0)
        return;
    value->rules |= RULE_BIT(RISCV_EXTENSION);
    value->widenings = ARENA_DUP(arena, Widening, found->data, found->len);
    value->widening_count = found->len;
}

static void place_value(Arena *arena, Layouts *layouts, ValuePlacement *value, const Type *written,
                        bool is_variadic, Cursor *next)
{
    const Type *type = type_bare(written);
    const Layout *layout = layout_of(layouts, type_unaligned(written));
    Extent extent = {layout->size_bytes, layout->align_bytes, is_variadic};
    Extent as_written = {layout->size_bytes, layout_of(layouts, written)->align_bytes, is_variadic};

    if (extent.size_bytes == 0) {
        value->rules |= RULE_BIT(RISCV_EMPTY);
        return;
    }
    if (place_floating(layouts, value, type, is_variadic, next))
        return;
    if (!is_indifferent(extent, as_written, *next))
        value->silence = "the psABI does not say whether a typedef's alignment is the argument's";
    if (extent.size_bytes <= PAIR_BYTES)
        value->rules |= RULE_BIT(integer_rule(type, extent.size_bytes));
    place_words(value, extent, next);
    note_widenings(arena, layouts, value, type);
}

void riscv_place(Layouts *layouts, const Variant *variant, const Signature *signature,
                 unsigned index, Placement *placement)
{
    const Type *type = signature->values[index].type, *bare = type_bare(type);
    ValuePlacement *value = &placement->values[index];
    bool is_variadic = index >= signature->first_variadic;
    Cursor next = placement->used;

    (void)variant;
    placement->stack_align_bytes = STACK_ALIGN_BYTES;
    if (type->kind == TYPE_VOID)
        return;
    place_value(placement->arena, layouts, value, type, is_variadic, &next);
    if (index == RESULT && value->is_by_reference) {
        value->rules = RULE_BIT(RISCV_RESULT_MEMORY);
    } else if (index == RESULT) {
        value->rules |= RULE_BIT(RISCV_RESULT_REGISTERS);
        return;
    } else if (bare->is_transparent) {
        ValuePlacement first = {0};
        Cursor unused = placement->used;

        place_value(placement->arena, layouts, &first, bare->members[0].type, is_variadic, &unused);
        if (!land_alike(value, &first) || first.widening_count > 0 || first.silence != NULL)
            value->silence = "the psABI does not describe transparent_union";
    }
    placement->used = next;
}
