#include "signature/type.h"

typedef enum { SIGNED, UNSIGNED, FLOATING, POINTER } Family;

#define SCALAR(name, spelling, family, is_promoted, needs)                                         \
    [SCALAR_##                                                                                     \
        name] = {spelling, family, is_promoted, {TYPE_SCALAR, SCALAR_##name, .features = (needs)}}

static const struct {
    const char *spelling;
    Family family;
    bool is_promoted;
    Type type;
} SCALARS[SCALAR_COUNT] = {
    SCALAR(LONG, "long", SIGNED, false, 0),
    SCALAR(DOUBLE, "double", FLOATING, false, HAS(FLOATS)),
    SCALAR(INT, "int", SIGNED, false, 0),
    SCALAR(FLOAT, "float", FLOATING, true, HAS(FLOATS)),
    SCALAR(CHAR, "char", SIGNED, true, 0),
    SCALAR(SHORT, "short", SIGNED, true, 0),
    SCALAR(SIGNED_CHAR, "signed char", SIGNED, true, 0),
    SCALAR(UNSIGNED_CHAR, "unsigned char", UNSIGNED, true, 0),
    SCALAR(UNSIGNED_SHORT, "unsigned short", UNSIGNED, true, 0),
    SCALAR(UNSIGNED_INT, "unsigned", UNSIGNED, false, 0),
    SCALAR(UNSIGNED_LONG, "unsigned long", UNSIGNED, false, 0),
    SCALAR(LONG_LONG, "long long", SIGNED, false, 0),
    SCALAR(UNSIGNED_LONG_LONG, "unsigned long long", UNSIGNED, false, 0),
    SCALAR(POINTER, "void *", POINTER, false, HAS(POINTERS)),
    SCALAR(FUNCTION_POINTER, "void (*)(void)", POINTER, false, HAS(FUNCTION_POINTERS)),
    SCALAR(BOOL, "_Bool", UNSIGNED, true, HAS(BOOL)),
    SCALAR(LONG_DOUBLE, "long double", FLOATING, false, HAS(LONG_DOUBLE)),
    SCALAR(INT128, "__int128", SIGNED, false, HAS(INT128)),
    SCALAR(UNSIGNED_INT128, "unsigned __int128", UNSIGNED, false, HAS(INT128)),
    SCALAR(FLOAT16, "_Float16", FLOATING, false, HAS(FLOAT16)),
    SCALAR(FLOAT128, "__float128", FLOATING, false, HAS(FLOAT128)),
    SCALAR(BF16, "__bf16", FLOATING, false, HAS(BF16)),
    SCALAR(FP16, "__fp16", FLOATING, true, HAS(FP16)),
};

const Type VOID_TYPE = {.kind = TYPE_VOID};

const Type *type_scalar(Scalar scalar)
{
    return &SCALARS[scalar].type;
}

const char *scalar_spelling(Scalar scalar)
{
    return SCALARS[scalar].spelling;
}

static FeatureSet when(bool condition, FeatureSet features)
{
    return condition ? features : 0;
}

static FeatureSet bit_field_features(const Member *member)
{
    const Type *type = type_unaligned(member->type);
    bool is_standard = type_is_scalar(type, SCALAR_INT) || type_is_scalar(type, SCALAR_BOOL) ||
                       type_is_scalar(type, SCALAR_UNSIGNED_INT);

    return HAS(BIT_FIELDS) | when(!is_standard, HAS(TYPED_BIT_FIELDS)) |
           when(member->width_bits == 0, HAS(ZERO_WIDTH_BIT_FIELDS)) |
           when(member->width_bits > 0 && member->is_unnamed, HAS(UNNAMED_BIT_FIELDS)) |
           when(member->align_bytes > 0 || type != member->type, HAS(ALIGNED_BIT_FIELDS));
}

/* C11 6.7.2.1 lets only a union hold a struct that has a flexible array. */
static FeatureSet nesting_features(const Type *part)
{
    return when(part->features & HAS(FLEXIBLE_ARRAYS) && !part->is_flexible, HAS(NESTED_FLEXIBLE));
}

static FeatureSet record_features(const Type *record)
{
    static const FeatureSet SPELLINGS[] = {
        [ALIGN_ATTRIBUTE] = HAS(ALIGNED),
        [ALIGN_ALIGNAS] = HAS(ALIGNAS),
        [ALIGN_AFTER_STAR] = HAS(ALIGNED) | HAS(ALIGNED_POINTERS),
    };
    FeatureSet features = record->kind == TYPE_UNION ? HAS(UNIONS) : HAS(STRUCTS);
    bool has_name = false;

    for (unsigned i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];

        features |= member->type->features | when(member->is_packed, HAS(PACKED)) |
                    when(member->align_bytes > 0, SPELLINGS[member->align_spelling]) |
                    when(member_is_anonymous(record, member), HAS(ANONYMOUS));
        if (record->kind == TYPE_STRUCT)
            features |= nesting_features(member->type);
        if (member->is_bit_field)
            features |= bit_field_features(member);
        has_name |= !(member->is_bit_field && member->is_unnamed);
    }
    if (!has_name)
        features |= record->member_count == 0 ? HAS(EMPTY_STRUCTS) : HAS(PADDING_ONLY);
    return features | when(record->is_packed, HAS(PACKED)) |
           when(record->align_bytes > 0, HAS(ALIGNED)) |
           when(record->pack_bytes > 0, HAS(PRAGMA_PACK)) |
           when(record->is_ms_struct, HAS(MS_STRUCT)) |
           when(record->is_transparent, HAS(TRANSPARENT_UNIONS));
}

/* What the type needs beyond its element. */
static FeatureSet own_features(const Type *type)
{
    const Type *element = type->element;

    switch (type->kind) {
    case TYPE_BITINT:
        return HAS(BITINT) | when(type->count > 128, HAS(WIDE_BITINT));
    case TYPE_ENUM:
        return HAS(ENUMS) | when(type->is_packed, HAS(PACKED_ENUMS)) |
               when(type->align_bytes > 0, HAS(ALIGNED_ENUMS)) |
               when(element != NULL, HAS(FIXED_ENUMS)) |
               when(type->lowest < INT32_MIN || type->highest > INT32_MAX, HAS(WIDE_ENUMS));
    case TYPE_COMPLEX:
        return HAS(COMPLEX) | when(type_is_integer(element), HAS(COMPLEX_INTEGERS)) |
               when(element->kind == TYPE_BITINT, HAS(COMPLEX_BITINT)) |
               when(type_is_scalar(element, SCALAR_FLOAT16), HAS(COMPLEX_FLOAT16)) |
               when(type_is_scalar(element, SCALAR_FLOAT128), HAS(COMPLEX_FLOAT128));
    case TYPE_VECTOR:
    case TYPE_EXT_VECTOR:
        return HAS(VECTORS) | when(type->kind == TYPE_EXT_VECTOR, HAS(EXT_VECTORS)) |
               when(type_is_scalar(element, SCALAR_BOOL), HAS(BOOL_VECTORS)) |
               when(type_is_scalar(element, SCALAR_BF16), HAS(BF16_VECTORS)) |
               when(element->kind == TYPE_BITINT, HAS(BITINT_VECTORS));
    case TYPE_ARRAY:
        return HAS(ARRAYS) | nesting_features(element) |
               when(type->is_flexible, HAS(FLEXIBLE_ARRAYS)) |
               when(!type->is_flexible && type->count == 0, HAS(ZERO_LENGTH_ARRAYS));
    case TYPE_ALIGNED:
        return HAS(ALIGNED_TYPEDEFS);
    case TYPE_ATOMIC:
        return HAS(ATOMIC);
    case TYPE_STRUCT:
    case TYPE_UNION:
        return record_features(type);
    case TYPE_VOID:
    case TYPE_SCALAR:
        break;
    }
    g_assert_not_reached();
}

const Type *type_new(Arena *arena, Type draft)
{
    if (type_is_record(&draft))
        draft.members = ARENA_DUP(arena, Member, draft.members, draft.member_count);
    draft.features = own_features(&draft) | (draft.element ? draft.element->features : 0);
    return ARENA_DUP(arena, Type, &draft, 1);
}

const Type *type_copy(Arena *arena, const Type *type, GHashTable *copies)
{
    if (type == NULL || type->kind == TYPE_VOID || type->kind == TYPE_SCALAR)
        return type;
    Type *copy = g_hash_table_lookup(copies, type);

    if (copy != NULL)
        return copy;
    Member *members = ARENA_DUP(arena, Member, type->members, type->member_count);

    for (unsigned i = 0; i < type->member_count; i++) {
        members[i].type = type_copy(arena, members[i].type, copies);
        members[i].name = arena_strdup(arena, members[i].name);
    }
    copy = ARENA_DUP(arena, Type, type, 1);
    copy->name = arena_strdup(arena, type->name);
    copy->element = type_copy(arena, type->element, copies);
    copy->members = members;
    g_hash_table_insert(copies, (void *)type, copy);
    return copy;
}

bool type_is_scalar(const Type *type, Scalar scalar)
{
    return type->kind == TYPE_SCALAR && type->scalar == scalar;
}

bool type_is_boolean(const Type *type)
{
    return type_is_scalar(type->kind == TYPE_ENUM && type->element ? type->element : type,
                          SCALAR_BOOL);
}

bool type_is_record(const Type *type)
{
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

bool type_is_vector(const Type *type)
{
    return type->kind == TYPE_VECTOR || type->kind == TYPE_EXT_VECTOR;
}

static bool is_of_family(const Type *type, Family family)
{
    return type->kind == TYPE_SCALAR && SCALARS[type->scalar].family == family;
}

bool type_is_floating(const Type *type)
{
    return is_of_family(type, FLOATING);
}

bool type_is_pointer(const Type *type)
{
    return is_of_family(type, POINTER);
}

bool type_is_integer(const Type *type)
{
    return type->kind == TYPE_BITINT || type->kind == TYPE_ENUM || is_of_family(type, SIGNED) ||
           is_of_family(type, UNSIGNED);
}

bool type_is_unsigned(const Type *type)
{
    if (type->kind == TYPE_ENUM)
        return type->element ? type_is_unsigned(type->element) : type->lowest == 0;
    return type->is_unsigned || is_of_family(type, UNSIGNED);
}

const Type *type_unaligned(const Type *type)
{
    while (type->kind == TYPE_ALIGNED)
        type = type->element;
    return type;
}

const Type *type_bare(const Type *type)
{
    while (type->kind == TYPE_ALIGNED || type->kind == TYPE_ATOMIC)
        type = type->element;
    return type;
}

const Type *type_promoted(const Type *type)
{
    const Type *bare = type_bare(type);

    if (bare->kind == TYPE_ENUM && bare->element != NULL)
        return type_promoted(bare->element);
    /* Under -fshort-enums any enum that fits an int may be narrower than one. */
    if (bare->kind == TYPE_ENUM && !(bare->features & HAS(WIDE_ENUMS)))
        return type_scalar(SCALAR_INT);
    if (bare->kind == TYPE_SCALAR && SCALARS[bare->scalar].is_promoted)
        return type_scalar(type_is_floating(bare) ? SCALAR_DOUBLE : SCALAR_INT);
    /* Reading an atomic object gives a plain value. */
    return type_unaligned(type)->kind == TYPE_ATOMIC ? bare : type;
}

bool member_is_anonymous(const Type *record, const Member *member)
{
    /* An anonymous member is written in place, so it cannot have a #pragma pack of its own,
     * and attributes written after it would be its type's. */
    return member->is_unnamed && type_is_record(member->type) && !member->is_packed &&
           member->type->pack_bytes == record->pack_bytes && !member->type->is_transparent &&
           (member->align_bytes == 0 || member->align_spelling == ALIGN_ALIGNAS);
}

static void collect_fields(Arena *arena, const Type *record, const Field *via, GArray *fields)
{
    for (unsigned i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];
        Field field = {record, i, member, via};

        if (member_is_anonymous(record, member))
            collect_fields(arena, member->type, ARENA_DUP(arena, Field, &field, 1), fields);
        else if (!(member->is_bit_field && member->is_unnamed))
            g_array_append_val(fields, field);
    }
}

Fields record_fields(Arena *arena, const Type *record)
{
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(Field));

    collect_fields(arena, record, NULL, fields);
    return (Fields){ARENA_DUP(arena, Field, fields->data, fields->len), fields->len};
}
