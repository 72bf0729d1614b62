#include "gen/call/order.h"

#include <inttypes.h>

typedef struct {
    unsigned parts;
    uint64_t ranks, numbers;
    GString *spelling;
} Weight;

bool type_is_filler(const Type *type)
{
    return type_is_scalar(type, SCALAR_LONG) || type_is_scalar(type, SCALAR_DOUBLE);
}

bool type_is_of_interest(const Type *type)
{
    return type->kind != TYPE_VOID && !type_is_filler(type);
}

unsigned type_part_count(const Type *type)
{
    unsigned count = 1 + (type->element ? type_part_count(type->element) : 0);

    for (unsigned i = 0; i < type->member_count; i++)
        count += type_part_count(type->members[i].type);
    return count;
}

/* Appends text that sorts as the number does. */
static void spell(Weight *weight, uint64_t number)
{
    if (number < 64)
        g_string_append_c(weight->spelling, (char)('0' + number));
    else
        g_string_append_printf(weight->spelling, "~%016" PRIx64, number);
}

static void add_number(Weight *weight, uint64_t number)
{
    weight->numbers += MIN(number, UINT32_MAX);
    spell(weight, number);
}

static void add_attribute(Weight *weight, unsigned value)
{
    weight->parts += value != 0;
    add_number(weight, value);
}

static void add_type(Weight *weight, const Type *type)
{
    weight->parts++;
    weight->ranks += type->kind == TYPE_SCALAR ? type->scalar : SCALAR_COUNT + type->kind;
    spell(weight, type->kind);
    if (type->kind == TYPE_SCALAR) {
        spell(weight, type->scalar);
        return;
    }
    add_number(weight, type->count);
    add_number(weight, type->member_count);
    add_number(weight, type->is_unsigned && type->kind == TYPE_BITINT);
    add_number(weight, type->highest);
    add_number(weight, -(uint64_t)type->lowest);
    add_attribute(weight, type->align_bytes);
    add_attribute(weight, type->pack_bytes);
    add_attribute(weight, type->is_packed + 2U * type->is_ms_struct + 4U * type->is_transparent +
                              8U * type->is_flexible);
    spell(weight, type->element != NULL);
    if (type->element != NULL)
        add_type(weight, type->element);
    for (unsigned i = 0; i < type->member_count; i++) {
        const Member *member = &type->members[i];

        add_attribute(weight, member->is_bit_field + 2U * member->is_unnamed);
        add_type(weight, member->type);
        add_number(weight, member->width_bits);
        add_attribute(weight, member->align_bytes);
        spell(weight, member->align_spelling);
        add_attribute(weight, 2 * member->is_packed);
    }
}

const char *type_key(Arena *arena, const Type *type)
{
    g_autoptr(GString) spelling = g_string_new(NULL);
    Weight weight = {.spelling = spelling};

    add_type(&weight, type);
    return arena_printf(arena, "%016" PRIx64 "%08x%08" PRIx64 "%016" PRIx64 "%s", type->features,
                        weight.parts, weight.ranks, weight.numbers, spelling->str);
}

const char *signature_key(Arena *arena, const Signature *signature)
{
    g_autoptr(GString) spelling = g_string_new(NULL), arrangement = g_string_new(NULL);
    Weight weight = {.spelling = spelling};
    FeatureSet features = signature->is_variadic ? HAS(VARARGS) : 0;

    for (unsigned i = 0; i < signature->value_count; i++) {
        const Type *type = signature->values[i].type;

        if (!type_is_of_interest(type)) {
            g_string_append_c(arrangement, type->kind == TYPE_VOID       ? '0'
                                           : type->scalar == SCALAR_LONG ? '1'
                                                                         : '2');
        } else {
            g_string_append_c(arrangement, '3');
            features |= type->features;
            add_type(&weight, type);
        }
    }
    /* Fillers weigh less than any change to a type, and an argument is simpler than a result
     * even if it needs fillers to show its fault. */
    return arena_printf(arena, "%016" PRIx64 "%08x%d%08" PRIx64 "%016" PRIx64 "%s %04x%04x%s",
                        features, weight.parts, signature->values[RESULT].type->kind != TYPE_VOID,
                        weight.ranks, weight.numbers, spelling->str, signature->value_count,
                        signature->value_count - signature->first_variadic, arrangement->str);
}
