/* Each side's own account of its types, and what follows from it: which bits count. */
#include "gen/random.h"
#include "runner/batch/driver/driver.h"

Shape *shape_of(const Side *side, const Type *type)
{
    return &side->shapes[type->index];
}

size_t field_offset(const Side *side, const Type *record, unsigned field)
{
    return shape_of(side, record)->offsets[record->fields[field].rank];
}

const Byte *field_mask(const Side *side, const Type *record, unsigned field)
{
    const Shape *shape = shape_of(side, record);

    return shape->masks + record->fields[field].rank * shape->size;
}

size_t byte_of_rank(size_t rank, size_t size)
{
    static const unsigned ONE = 1;

    return *(const Byte *)&ONE ? rank : size - 1 - rank;
}

static void digest(Shape *shape, uint64_t number)
{
    shape->digest = random_next(&(Random){shape->digest ^ number});
}

static void digest_fields(const Side *side, const Type *record, Shape *shape)
{
    for (unsigned i = 0; i < record->count; i++) {
        if (record->fields[i].type != NULL) {
            digest(shape, field_offset(side, record, i));
            digest(shape, shape_of(side, record->fields[i].type)->digest);
        }
    }
    for (size_t i = 0; i < record->bit_field_count * shape->size; i++)
        if (shape->masks[i] != 0)
            digest(shape, 256 * (uint64_t)i + shape->masks[i]);
}

static void digest_shape(const Side *side, const Type *type, Shape *shape)
{
    shape->digest = 0;
    digest(shape, shape->size);
    digest(shape, shape->align);
    digest(shape, shape->value_bytes);
    if (type->element != NULL)
        digest(shape, shape_of(side, type->element)->digest);
    if (type->kind == PLAN_RECORD)
        digest_fields(side, type, shape);
}

void read_shapes(Side *side, const Side *engine, const Plan *plan)
{
    const unsigned *facts = side->tables->facts;
    const void *const *masks = side->tables->masks;

    side->shapes = allocate(plan->type_count, sizeof(Shape));
    for (const Type *type = plan->types; type < plan->types + plan->type_count; type++) {
        Shape *shape = shape_of(side, type);

        if (type->kind == PLAN_ARRAY) {
            shape->size = type->count * shape_of(side, type->element)->size;
            shape->align = shape_of(side, type->element)->align;
        } else {
            shape->size = *facts++;
            shape->align = *facts++;
        }
        shape->value_bytes = type->kind == PLAN_LONG_DOUBLE ? *facts++ : shape->size;
        if (type->kind == PLAN_RECORD) {
            shape->offsets = facts;
            facts += type->count - type->bit_field_count;
            shape->masks = type->bit_field_count > 0 ? *masks++ : NULL;
        }
        if (shape->size == LAID_OUT_AS_ENGINE && engine != NULL)
            *shape = *shape_of(engine, type);
        digest_shape(side, type, shape);
    }
}

static void add_part(const Side *side, const Shape *whole, const Type *type, size_t offset)
{
    const Bits *part = bits_of(side, type);

    for (size_t i = 0; i < shape_of(side, type)->size && offset + i < whole->size; i++) {
        whole->bits.significant[offset + i] |= part->significant[i];
        whole->bits.zeros[offset + i] |= part->zeros[i];
        whole->bits.ones[offset + i] |= part->ones[i];
    }
}

/* In a union the members' demands add up, so every member holds a valid value. */
static void add_fields(const Side *side, const Shape *shape, const Type *record)
{
    for (unsigned i = 0; i < record->count; i++) {
        if (record->fields[i].type != NULL)
            add_part(side, shape, record->fields[i].type, field_offset(side, record, i));
        else
            for (size_t at = 0; at < shape->size; at++)
                shape->bits.significant[at] |= field_mask(side, record, i)[at];
    }
}

static void add_scalar(const Shape *shape, const Type *type)
{
    size_t value_bits = type->kind == PLAN_BITS ? type->count : 8 * shape->value_bytes;

    for (size_t rank = 0; rank < shape->size && 8 * rank < value_bits; rank++)
        shape->bits.significant[byte_of_rank(rank, shape->size)] =
            value_bits - 8 * rank >= 8 ? 0xff : (Byte)((1U << value_bits % 8) - 1);
    for (size_t rank = 0; type->kind == PLAN_BOOL && rank < shape->size; rank++)
        shape->bits.zeros[byte_of_rank(rank, shape->size)] = rank == 0 ? 0xfe : 0xff;
    if (type->kind == PLAN_FLOAT || type->kind == PLAN_LONG_DOUBLE) {
        size_t top = byte_of_rank(shape->value_bytes - 1, shape->size);

        /* An exponent that starts with 01 is a normal number's, in every format. */
        shape->bits.zeros[top] = 0x40;
        shape->bits.ones[top] = 0x20;
        if (shape->value_bytes < shape->size) /* x87 spells out the leading one */
            shape->bits.ones[7] = 0x80;
    }
}

const Bits *bits_of(const Side *side, const Type *type)
{
    Shape *shape = shape_of(side, type);

    if (shape->bits.significant != NULL)
        return &shape->bits;
    size_t words = shape->size / 8 + 1;
    Byte *all = allocate(3 * words, 8);

    shape->bits = (Bits){all, all + 8 * words, all + 16 * words};
    if (type->kind == PLAN_RECORD) {
        add_fields(side, shape, type);
    } else if (type->element != NULL) {
        size_t step = shape_of(side, type->element)->size;

        for (size_t i = 0; i < type->count && step > 0; i++)
            add_part(side, shape, type->element, i * step);
    } else {
        add_scalar(shape, type);
    }
    return &shape->bits;
}
