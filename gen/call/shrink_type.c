/* No edit brings in something new that could fail for a reason of its own: a vector keeps its
 * shape, a bit-field does not reach width zero, and nothing is emptied. */
#include "gen/call/shrink_type.h"

#include "gen/call/order.h"
#include "gen/call/traits.h"
#include "gen/call/valid.h"

enum { MAX_EXPANDED_ELEMENTS = 4, MAX_FINE_PARTS = 512, COARSE_CHUNKS = 8 };

static const Scalar PLAIN[] = {SCALAR_LONG,  SCALAR_DOUBLE, SCALAR_INT,
                               SCALAR_FLOAT, SCALAR_CHAR,   SCALAR_SHORT};
/* Just past the sizes of the integers. */
static const unsigned WIDTHS[] = {1, 2, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129};

typedef struct {
    Arena *arena;
    Layouts *layouts;
    const Type *type;
    GPtrArray *edited;
} Editor;

static void offer_type(const Editor *editor, const Type *type)
{
    if (type != NULL && type != editor->type)
        g_ptr_array_add(editor->edited, (void *)type);
}

static const Type *build(const Editor *editor, Type draft)
{
    const Type *type = type_new(editor->arena, draft);

    return type_is_valid(editor->layouts, type) ? type : NULL;
}

static void offer(const Editor *editor, Type draft)
{
    FeatureSet hollow = HAS(ZERO_LENGTH_ARRAYS) |
                        (layout_size(editor->layouts, editor->type) == 0 ? 0 : HAS(EMPTY_STRUCTS)) |
                        (editor->type->features & HAS(UNNAMED_BIT_FIELDS) ? 0 : HAS(PADDING_ONLY));
    const Type *type = build(editor, draft);

    if (type != NULL && !(type->features & hollow & ~editor->type->features))
        offer_type(editor, type);
}

/* Offers the type with one field changed. */
#define OFFER_WITH(editor, field, value)                                                           \
    do {                                                                                           \
        Type changed = *(editor)->type;                                                            \
        changed.field = (value);                                                                   \
        offer((editor), changed);                                                                  \
    } while (0)

static const Type *array_of(const Editor *editor, Scalar scalar, uint64_t size_bytes)
{
    const Type *element = type_scalar(scalar);
    uint64_t count = size_bytes / layout_size(editor->layouts, element);

    return count < 2
               ? NULL
               : build(editor,
                       (Type){.kind = TYPE_ARRAY, .element = element, .count = (unsigned)count});
}

/* A plainer type that may do as well, since only its size or class mattered. */
static void offer_stand_ins(const Editor *editor)
{
    const Type *type = editor->type;
    uint64_t size_bytes = layout_size(editor->layouts, type);

    for (size_t i = 0; i < G_N_ELEMENTS(PLAIN); i++)
        offer_type(editor, type_scalar(PLAIN[i]));
    if (type_is_scalar(type, SCALAR_UNSIGNED_INT128) ||
        (type->kind == TYPE_BITINT && size_bytes == 16))
        offer_type(editor, type_scalar(SCALAR_INT128));
    if (type->kind == TYPE_ENUM)
        offer_type(editor, type_scalar(SCALAR_UNSIGNED_INT));
    if (type_is_scalar(type, SCALAR_BF16) || type_is_scalar(type, SCALAR_FP16))
        offer_type(editor, type_scalar(SCALAR_FLOAT16));
    if (type->kind == TYPE_SCALAR && size_bytes <= 8)
        return;
    if (type->kind != TYPE_ARRAY && size_bytes == 16 &&
        (type->features & HAS(FLOAT128) || type_is_vector(type)))
        offer_type(editor, type_scalar(SCALAR_LONG_DOUBLE));
    offer_type(editor, array_of(editor, SCALAR_LONG, round_up(size_bytes, 8)));
    offer_type(editor, array_of(editor, SCALAR_DOUBLE, size_bytes));
    offer_type(editor, array_of(editor, SCALAR_CHAR, size_bytes));
}

static void edit_bitint(const Editor *editor)
{
    for (size_t i = 0; i < G_N_ELEMENTS(WIDTHS) && WIDTHS[i] < editor->type->count; i++)
        OFFER_WITH(editor, count, WIDTHS[i]);
    if (editor->type->is_unsigned) {
        Type with_sign = *editor->type;

        with_sign.is_unsigned = false;
        with_sign.count = MAX(with_sign.count, 2);
        offer(editor, with_sign);
    }
}

static void edit_enum(const Editor *editor)
{
    static const uint64_t HIGHEST[] = {0, 256, 65536, (uint64_t)INT32_MAX + 1,
                                       (uint64_t)UINT32_MAX + 1};

    for (size_t i = 0; i < G_N_ELEMENTS(HIGHEST) && HIGHEST[i] < editor->type->highest; i++)
        OFFER_WITH(editor, highest, HIGHEST[i]);
    if (editor->type->lowest < 0) {
        OFFER_WITH(editor, lowest, 0);
        OFFER_WITH(editor, lowest, -1);
    }
    OFFER_WITH(editor, element, NULL);
    OFFER_WITH(editor, is_packed, false);
}

static void offer_vector(const Editor *editor, TypeKind kind, const Type *lane, unsigned lanes)
{
    unsigned count =
        kind == TYPE_VECTOR ? lanes * (unsigned)layout_size(editor->layouts, lane) : lanes;
    const Type *vector =
        lanes > 0 ? build(editor, (Type){.kind = kind, .element = lane, .count = count}) : NULL;

    if (vector != NULL && !(vector_shapes(editor->layouts, vector) &
                            ~vector_shapes(editor->layouts, editor->type) & ODD_VECTOR_SHAPES))
        offer_type(editor, vector);
}

static void edit_vector(const Editor *editor, const GPtrArray *other_lanes)
{
    const Type *type = editor->type;
    unsigned lanes = layout_lanes(editor->layouts, type);
    unsigned size_bytes = (unsigned)layout_size(editor->layouts, type);

    offer_vector(editor, TYPE_VECTOR, type->element, lanes);
    offer_vector(editor, TYPE_VECTOR, type->element, (unsigned)round_up_to_power_of_2(lanes));
    offer_vector(editor, type->kind, type->element, lanes - 1);
    for (unsigned fewer = 1; fewer < lanes; fewer *= 2)
        offer_vector(editor, type->kind, type->element, fewer);
    if (lanes > 3)
        offer_vector(editor, type->kind, type->element, 3);
    for (unsigned i = 0; i < other_lanes->len; i++) {
        const Type *lane = other_lanes->pdata[i];

        offer_vector(editor, type->kind, lane, lanes);
        offer_vector(editor, TYPE_VECTOR, lane,
                     size_bytes / (unsigned)MAX(layout_size(editor->layouts, lane), 1));
    }
}

static void edit_array(const Editor *editor)
{
    unsigned count = editor->type->count;

    for (unsigned fewer = 1; fewer < MIN(count, 4); fewer++)
        OFFER_WITH(editor, count, fewer);
    if (count > 4) {
        OFFER_WITH(editor, count, count / 2 + 1);
        OFFER_WITH(editor, count, count - 1);
    }
}

static void edit_element(const Editor *editor)
{
    const Type *type = editor->type;
    g_autoptr(GPtrArray) elements = g_ptr_array_new();

    offer_type(editor, type->element);
    shrink_type(editor->arena, editor->layouts, type->element, elements);
    if (type_is_vector(type)) {
        edit_vector(editor, elements);
        return;
    }
    for (unsigned i = 0; i < elements->len; i++) {
        const Type *element = elements->pdata[i];
        bool turns_integer = type->kind == TYPE_COMPLEX && type_is_integer(element) &&
                             !type_is_integer(type->element);

        if (!turns_integer &&
            (type->kind != TYPE_ENUM || (element->kind == TYPE_SCALAR && type_is_integer(element))))
            OFFER_WITH(editor, element, element);
    }
    if (type->kind == TYPE_ATOMIC && type->element->member_count == 1) {
        Member member = type->element->members[0];

        member.type = build(editor, (Type){.kind = TYPE_ATOMIC, .element = member.type});
        if (member.type != NULL)
            offer(editor, (Type){.kind = TYPE_STRUCT, .members = &member, .member_count = 1});
    }
    if (type->kind == TYPE_COMPLEX) {
        Member parts[] = {{.type = type->element}, {.type = type->element}};

        offer(editor, (Type){.kind = TYPE_STRUCT, .members = parts, .member_count = 2});
    }
}

/* `record` with `count` members from `first` on replaced by `added` others. */
static void splice(const Editor *editor, Type record, unsigned first, unsigned count,
                   const Member *others, unsigned added)
{
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));

    g_array_append_vals(members, record.members, first);
    g_array_append_vals(members, others, added);
    g_array_append_vals(members, record.members + first + count,
                        record.member_count - first - count);
    record.members = (const Member *)(void *)members->data;
    record.member_count = members->len;
    offer(editor, record);
}

static void offer_member(const Editor *editor, unsigned index, Member member)
{
    splice(editor, *editor->type, index, 1, &member, 1);
}

#define OFFER_MEMBER_WITH(editor, index, field, value)                                             \
    do {                                                                                           \
        Member changed = (editor)->type->members[index];                                           \
        changed.field = (value);                                                                   \
        offer_member((editor), (index), changed);                                                  \
    } while (0)

static void edit_bit_field(const Editor *editor, unsigned index)
{
    const Member *member = &editor->type->members[index];
    unsigned width = member->width_bits;

    for (size_t i = 0; i < G_N_ELEMENTS(WIDTHS) && WIDTHS[i] < width; i++)
        OFFER_MEMBER_WITH(editor, index, width_bits, WIDTHS[i]);
    for (unsigned step = 1; step < width; step *= 4)
        OFFER_MEMBER_WITH(editor, index, width_bits, width - step);
    OFFER_MEMBER_WITH(editor, index, is_unnamed, false);
    offer_member(editor, index,
                 (Member){.type = member->type,
                          .is_packed = member->is_packed,
                          .align_bytes = member->align_bytes});
    for (size_t i = 0; i < G_N_ELEMENTS(PLAIN); i++)
        offer_member(editor, index, (Member){.type = type_scalar(PLAIN[i])});
}

static void offer_member_type(const Editor *editor, unsigned index, const Type *type)
{
    Member member = editor->type->members[index];

    member.is_unnamed &= member.is_bit_field || type_is_record(type);
    if (member.is_bit_field && member.width_bits > 0 && type_is_integer(type_unaligned(type))) {
        /* What matters may be the width, or how much of its unit it leaves free. */
        unsigned bits = layout_value_bits(editor->layouts, type);
        unsigned free_bits = layout_value_bits(editor->layouts, member.type) - member.width_bits;
        Member as_full = member;

        as_full.type = type;
        as_full.width_bits = bits > free_bits ? bits - free_bits : 1;
        offer_member(editor, index, as_full);
        member.width_bits = MIN(member.width_bits, bits);
    }
    member.type = type;
    offer_member(editor, index, member);
}

/* Every spelling of an alignment leads towards _Alignas on a member, and packing towards
 * `packed` on the record. */
static void edit_member_attributes(const Editor *editor, unsigned index)
{
    Member member = editor->type->members[index], bare = member;
    Type record = *editor->type;

    if (member.is_packed) {
        bare.is_packed = false;
        offer_member(editor, index, bare);
        record.is_packed = true;
        splice(editor, record, index, 1, &bare, 1);
    }
    if (member.type->kind == TYPE_ALIGNED) {
        bare = member;
        bare.type = member.type->element;
        bare.align_bytes = member.type->align_bytes;
        offer_member(editor, index, bare);
        bare.is_packed = true;
        offer_member(editor, index, bare);
    }
    if (member.align_bytes == 0)
        return;
    for (unsigned lower = 1; lower < member.align_bytes; lower *= 2)
        OFFER_MEMBER_WITH(editor, index, align_bytes, lower);
    OFFER_MEMBER_WITH(editor, index, align_spelling,
                      member.align_spelling == ALIGN_ATTRIBUTE ? ALIGN_ALIGNAS : ALIGN_ATTRIBUTE);
    member.align_bytes = 0;
    member.align_spelling = ALIGN_ATTRIBUTE;
    offer_member(editor, index, member);
}

/* Puts a member's own parts in its place. */
static void flatten_member(const Editor *editor, unsigned index)
{
    const Type *type = editor->type->members[index].type;
    unsigned count = type->kind == TYPE_COMPLEX ? 2 : type->kind == TYPE_ARRAY ? type->count : 0;
    Member elements[MAX_EXPANDED_ELEMENTS];

    if (type_is_record(type)) {
        Type merged = *editor->type;

        splice(editor, merged, index, 1, type->members, type->member_count);
        merged.is_packed |= type->is_packed;
        merged.align_bytes = MAX(merged.align_bytes, type->align_bytes);
        splice(editor, merged, index, 1, type->members, type->member_count);
    }
    if (count < 2 || count > MAX_EXPANDED_ELEMENTS)
        return;
    for (unsigned i = 0; i < count; i++)
        elements[i] = (Member){.type = type->element};
    splice(editor, *editor->type, index, 1, elements, count);
    offer_member_type(
        editor, index,
        type_new(editor->arena,
                 (Type){.kind = TYPE_STRUCT, .members = elements, .member_count = count}));
}

/* Whatever made the padding before the next member gives way to an _Alignas on that member. */
static void pin_next_member(const Editor *editor, unsigned index)
{
    const Type *record = editor->type, *type = record->members[index].type;
    uint64_t offset = layout_of(editor->layouts, record)->offset_bits[index + 1] / 8;
    Member next = record->members[index + 1];

    next.align_bytes = (unsigned)(offset & -offset);
    next.align_spelling = ALIGN_ALIGNAS;
    if (next.is_bit_field || next.align_bytes <= layout_of(editor->layouts, next.type)->align_bytes)
        return;
    splice(editor, *record, index, 2, &next, 1);
    if (type->member_count == 1)
        splice(editor, *record, index, 2, (Member[]){{.type = type->members[0].type}, next}, 2);
}

static void edit_member(const Editor *editor, unsigned index)
{
    const Type *record = editor->type;
    const Member *member = &record->members[index];
    g_autoptr(GPtrArray) types = g_ptr_array_new();

    offer_type(editor, member->type);
    splice(editor, *record, index, 1, NULL, 0);
    if (record->member_count > 2) {
        splice(editor, *record, 0, record->member_count, member, 1);
        splice(editor, *record, 0, index, NULL, 0);
        splice(editor, *record, index + 1, record->member_count - index - 1, NULL, 0);
    }
    if (index + 1 < record->member_count) {
        splice(editor, *record, index, 2, (Member[]){member[1], member[0]}, 2);
        pin_next_member(editor, index);
        for (size_t i = 0; i < G_N_ELEMENTS(PLAIN); i++)
            splice(editor, *record, index, 2, &(Member){.type = type_scalar(PLAIN[i])}, 1);
    }
    edit_member_attributes(editor, index);
    if (member->is_bit_field) {
        edit_bit_field(editor, index);
    } else {
        if (member->is_unnamed)
            OFFER_MEMBER_WITH(editor, index, is_unnamed, false);
        flatten_member(editor, index);
    }
    shrink_type(editor->arena, editor->layouts, member->type, types);
    for (unsigned i = 0; i < types->len; i++)
        offer_member_type(editor, index, types->pdata[i]);
}

static void edit_record(const Editor *editor)
{
    const Type *record = editor->type;
    Type draft = *record;

    if (record->kind == TYPE_UNION)
        OFFER_WITH(editor, kind, TYPE_STRUCT);
    if (record->is_packed)
        OFFER_WITH(editor, is_packed, false);
    if (record->is_ms_struct)
        OFFER_WITH(editor, is_ms_struct, false);
    if (record->is_transparent)
        OFFER_WITH(editor, is_transparent, false);
    for (unsigned lower = 0; lower < record->pack_bytes; lower = MAX(2 * lower, 1))
        OFFER_WITH(editor, pack_bytes, lower);
    if (record->pack_bytes > 0) {
        draft.pack_bytes = 0;
        draft.is_packed = true;
        offer(editor, draft);
    }
    if (record->align_bytes > 0 && record->member_count > 0) {
        Member first = record->members[0];

        first.align_bytes = record->align_bytes;
        first.align_spelling = ALIGN_ALIGNAS;
        draft = *record;
        draft.align_bytes = 0;
        splice(editor, draft, 0, 1, &first, 1);
    }
    if (record->features & HAS(PADDING_ONLY)) {
        splice(editor, *record, 0, 0, &(Member){.type = type_scalar(SCALAR_LONG)}, 1);
        splice(editor, *record, 0, 0, &(Member){.type = type_scalar(SCALAR_FLOAT)}, 1);
    }
    for (unsigned i = 0; i < record->member_count; i++)
        edit_member(editor, i);
}

/* Every edit of every part would cost the square of their number, so a huge record first loses
 * whole runs of members, or parts of its largest member. */
static void edit_huge_record(const Editor *editor)
{
    const Type *record = editor->type;
    unsigned count = record->member_count, step = (count + COARSE_CHUNKS - 1) / COARSE_CHUNKS;
    unsigned largest = 0, most = 0;
    g_autoptr(GPtrArray) types = g_ptr_array_new();

    for (unsigned i = 0; i < count; i++) {
        unsigned parts = type_part_count(record->members[i].type), length = MIN(step, count - i);

        largest = parts > most ? i : largest;
        most = MAX(most, parts);
        if (i % step != 0)
            continue;
        offer_type(editor, record->members[i].type);
        splice(editor, *record, i, length, NULL, 0);
        splice(editor, *record, 0, count, record->members + i, length);
    }
    if (most > MAX_FINE_PARTS)
        shrink_type(editor->arena, editor->layouts, record->members[largest].type, types);
    for (unsigned i = 0; i < types->len; i++)
        offer_member_type(editor, largest, types->pdata[i]);
}

void shrink_type(Arena *arena, Layouts *layouts, const Type *type, GPtrArray *edited)
{
    Editor editor = {arena, layouts, type, edited};

    if (type->kind == TYPE_VOID)
        return;
    offer_stand_ins(&editor);
    for (unsigned lower = type->kind == TYPE_ALIGNED; lower < type->align_bytes;
         lower = MAX(2 * lower, 1))
        OFFER_WITH(&editor, align_bytes, lower);
    if (type->element != NULL)
        edit_element(&editor);
    if (type->kind == TYPE_BITINT)
        edit_bitint(&editor);
    else if (type->kind == TYPE_ENUM)
        edit_enum(&editor);
    else if (type->kind == TYPE_ARRAY)
        edit_array(&editor);
    else if (type_is_record(type) && type_part_count(type) > MAX_FINE_PARTS)
        edit_huge_record(&editor);
    else if (type_is_record(type))
        edit_record(&editor);
}
