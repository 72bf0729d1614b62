#include "gen/call/valid.h"

static bool is_power_of_2(uint64_t value)
{
    return value == round_up_to_power_of_2(value);
}

static bool is_flexible(const Type *type)
{
    return type->kind == TYPE_ARRAY && type->is_flexible;
}

/* Otherwise a compiler may lay it out in another way, and reject what depends on that. */
static bool is_settled(Layouts *layouts, const Type *type)
{
    /* Compilers differ from a document that aligns a vector as its lanes. */
    return layout_of(layouts, type)->silence == NULL &&
           !(layouts_target(layouts)->vectors_align_as_lanes && type->features & HAS(VECTORS));
}

static bool member_is_valid(Layouts *layouts, const Member *member)
{
    const Type *type = member->type;

    if (member->is_bit_field)
        return type_is_integer(type_unaligned(type)) && member->align_spelling == ALIGN_ATTRIBUTE &&
               member->width_bits <= layout_value_bits(layouts, type) &&
               (member->width_bits > 0 || member->is_unnamed);
    if (member->align_spelling == ALIGN_ALIGNAS) /* which cannot lower an alignment */
        return is_settled(layouts, type) &&
               member->align_bytes >= layout_of(layouts, type)->align_bytes;
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return member->align_spelling != ALIGN_AFTER_STAR || type_is_scalar(type, SCALAR_POINTER);
}

/* The union travels as its first member, which must therefore carry every byte of the others. */
static bool can_be_transparent(Layouts *layouts, const Type *type)
{
    if (type->kind != TYPE_UNION || type->member_count == 0)
        return false;
    const Type *first = type->members[0].type;
    const Layout *whole = layout_of(layouts, type);

    for (const Member *member = type->members; member < type->members + type->member_count;
         member++)
        if (member->is_bit_field || layout_size(layouts, member->type) != whole->size_bytes ||
            layout_of(layouts, member->type)->align_bytes > layout_of(layouts, first)->align_bytes)
            return false;
    return (type_is_integer(first) || type_is_pointer(first) || type_is_record(first)) &&
           !member_is_anonymous(type, &type->members[0]) && whole->size_bytes > 0 &&
           whole->size_bytes <= 16 && is_power_of_2(whole->size_bytes) &&
           !layout_has_padding(layouts, first);
}

static bool record_is_valid(Layouts *layouts, const Type *record)
{
    bool has_named_member = false;

    /* Microsoft's rules align a scalar to its size, which a long double of 12 bytes forbids. */
    if (record->is_ms_struct && record->features & HAS(LONG_DOUBLE) &&
        !is_power_of_2(layouts_target(layouts)->long_double_bytes))
        return false;
    for (unsigned i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];

        if (!member_is_valid(layouts, member))
            return false;
        if (is_flexible(member->type) &&
            (record->kind == TYPE_UNION || i + 1 < record->member_count || !has_named_member))
            return false;
        has_named_member |= !member->is_unnamed;
    }
    return !record->is_transparent || can_be_transparent(layouts, record);
}

static bool vector_is_valid(Layouts *layouts, const Type *vector)
{
    const Type *lane = vector->element;
    uint64_t lane_bytes = layout_size(layouts, lane);

    if (lane->kind == TYPE_BITINT ? lane->count != 8 * lane_bytes
                                  : lane->kind != TYPE_SCALAR || type_is_pointer(lane))
        return false;
    if (!is_power_of_2(lane_bytes))
        return false;
    if (vector->kind == TYPE_EXT_VECTOR)
        return vector->count > 0;
    return !type_is_scalar(lane, SCALAR_BOOL) && vector->count >= lane_bytes &&
           is_power_of_2(vector->count);
}

bool type_is_valid(Layouts *layouts, const Type *type)
{
    const Type *element = type->element;

    switch (type->kind) {
    case TYPE_BITINT:
        return type->count >= (type->is_unsigned ? 1 : 2);
    case TYPE_COMPLEX: /* as far as libclang reads them */
        return element->kind == TYPE_BITINT ||
               (element->kind == TYPE_SCALAR && !type_is_pointer(element) &&
                !(element->features & (HAS(BOOL) | HAS(INT128) | HAS(BF16) | HAS(FP16))));
    case TYPE_VECTOR:
    case TYPE_EXT_VECTOR:
        return vector_is_valid(layouts, type);
    case TYPE_ARRAY:
        return !is_flexible(element) &&
               (element->kind != TYPE_ALIGNED || is_settled(layouts, element)) &&
               layout_size(layouts, element) % layout_of(layouts, element)->align_bytes == 0;
    case TYPE_ALIGNED: /* a misaligned atomic object cannot be read */
        return !is_flexible(element) &&
               (type_unaligned(element)->kind != TYPE_ATOMIC ||
                type->align_bytes >= layout_of(layouts, element)->align_bytes);
    case TYPE_ATOMIC:
        element = type_unaligned(element);
        return element->kind != TYPE_ARRAY && element->kind != TYPE_ATOMIC &&
               element->kind != TYPE_BITINT && layout_size(layouts, element) > 0;
    case TYPE_STRUCT:
    case TYPE_UNION:
        return record_is_valid(layouts, type);
    default:
        return true;
    }
}

bool type_is_passable(const Type *type)
{
    return type_unaligned(type)->kind != TYPE_ARRAY;
}

static bool is_valid_throughout(Layouts *layouts, const Type *type)
{
    for (unsigned i = 0; i < type->member_count; i++)
        if (!is_valid_throughout(layouts, type->members[i].type))
            return false;
    return type_is_valid(layouts, type) &&
           (type->element == NULL || is_valid_throughout(layouts, type->element));
}

bool signature_is_valid(Layouts *layouts, const Signature *signature)
{
    for (unsigned i = 0; i < signature->value_count; i++)
        if (!is_valid_throughout(layouts, signature->values[i].type))
            return false;
    return true;
}
