/* Finding one's way in a value: its leaves, and its narrow integer. */
#include "runner/batch/driver/driver.h"

static bool owns(const Side *side, const Type *type, size_t start, size_t offset, Byte bits)
{
    return offset >= start && offset - start < shape_of(side, type)->size &&
           (bits_of(side, type)->significant[offset - start] & bits);
}

static Leaf bit_field_leaf(Leaf leaf, const Byte *mask, size_t record_size)
{
    size_t first = 0, end = record_size;

    while (mask[first] == 0)
        first++;
    while (mask[end - 1] == 0)
        end--;
    leaf.offset += first;
    leaf.size = end - first;
    leaf.mask = mask + first;
    return leaf;
}

Leaf find_leaf(const Side *side, const Type *type, size_t offset, Byte bits)
{
    Leaf leaf = {.offset = 0};

    while (type->kind == PLAN_RECORD || type->element != NULL) {
        unsigned step = 0;

        if (type->element != NULL) {
            type = type->element;
            step = (unsigned)((offset - leaf.offset) / shape_of(side, type)->size);
            leaf.offset += step * shape_of(side, type)->size;
            leaf.path.steps[leaf.path.length++] = step;
            continue;
        }
        while (type->fields[step].type
                   ? !owns(side, type->fields[step].type,
                           leaf.offset + field_offset(side, type, step), offset, bits)
                   : !(field_mask(side, type, step)[offset - leaf.offset] & bits))
            step++;
        leaf.path.steps[leaf.path.length++] = step;
        if (type->fields[step].type == NULL)
            return bit_field_leaf(leaf, field_mask(side, type, step), shape_of(side, type)->size);
        leaf.offset += field_offset(side, type, step);
        type = type->fields[step].type;
    }
    leaf.size = shape_of(side, type)->value_bytes;
    leaf.mask = bits_of(side, type)->significant;
    return leaf;
}

typedef struct {
    size_t offset, size, bits;
    size_t wide_size;
} Narrow;

static Narrow narrow_of(const Side *side, const Value *value)
{
    const Type *type = value->type;
    Narrow narrow = {.offset = 0};

    for (unsigned depth = 0; type->kind == PLAN_RECORD || type->element != NULL;) {
        if (type->element != NULL) {
            type = type->element;
        } else {
            narrow.offset += field_offset(side, type, value->path[depth]);
            type = type->fields[value->path[depth++]].type;
        }
    }
    narrow.size = shape_of(side, type)->size;
    narrow.bits = type->kind == PLAN_BITS ? type->count : 8 * narrow.size;
    narrow.wide_size = narrow.bits > 64 ? 16 : 8;
    return narrow;
}

/* Which bits of the `rank`th byte are among the low `bits`. */
static Byte low_bits(size_t bits, size_t rank)
{
    return bits >= 8 * rank + 8 ? 0xff : bits <= 8 * rank ? 0 : (Byte)((1U << bits % 8) - 1);
}

void prepare_wide(const Side *side, const Value *value)
{
    if (value->narrowing == NARROW_NONE)
        return;
    Narrow narrow = narrow_of(side, value);

    for (size_t rank = 0; 8 * rank < narrow.bits; rank++) {
        Byte *wide = &crosscall_in[value->wide_slot + byte_of_rank(rank, narrow.wide_size)];
        Byte low = crosscall_in[value->slot + narrow.offset + byte_of_rank(rank, narrow.size)];

        *wide ^= (*wide ^ low) & low_bits(narrow.bits, rank);
    }
}

void narrow_received(const Side *side, const Value *value)
{
    if (value->narrowing == NARROW_NONE || value->path_length > 0 || side->manners & KEEPS_NARROW)
        return;
    Narrow narrow = narrow_of(side, value);

    for (size_t rank = 0; 8 * rank < narrow.bits; rank++)
        crosscall_out[value->slot + byte_of_rank(rank, narrow.size)] =
            crosscall_out[value->wide_slot + byte_of_rank(rank, narrow.wide_size)];
}

/* With copies of the sign in the low `sign_bytes`, and zeros above. */
static bool is_extension(const Value *value, Narrow narrow, size_t sign_bytes)
{
    const Byte *sent = crosscall_in + value->wide_slot,
               *received = crosscall_out + value->wide_slot;
    size_t top = narrow.bits - 1;
    bool is_negative = sent[byte_of_rank(top / 8, narrow.wide_size)] >> top % 8 & 1;

    for (size_t rank = 0; rank < narrow.wide_size; rank++) {
        size_t at = byte_of_rank(rank, narrow.wide_size);
        Byte low = low_bits(narrow.bits, rank);

        if (received[at] !=
            ((sent[at] & low) | (is_negative && rank < sign_bytes ? (Byte)~low : 0)))
            return false;
    }
    return true;
}

bool is_widened_rightly(const Side *sender, const Side *receiver, const Value *value, Leaf *leaf,
                        size_t *wide_size)
{
    if (value->narrowing == NARROW_NONE || receiver->manners & KEEPS_NARROW)
        return true;
    Narrow narrow = narrow_of(receiver, value);
    Narrowing narrowing = sent_narrowing(value->narrowing, value->path_length, sender->manners);

    /* If the sides differ on the sign, the sender extends to 32 bits and the receiver does the
     * rest. */
    if ((narrowing != NARROW_SIGNED && is_extension(value, narrow, 0)) ||
        (narrowing != NARROW_UNSIGNED && is_extension(value, narrow, narrow.wide_size)) ||
        (narrowing == NARROW_EITHER && is_extension(value, narrow, 4)))
        return true;
    *leaf = find_leaf(receiver, value->type, narrow.offset + byte_of_rank(0, narrow.size), 1);
    *wide_size = narrow.wide_size;
    return false;
}
