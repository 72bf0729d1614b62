/* Random types, small enough to lie near the sizes at which the rules change. */
#include "gen/call/generator.h"
#include "gen/call/valid.h"

enum { MAX_MEMBERS = 8, MAX_NESTING = 3, ATTEMPTS = 8 };

static const Scalar INTEGERS[] = {
    SCALAR_CHAR,
    SCALAR_CHAR,
    SCALAR_SIGNED_CHAR,
    SCALAR_UNSIGNED_CHAR,
    SCALAR_SHORT,
    SCALAR_SHORT,
    SCALAR_UNSIGNED_SHORT,
    SCALAR_INT,
    SCALAR_INT,
    SCALAR_UNSIGNED_INT,
    SCALAR_LONG,
    SCALAR_UNSIGNED_LONG,
    SCALAR_LONG_LONG,
    SCALAR_UNSIGNED_LONG_LONG,
};
static const unsigned ALIGNMENTS[] = {1, 2, 2, 4, 4, 8, 8, 8, 16, 16, 16, 16, 32, 32, 64};
static const unsigned SIZES[] = {4, 8, 8, 8, 12, 16, 16, 16, 16, 16, 16, 24, 32, 32, 64, 80};

const Type *generator_accept(Generator *generator, Type draft)
{
    const Type *type = type_new(generator->arena, draft);
    bool is_allowed = !(type->features & ~generator->allowed);

    return is_allowed && type_is_valid(generator->layouts, type) ? type : NULL;
}

static const Type *accept_or(Generator *generator, Type draft, const Type *otherwise)
{
    const Type *type = generator_accept(generator, draft);

    return type ? type : otherwise;
}

static const Type *allowed_scalar(Generator *generator, Scalar scalar)
{
    const Type *type = type_scalar(scalar);

    return type->features & ~generator->allowed ? type_scalar(SCALAR_INT) : type;
}

static const Type *integer(Generator *generator)
{
    return type_scalar(RANDOM_PICK(&generator->random, INTEGERS));
}

static const Type *floating(Generator *generator)
{
    if (generator_wants(generator, FEATURE_FLOAT16, 35))
        return type_scalar(SCALAR_FLOAT16);
    if (generator_wants(generator, FEATURE_BF16, 35))
        return type_scalar(SCALAR_BF16);
    if (generator_wants(generator, FEATURE_LONG_DOUBLE, 30))
        return type_scalar(SCALAR_LONG_DOUBLE);
    if (generator_wants(generator, FEATURE_FLOAT128, 30))
        return type_scalar(SCALAR_FLOAT128);
    if (generator_wants(generator, FEATURE_FP16, 20))
        return type_scalar(SCALAR_FP16);
    return allowed_scalar(generator,
                          random_chance(&generator->random, 60) ? SCALAR_FLOAT : SCALAR_DOUBLE);
}

const Type *generate_plain_type(Generator *generator)
{
    if (random_chance(&generator->random, 40))
        return allowed_scalar(generator,
                              random_chance(&generator->random, 50) ? SCALAR_FLOAT : SCALAR_DOUBLE);
    return generator_wants(generator, FEATURE_POINTERS, 20) ? type_scalar(SCALAR_POINTER)
                                                            : integer(generator);
}

static const Type *bitint(Generator *generator)
{
    static const unsigned WIDTHS[] = {1,  2,  7,  8,  9,  13, 16,  17,  24, 31,
                                      32, 33, 48, 63, 64, 65, 100, 127, 128};
    static const unsigned WIDE_WIDTHS[] = {129, 192, 256, 300};
    Type draft = {.kind = TYPE_BITINT, .is_unsigned = random_chance(&generator->random, 50)};

    draft.count = generator_wants(generator, FEATURE_WIDE_BITINT, 25)
                      ? RANDOM_PICK(&generator->random, WIDE_WIDTHS)
                      : RANDOM_PICK(&generator->random, WIDTHS);
    return accept_or(generator, draft, type_scalar(SCALAR_INT));
}

static const Type *enumeration(Generator *generator)
{
    static const uint64_t HIGHEST[] = {1, 127, 128, 255, 256, 65535, 65536, INT32_MAX};
    static const uint64_t WIDE_HIGHEST[] = {UINT32_MAX, (uint64_t)UINT32_MAX + 1, INT64_MAX};
    Type draft = {.kind = TYPE_ENUM, .highest = RANDOM_PICK(&generator->random, HIGHEST)};

    draft.lowest = random_chance(&generator->random, 30) ? -1 : 0;
    draft.is_packed = generator_wants(generator, FEATURE_PACKED_ENUMS, 60);
    if (generator_wants(generator, FEATURE_WIDE_ENUMS, 40))
        draft.highest = RANDOM_PICK(&generator->random, WIDE_HIGHEST);
    if (generator_wants(generator, FEATURE_FIXED_ENUMS, 40))
        draft = (Type){.kind = TYPE_ENUM, .element = integer(generator), .highest = 1};
    if (generator_wants(generator, FEATURE_ALIGNED_ENUMS, 40))
        draft.align_bytes = RANDOM_PICK(&generator->random, ALIGNMENTS);
    return accept_or(generator, draft, type_scalar(SCALAR_INT));
}

static const Type *any_integer(Generator *generator)
{
    if (generator_wants(generator, FEATURE_BITINT, 50))
        return bitint(generator);
    if (generator_wants(generator, FEATURE_INT128, 35))
        return type_scalar(random_chance(&generator->random, 50) ? SCALAR_INT128
                                                                 : SCALAR_UNSIGNED_INT128);
    if (generator_wants(generator, FEATURE_ENUMS, 40))
        return enumeration(generator);
    return generator_wants(generator, FEATURE_BOOL, 25) ? type_scalar(SCALAR_BOOL)
                                                        : integer(generator);
}

static const Type *complex_number(Generator *generator)
{
    bool of_integers = generator_wants(generator, FEATURE_COMPLEX_INTEGERS, 50);
    const Type *part = of_integers ? any_integer(generator) : floating(generator);

    return accept_or(generator, (Type){.kind = TYPE_COMPLEX, .element = part}, part);
}

static const Type *vector(Generator *generator)
{
    static const unsigned BYTES[] = {1, 2, 4, 4, 8, 8, 8, 16, 16, 16, 32, 32, 64};
    static const unsigned BOOL_LANES[] = {1, 3, 4, 8, 9, 16, 32, 64, 128, 256};
    Random *random = &generator->random;
    const Type *lane = random_chance(random, 50) ? floating(generator) : any_integer(generator);
    unsigned lane_bytes = (unsigned)layout_size(generator->layouts, lane);
    unsigned bytes = RANDOM_PICK(random, BYTES);
    Type draft = {.kind = TYPE_VECTOR, .element = lane, .count = MAX(bytes, lane_bytes)};

    if (generator_wants(generator, FEATURE_BOOL_VECTORS, 40)) {
        draft = (Type){.kind = TYPE_EXT_VECTOR,
                       .element = type_scalar(SCALAR_BOOL),
                       .count = RANDOM_PICK(random, BOOL_LANES)};
    } else if (generator_wants(generator, FEATURE_EXT_VECTORS, 50)) {
        draft.kind = TYPE_EXT_VECTOR;
        draft.count /= lane_bytes;
        draft.count -= draft.count > 2 && random_chance(random, 50);
    }
    return accept_or(generator, draft, lane);
}

const Type *generate_leaf(Generator *generator, bool prefers_floating)
{
    if (generator_wants(generator, FEATURE_VECTORS, 40))
        return vector(generator);
    if (generator_wants(generator, FEATURE_COMPLEX, 30))
        return complex_number(generator);
    if (prefers_floating || generator_wants(generator, FEATURE_FLOATS, 55))
        return floating(generator);
    if (generator_wants(generator, FEATURE_POINTERS, 15))
        return type_scalar(SCALAR_POINTER);
    if (generator_wants(generator, FEATURE_FUNCTION_POINTERS, 8))
        return type_scalar(SCALAR_FUNCTION_POINTER);
    return any_integer(generator);
}

static const Type *aligned_typedef(Generator *generator, const Type *type)
{
    unsigned align_bytes = RANDOM_PICK(&generator->random, ALIGNMENTS);

    return accept_or(
        generator, (Type){.kind = TYPE_ALIGNED, .element = type, .align_bytes = align_bytes}, type);
}

const Type *generate_qualified(Generator *generator, const Type *type)
{
    if (generator_wants(generator, FEATURE_ATOMIC, 20))
        type = accept_or(generator, (Type){.kind = TYPE_ATOMIC, .element = type}, type);
    return generator_wants(generator, FEATURE_ALIGNED_TYPEDEFS, 25)
               ? aligned_typedef(generator, type)
               : type;
}

/* How one record is being filled. */
typedef struct {
    uint64_t size_bytes; /* that it should not exceed */
    const Type *base;    /* for a homogeneous aggregate or a near miss; else NULL */
    unsigned nesting;
} Shape;

static const Type *record(Generator *generator, Shape shape);

static Member bit_field(Generator *generator)
{
    Random *random = &generator->random;
    Member member = {.type =
                         type_scalar(random_chance(random, 50) ? SCALAR_INT : SCALAR_UNSIGNED_INT),
                     .is_bit_field = true};

    if (generator_wants(generator, FEATURE_TYPED_BIT_FIELDS, 75))
        member.type = any_integer(generator);
    else if (generator_wants(generator, FEATURE_BOOL, 15))
        member.type = type_scalar(SCALAR_BOOL);
    unsigned bits = layout_value_bits(generator->layouts, member.type);

    member.width_bits = random_chance(random, 25) ? bits : random_between(random, 1, bits);
    member.is_unnamed = generator_wants(generator, FEATURE_UNNAMED_BIT_FIELDS, 50);
    if (generator_wants(generator, FEATURE_ZERO_WIDTH_BIT_FIELDS, 45)) {
        member.width_bits = 0;
        member.is_unnamed = true;
    }
    if (generator_wants(generator, FEATURE_ALIGNED_BIT_FIELDS, 40)) {
        if (random_chance(random, 50))
            member.type = aligned_typedef(generator, member.type);
        else
            member.align_bytes = RANDOM_PICK(random, ALIGNMENTS);
    }
    return member;
}

/* A record that holds no value: empty, or all padding. NULL if neither is wanted. */
static const Type *hollow_record(Generator *generator)
{
    Member members[3];
    Type draft = {.kind = generator_wants(generator, FEATURE_UNIONS, 25) ? TYPE_UNION : TYPE_STRUCT,
                  .members = members};

    if (generator_wants(generator, FEATURE_PADDING_ONLY, 12))
        draft.member_count = random_between(&generator->random, 1, G_N_ELEMENTS(members));
    else if (!generator_wants(generator, FEATURE_EMPTY_STRUCTS, 15))
        return NULL;
    for (unsigned i = 0; i < draft.member_count; i++) {
        members[i] = bit_field(generator);
        members[i].is_unnamed = true;
    }
    if (generator_wants(generator, FEATURE_ALIGNED, 25))
        draft.align_bytes = RANDOM_PICK(&generator->random, ALIGNMENTS);
    return generator_accept(generator, draft);
}

const Type *generate_array(Generator *generator, const Type *element, uint64_t room_bytes)
{
    uint64_t most = room_bytes / MAX(layout_size(generator->layouts, element), 1);
    Type draft = {.kind = TYPE_ARRAY, .element = element, .count = (unsigned)MAX(most, 1)};

    if (generator_wants(generator, FEATURE_ZERO_LENGTH_ARRAYS, 45))
        draft.count = 0;
    else if (random_chance(&generator->random, 80))
        draft.count = random_between(&generator->random, 1, MIN(draft.count, 4));
    return accept_or(generator, draft, element);
}

static const Type *member_type(Generator *generator, Shape shape)
{
    const Type *type = hollow_record(generator);

    if (type == NULL && shape.nesting < MAX_NESTING && random_chance(&generator->random, 25)) {
        Shape inner = {shape.size_bytes >> random_below(&generator->random, 3), shape.base,
                       shape.nesting + 1};

        type = record(generator, inner);
    }
    if (type == NULL)
        type = shape.base && random_chance(&generator->random, 85)
                   ? shape.base
                   : generate_leaf(generator, false);
    type = generate_qualified(generator, type);
    for (unsigned percent = 30; generator_wants(generator, FEATURE_ARRAYS, percent); percent = 10)
        type = generate_array(generator, type, shape.size_bytes);
    return type;
}

static Member member(Generator *generator, Shape shape)
{
    Member member = generator_wants(generator, FEATURE_BIT_FIELDS, shape.base ? 20 : 40)
                        ? bit_field(generator)
                        : (Member){.type = member_type(generator, shape)};

    member.is_packed = generator_wants(generator, FEATURE_PACKED, 8);
    if (member.is_bit_field)
        return member;
    member.is_unnamed =
        type_is_record(member.type) && generator_wants(generator, FEATURE_ANONYMOUS, 50);
    if (type_is_scalar(member.type, SCALAR_POINTER) &&
        generator_wants(generator, FEATURE_ALIGNED_POINTERS, 60))
        member.align_spelling = ALIGN_AFTER_STAR;
    else if (generator_wants(generator, FEATURE_ALIGNAS, 15))
        member.align_spelling = ALIGN_ALIGNAS;
    else if (!generator_wants(generator, FEATURE_ALIGNED, 12))
        return member;
    member.align_bytes = RANDOM_PICK(&generator->random, ALIGNMENTS);
    return member;
}

Member generate_member(Generator *generator, const Type *base)
{
    return member(generator, (Shape){16, base, MAX_NESTING});
}

Type generate_record_head(Generator *generator)
{
    bool is_union =
        !(generator->allowed & HAS(STRUCTS)) || generator_wants(generator, FEATURE_UNIONS, 45);
    Type head = {.kind = is_union ? TYPE_UNION : TYPE_STRUCT};

    head.is_packed = generator_wants(generator, FEATURE_PACKED, 35);
    head.is_ms_struct = generator_wants(generator, FEATURE_MS_STRUCT, 50);
    if (generator_wants(generator, FEATURE_ALIGNED, 25))
        head.align_bytes = RANDOM_PICK(&generator->random, ALIGNMENTS);
    if (generator_wants(generator, FEATURE_PRAGMA_PACK, 40))
        head.pack_bytes = 1U << random_below(&generator->random, 5);
    return head;
}

/* Adds members while the record stays valid and within its size. NULL if none fits. */
static const Type *record(Generator *generator, Shape shape)
{
    static const unsigned COUNTS[] = {1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, MAX_MEMBERS};
    Member members[MAX_MEMBERS + 1];
    Type draft = generate_record_head(generator);
    unsigned wanted = RANDOM_PICK(&generator->random, COUNTS), count = 0;
    const Type *type = NULL;

    draft.members = members;
    for (unsigned misses = 0; count < wanted && misses < 3;) {
        members[count] = member(generator, shape);
        draft.member_count = count + 1;
        const Type *grown = generator_accept(generator, draft);

        if (grown != NULL &&
            (count == 0 || layout_size(generator->layouts, grown) <= shape.size_bytes)) {
            type = grown;
            count++;
        } else {
            misses++;
        }
    }
    if (type != NULL &&
        (shape.nesting == 0 || generator_wants(generator, FEATURE_NESTED_FLEXIBLE, 50)) &&
        generator_wants(generator, FEATURE_FLEXIBLE_ARRAYS, 35)) {
        const Type *element = shape.base ? shape.base : generate_leaf(generator, false);
        Type flexible = {.kind = TYPE_ARRAY, .element = element, .is_flexible = true};

        members[count] = (Member){.type = accept_or(generator, flexible, element)};
        draft.member_count = count + 1;
        type = accept_or(generator, draft, type);
    }
    return type;
}

static const Type *transparent_union(Generator *generator)
{
    Member members[3];
    Type draft = {.kind = TYPE_UNION, .is_transparent = true, .members = members};
    const Type *type = NULL;

    for (unsigned i = 0, count = 0; i < ATTEMPTS && count < G_N_ELEMENTS(members); i++) {
        const Type *inner = random_chance(&generator->random, 25)
                                ? record(generator, (Shape){16, NULL, MAX_NESTING})
                                : NULL;

        members[count] = (Member){.type = inner ? inner : generate_leaf(generator, false)};
        draft.member_count = count + 1;
        const Type *grown = generator_accept(generator, draft);

        type = grown ? grown : type;
        count += grown != NULL;
    }
    return type;
}

static const Type *value_type(Generator *generator)
{
    const Type *type = hollow_record(generator);
    Shape shape = {.size_bytes = RANDOM_PICK(&generator->random, SIZES)};

    if (type != NULL)
        return type;
    if (generator_wants(generator, FEATURE_TRANSPARENT_UNIONS, 30))
        return transparent_union(generator);
    if (!(generator->mix & (HAS(STRUCTS) | HAS(UNIONS))) || random_chance(&generator->random, 22))
        return generate_leaf(generator, false);
    if (generator_wants(generator, FEATURE_FLOATS, 45)) {
        shape.base = generate_leaf(generator, true);
        shape.size_bytes =
            layout_size(generator->layouts, shape.base) * random_between(&generator->random, 2, 5);
    }
    return record(generator, shape);
}

const Type *generate_type(Generator *generator)
{
    for (unsigned i = 0; i < ATTEMPTS; i++) {
        const Type *type = value_type(generator);

        if (type != NULL && type_is_passable(type))
            return generate_qualified(generator, type);
    }
    return integer(generator);
}
