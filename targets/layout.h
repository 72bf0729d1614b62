/* Sizes, alignments and offsets, from a target's facts. */
#pragma once

#include "targets/target.h"

typedef struct {
    uint64_t size_bytes;
    unsigned align_bytes;
    unsigned member_align_bytes; /* a record's strictest member, before its own attribute */
    const uint64_t *offset_bits; /* of each member */
    /* Why the ABI does not settle this type or a part of it. The numbers are then a guess. */
    const char *silence;
} Layout;

/* Remembers each layout by its type's address, so it must not outlive the types. */
Layouts *layouts_new(const Target *target);
void layouts_free(Layouts *layouts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layouts, layouts_free)

const Target *layouts_target(const Layouts *layouts);
const Layout *layout_of(Layouts *layouts, const Type *type);
uint64_t layout_size(Layouts *layouts, const Type *type);
/* From the start of the record whose field it is. */
uint64_t layout_field_offset_bits(Layouts *layouts, const Field *field);
/* The bits of an integer type that hold its value. */
unsigned layout_value_bits(Layouts *layouts, const Type *integer);
/* Whether some bit of the type may hold no value. A union counts as its first member. */
bool layout_has_padding(Layouts *layouts, const Type *type);
unsigned layout_lanes(Layouts *layouts, const Type *vector);

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static inline uint64_t round_up_to_power_of_2(uint64_t value)
{
    uint64_t power = 1;

    while (power < value)
        power *= 2;
    return power;
}
