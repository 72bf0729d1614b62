/* The x86-64 psABI (3.1.2), AAPCS64 ("Composite Types", "Bit-fields") and the RISC-V psABI
 * ("C/C++ Type Details") lay out records alike, but for the target's facts. `packed`, `aligned` and
 * #pragma pack change a member's alignment, as the GCC manual defines, and the ABI's rules then
 * apply to that alignment. */
#include "targets/layout.h"

#include "targets/abi.h"

struct Layouts {
    const Target *target;
    Arena *arena;
    GHashTable *known;
    const Layout *of_scalars[SCALAR_COUNT]; /* most of what is asked for */
};

Layouts *layouts_new(const Target *target)
{
    Layouts *layouts = g_new(Layouts, 1);

    *layouts = (Layouts){target, arena_new(), g_hash_table_new(NULL, NULL)};
    return layouts;
}

void layouts_free(Layouts *layouts)
{
    g_hash_table_unref(layouts->known);
    arena_free(layouts->arena);
    g_free(layouts);
}

const Target *layouts_target(const Layouts *layouts)
{
    return layouts->target;
}

static unsigned scalar_bytes(const Target *target, Scalar scalar)
{
    switch (scalar) {
    case SCALAR_BOOL:
    case SCALAR_CHAR:
    case SCALAR_SIGNED_CHAR:
    case SCALAR_UNSIGNED_CHAR:
        return 1;
    case SCALAR_SHORT:
    case SCALAR_UNSIGNED_SHORT:
    case SCALAR_FLOAT16:
    case SCALAR_BF16:
    case SCALAR_FP16:
        return 2;
    case SCALAR_INT:
    case SCALAR_UNSIGNED_INT:
    case SCALAR_FLOAT:
        return 4;
    case SCALAR_LONG_LONG:
    case SCALAR_UNSIGNED_LONG_LONG:
    case SCALAR_DOUBLE:
        return 8;
    case SCALAR_INT128:
    case SCALAR_UNSIGNED_INT128:
    case SCALAR_FLOAT128:
        return 16;
    case SCALAR_LONG_DOUBLE:
        return target->long_double_bytes;
    default:
        return target->word_bytes;
    }
}

static Layout aligned_to_size(uint64_t size_bytes, unsigned max_align_bytes)
{
    uint64_t align_bytes = max_align_bytes ? MIN(size_bytes, max_align_bytes) : size_bytes;

    return (Layout){.size_bytes = size_bytes, .align_bytes = (unsigned)align_bytes};
}

/* The smallest integer that holds the bits, or else a whole number of chunks. */
static Layout lay_out_bitint(const Target *target, const Type *type)
{
    uint64_t bytes = round_up(type->count, 8) / 8;
    unsigned chunk = target->bitint_chunk_bytes;

    return aligned_to_size(bytes <= chunk ? round_up_to_power_of_2(bytes) : round_up(bytes, chunk),
                           chunk);
}

static bool enum_fits(const Type *type, unsigned bytes)
{
    uint64_t half = (uint64_t)1 << (8 * bytes - 1);

    if (type->lowest == 0)
        return type->highest / 2 < half;
    return type->highest < half && (uint64_t) - (type->lowest + 1) < half;
}

static Layout lay_out_enum(Layouts *layouts, const Type *type)
{
    unsigned bytes = type->is_packed ? 1 : 4;

    while (bytes < 8 && !enum_fits(type, bytes))
        bytes *= 2;
    Layout layout = type->element ? *layout_of(layouts, type->element)
                                  : aligned_to_size(bytes, layouts->target->max_scalar_align_bytes);

    if (type->align_bytes > 0) {
        layout.align_bytes = MAX(layout.align_bytes, type->align_bytes);
        layout.silence = "the ABI does not say what an aligned attribute on an enum does";
    }
    return layout;
}

static Layout lay_out_vector(Layouts *layouts, const Type *type)
{
    uint64_t lane_bits =
        type_is_scalar(type->element, SCALAR_BOOL) ? 1 : 8 * layout_size(layouts, type->element);
    uint64_t bytes = round_up(layout_lanes(layouts, type) * lane_bits, 8) / 8;
    unsigned max_align_bytes = layouts->target->vectors_align_as_lanes
                                   ? layout_of(layouts, type->element)->align_bytes
                                   : layouts->target->max_vector_align_bytes;

    return aligned_to_size(round_up_to_power_of_2(bytes), max_align_bytes);
}

static Layout lay_out_atomic(Layouts *layouts, const Type *type)
{
    Layout layout = *layout_of(layouts, type->element);

    if (layout.size_bytes <= 16) {
        layout.size_bytes = round_up_to_power_of_2(layout.size_bytes);
        layout.align_bytes = MAX(layout.align_bytes, (unsigned)layout.size_bytes);
    }
    layout.silence =
        "the ABI never mentions _Atomic, whose size and alignment C11 6.2.5 leaves open";
    return layout;
}

static unsigned member_alignment(const Type *record, const Member *member, unsigned type_align)
{
    unsigned align_bytes = record->is_packed || member->is_packed ? 1 : type_align;

    align_bytes = MAX(align_bytes, member->align_bytes);
    return record->pack_bytes ? MIN(align_bytes, record->pack_bytes) : align_bytes;
}

static bool is_packed_bit_field(const Type *record, const Member *member)
{
    return record->is_packed || member->is_packed || record->pack_bytes > 0;
}

static const char *member_silence(const Type *record, const Member *member, const Layout *type)
{
    /* It changes how bit-fields are placed, and may override a typedef's alignment. */
    if (record->is_ms_struct &&
        (member->is_bit_field || member->type->features & HAS(ALIGNED_TYPEDEFS)))
        return "the ABI does not describe the layout that ms_struct asks for";
    if (member->align_spelling == ALIGN_AFTER_STAR && member->align_bytes != type->align_bytes)
        return "the ABI does not say whether an attribute after a star aligns the member or its "
               "type";
    if (!member->is_bit_field)
        return type->silence;
    if (member->align_bytes > 0 || member->type->kind == TYPE_ALIGNED)
        return "the ABI lays out bit-fields only at their type's natural alignment";
    if (is_packed_bit_field(record, member))
        return "the ABI does not describe packed bit-fields";
    if (type->size_bytes > type->align_bytes)
        return "the ABI gives no storage unit for a bit-field whose type has several chunks";
    return type->silence;
}

/* A bit-field lies within one aligned unit of its type; one of width zero closes the unit. */
static uint64_t place_bit_field(const Type *record, const Member *member, const Layout *unit,
                                uint64_t next_bit)
{
    uint64_t align_bits = 8 * (uint64_t)unit->align_bytes;

    g_assert(align_bits > 0);

    if (member->align_bytes > 0)
        next_bit = round_up(next_bit, 8 * (uint64_t)member->align_bytes);
    bool straddles = next_bit % align_bits + member->width_bits > 8 * unit->size_bytes;

    if (member->width_bits == 0 || (straddles && !is_packed_bit_field(record, member)))
        return round_up(next_bit, align_bits);
    return next_bit;
}

static Layout lay_out_record(Layouts *layouts, const Type *record)
{
    uint64_t *offset_bits = ARENA_NEW(layouts->arena, uint64_t, record->member_count);
    Layout layout = {.member_align_bytes = 1, .offset_bits = offset_bits};
    uint64_t end_bit = 0;

    for (unsigned i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];
        const Layout *type = layout_of(layouts, member->type);
        unsigned align_bytes = member_alignment(record, member, type->align_bytes);
        uint64_t next_bit = record->kind == TYPE_UNION ? 0 : end_bit;
        uint64_t size_bits = member->is_bit_field ? member->width_bits : 8 * type->size_bytes;

        offset_bits[i] = member->is_bit_field ? place_bit_field(record, member, type, next_bit)
                                              : round_up(next_bit, 8 * (uint64_t)align_bytes);
        end_bit = MAX(end_bit, offset_bits[i] + size_bits);
        if (!member->is_bit_field || !member->is_unnamed ||
            layouts->target->unnamed_bit_fields_align)
            layout.member_align_bytes = MAX(layout.member_align_bytes, align_bytes);
        if (layout.silence == NULL)
            layout.silence = member_silence(record, member, type);
    }
    layout.align_bytes = MAX(layout.member_align_bytes, record->align_bytes);
    layout.size_bytes = round_up(round_up(end_bit, 8) / 8, layout.align_bytes);
    return layout;
}

static Layout lay_out(Layouts *layouts, const Type *type)
{
    const Target *target = layouts->target;
    Layout layout = {.align_bytes = 1};

    switch (type->kind) {
    case TYPE_VOID:
        break;
    case TYPE_SCALAR:
        return aligned_to_size(scalar_bytes(target, type->scalar), target->max_scalar_align_bytes);
    case TYPE_BITINT:
        return lay_out_bitint(target, type);
    case TYPE_ENUM:
        return lay_out_enum(layouts, type);
    case TYPE_VECTOR:
    case TYPE_EXT_VECTOR:
        return lay_out_vector(layouts, type);
    case TYPE_ATOMIC:
        return lay_out_atomic(layouts, type);
    case TYPE_STRUCT:
    case TYPE_UNION:
        return lay_out_record(layouts, type);
    case TYPE_COMPLEX:
    case TYPE_ARRAY:
        layout = *layout_of(layouts, type->element);
        layout.size_bytes *= type->kind == TYPE_COMPLEX ? 2 : type->count;
        break;
    case TYPE_ALIGNED:
        layout = *layout_of(layouts, type->element);
        layout.align_bytes = type->align_bytes;
        break;
    }
    return layout;
}

/* A row of facts settles the standard scalars, and what is built of them without bit-fields. */
static const char *facts_omit(const Type *type)
{
    return type->features &
                   (HAS(VECTORS) | HAS(EXT_VECTORS) | HAS(BITINT) | HAS(FLOAT128) | HAS(BIT_FIELDS))
               ? NO_ENGINE
               : NULL;
}

const Layout *layout_of(Layouts *layouts, const Type *type)
{
    bool is_scalar = type->kind == TYPE_SCALAR;
    const Layout *known =
        is_scalar ? layouts->of_scalars[type->scalar] : g_hash_table_lookup(layouts->known, type);

    if (known != NULL)
        return known;
    Layout *layout = ARENA_NEW(layouts->arena, Layout, 1);

    *layout = lay_out(layouts, type);
    if (layout->silence == NULL)
        layout->silence =
            layouts->target->abi ? layouts->target->abi->omits(layouts, type) : facts_omit(type);
    if (is_scalar)
        layouts->of_scalars[type->scalar] = layout;
    else
        g_hash_table_insert(layouts->known, (void *)type, layout);
    return layout;
}

uint64_t layout_size(Layouts *layouts, const Type *type)
{
    return layout_of(layouts, type)->size_bytes;
}

uint64_t layout_field_offset_bits(Layouts *layouts, const Field *field)
{
    uint64_t offset_bits = 0;

    for (; field != NULL; field = field->via)
        offset_bits += layout_of(layouts, field->owner)->offset_bits[field->index];
    return offset_bits;
}

unsigned layout_value_bits(Layouts *layouts, const Type *integer)
{
    integer = type_bare(integer);
    if (integer->kind == TYPE_BITINT)
        return integer->count;
    return type_is_boolean(integer) ? 1 : 8 * (unsigned)layout_size(layouts, integer);
}

unsigned layout_lanes(Layouts *layouts, const Type *vector)
{
    if (vector->kind == TYPE_EXT_VECTOR)
        return vector->count;
    return (unsigned)(vector->count / layout_size(layouts, vector->element));
}

static bool record_has_padding(Layouts *layouts, const Type *record)
{
    unsigned count =
        record->kind == TYPE_UNION ? MIN(record->member_count, 1) : record->member_count;
    uint64_t value_bits = 0;

    for (const Member *member = record->members; member < record->members + count; member++) {
        if (member->is_bit_field)
            value_bits += member->is_unnamed ? 0 : member->width_bits;
        else if (!layout_has_padding(layouts, member->type))
            value_bits += 8 * layout_size(layouts, member->type);
    }
    return value_bits != 8 * layout_size(layouts, record);
}

bool layout_has_padding(Layouts *layouts, const Type *type)
{
    uint64_t size_bytes = layout_size(layouts, type);

    if (type_is_record(type))
        return record_has_padding(layouts, type);
    if (type->kind == TYPE_BITINT)
        return type->count != 8 * size_bytes;
    if (type_is_scalar(type, SCALAR_LONG_DOUBLE))
        return layouts->target->long_double_value_bytes != size_bytes;
    if (type->kind == TYPE_EXT_VECTOR && type->count != round_up_to_power_of_2(type->count))
        return true;
    return type->element != NULL && layout_has_padding(layouts, type->element);
}
