/* RISC-V psABI: flattening, from "Hardware Floating-Point Calling Convention", and what "Integer
 * Calling Convention" and "C/C++ Type Details" say of each type. */
#include "targets/riscv64/lp64d.h"

static void flatten(Layouts *layouts, const Type *type, uint64_t offset_bytes, Flattened *flat);

static void add_field(Flattened *flat, FlatField field)
{
    if (flat->count == MAX_FLAT_FIELDS || (!field.is_real && field.size_bytes > XLEN_BYTES)) {
        flat->is_ineligible = true;
        return;
    }
    flat->fields[flat->count++] = field;
    flat->real_count += field.is_real;
}

/* In a struct that is eligible, no bit-field follows another, so each starts a byte. */
static void flatten_bit_field(const Member *member, uint64_t offset_bytes, Flattened *flat)
{
    if (member->width_bits == 0)
        flat->rules |= RULE_BIT(RISCV_IGNORED_FIELD);
    else
        add_field(flat, (FlatField){offset_bytes, round_up(member->width_bits, 8) / 8, false});
}

static void flatten_record(Layouts *layouts, const Type *record, uint64_t offset_bytes,
                           Flattened *flat)
{
    const Layout *layout = layout_of(layouts, record);

    for (unsigned i = 0; i < record->member_count && !flat->is_ineligible; i++) {
        const Member *member = &record->members[i];
        uint64_t at = offset_bytes + layout->offset_bits[i] / 8;

        if (member->is_bit_field)
            flatten_bit_field(member, at, flat);
        else
            flatten(layouts, member->type, at, flat);
    }
}

/* An element that adds no field is like all the others, so they are not visited. */
static void flatten_elements(Layouts *layouts, const Type *element, unsigned count,
                             uint64_t offset_bytes, Flattened *flat)
{
    unsigned before = flat->count;

    for (unsigned i = 0; i < count && !flat->is_ineligible && (i == 0 || flat->count > before); i++)
        flatten(layouts, element, offset_bytes + i * layout_size(layouts, element), flat);
}

static bool is_only_padding(Layouts *layouts, const Type *type)
{
    type = type_bare(type);
    if (layout_size(layouts, type) == 0)
        return true;
    if (type->kind == TYPE_ARRAY)
        return is_only_padding(layouts, type->element);
    for (unsigned i = 0; i < type->member_count; i++) {
        const Member *member = &type->members[i];

        if (member->is_bit_field ? !member->is_unnamed : !is_only_padding(layouts, member->type))
            return false;
    }
    return type_is_record(type);
}

static void flatten(Layouts *layouts, const Type *type, uint64_t offset_bytes, Flattened *flat)
{
    type = type_bare(type);
    uint64_t size_bytes = layout_size(layouts, type);

    if (size_bytes == 0) {
        flat->rules |= RULE_BIT(RISCV_IGNORED_FIELD);
        if (type->is_flexible || type->features & HAS(FLEXIBLE_ARRAYS))
            flat->doubt = "the psABI does not say whether a flexible array member is ignored when "
                          "a struct is flattened";
    } else if (is_only_padding(layouts, type)) {
        flat->doubt =
            "the psABI does not say whether a member that holds only unnamed bit-fields is empty";
    } else if (type->kind == TYPE_STRUCT) {
        flatten_record(layouts, type, offset_bytes, flat);
    } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_COMPLEX) {
        flatten_elements(layouts, type->element, type->kind == TYPE_ARRAY ? type->count : 2,
                         offset_bytes, flat);
    } else if (type_is_floating(type) || type_is_integer(type)) {
        add_field(flat, (FlatField){offset_bytes, size_bytes, type_is_floating(type)});
    } else {
        flat->is_ineligible = true;
    }
}

Flattened riscv_flatten(Layouts *layouts, const Type *type)
{
    Flattened flat = {0};

    flatten(layouts, type, 0, &flat);
    flat.is_ineligible |= flat.real_count == 0;
    return flat;
}

/* Plain char is unsigned. */
static Extension extension_of(const Type *integer)
{
    if (integer->kind == TYPE_ENUM && integer->element != NULL)
        integer = integer->element;
    return type_is_unsigned(integer) || type_is_scalar(integer, SCALAR_CHAR) ? EXTEND_ZERO
                                                                             : EXTEND_SIGN;
}

/* A _BitInt is extended in memory too. A union is not entered, since what is spare in one member
 * may be another's value. Of an array, a test computes with the first element alone. */
static void find_bitints(Layouts *layouts, const Type *type, uint64_t offset_bytes,
                         GArray *widenings)
{
    type = type_bare(type);
    const Layout *layout = layout_of(layouts, type);

    if (!(type->features & HAS(BITINT)) || layout->size_bytes == 0)
        return;
    if (type->kind == TYPE_BITINT && type->count < 8 * layout->size_bytes) {
        Widening widening = {offset_bytes, layout->size_bytes, type->count, extension_of(type)};

        g_array_append_val(widenings, widening);
    } else if (type->kind == TYPE_ARRAY) {
        find_bitints(layouts, type->element, offset_bytes, widenings);
    }
    for (unsigned i = 0; type->kind == TYPE_STRUCT && i < type->member_count; i++)
        if (!type->members[i].is_bit_field)
            find_bitints(layouts, type->members[i].type, offset_bytes + layout->offset_bits[i] / 8,
                         widenings);
}

void riscv_find_widenings(Layouts *layouts, const Type *type, GArray *widenings)
{
    type = type_bare(type);
    unsigned bits = type_is_integer(type) ? layout_value_bits(layouts, type) : XLEN_BITS;

    if (bits >= XLEN_BITS) {
        find_bitints(layouts, type, 0, widenings);
        return;
    }
    /* Widened to 32 bits by its own sign, and from there always as if signed. */
    Widening widening = {0, XLEN_BYTES, bits, bits == 32 ? EXTEND_SIGN : extension_of(type), true};

    g_array_append_val(widenings, widening);
}

static bool is_plain_vector(Layouts *layouts, const Type *vector)
{
    unsigned lanes = layout_lanes(layouts, vector);

    return vector->element->kind == TYPE_SCALAR && vector->element->scalar != SCALAR_BOOL &&
           lanes == round_up_to_power_of_2(lanes) &&
           layout_of(layouts, vector->element)->silence == NULL;
}

const char *riscv_omits(Layouts *layouts, const Type *type)
{
    if (type_is_vector(type) && !is_plain_vector(layouts, type))
        return "the psABI describes no vectors but fully packed ones of its own scalar types";
    if (type->kind == TYPE_COMPLEX && type_is_integer(type->element))
        return "the psABI does not describe complex integers";
    if (type_is_scalar(type, SCALAR_FP16) || type_is_scalar(type, SCALAR_FLOAT128))
        return "the psABI has neither __fp16 nor __float128";
    return NULL;
}
