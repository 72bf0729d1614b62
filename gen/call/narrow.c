#include "gen/call/narrow.h"

static bool has_spare_bits(Layouts *layouts, const Type *type)
{
    return type->kind == TYPE_BITINT && type->count < 128 && layout_has_padding(layouts, type);
}

/* A union is not entered: what is spare in one member may be another's value. */
static bool find_member(Arena *arena, Layouts *layouts, const Type *type, Naming naming,
                        Narrow *narrow)
{
    narrow->type = type = type_unaligned(type);
    if (type->kind == TYPE_ARRAY && type->count > 0) {
        narrow->path = arena_printf(arena, "%s[0]", narrow->path);
        return find_member(arena, layouts, type->element, naming, narrow);
    }
    if (type->kind != TYPE_STRUCT || !(type->features & HAS(BITINT)) ||
        narrow->depth == MAX_NARROW_DEPTH)
        return has_spare_bits(layouts, type);
    Fields fields = record_fields(arena, type);

    for (unsigned i = 0; i < fields.count; i++) {
        const Member *member = fields.items[i].member;
        Narrow inner = *narrow;

        inner.path =
            arena_printf(arena, "%s.%s", narrow->path, print_field_name(arena, naming, member, i));
        inner.fields[inner.depth++] = i;
        if (fields.items[i].via == NULL && !member->is_bit_field &&
            find_member(arena, layouts, member->type, naming, &inner)) {
            *narrow = inner;
            return true;
        }
    }
    return false;
}

Narrow narrow_find(Arena *arena, Layouts *layouts, const Type *type, Naming naming)
{
    Narrow narrow = {.type = type_bare(type), .path = ""};
    /* clang does not convert an atomic result to another type. */
    bool is_narrow = type_is_integer(narrow.type) &&
                     layout_size(layouts, narrow.type) < layouts_target(layouts)->word_bytes &&
                     !(type->features & HAS(ATOMIC));

    if (!is_narrow && !find_member(arena, layouts, type, naming, &narrow))
        return (Narrow){.narrowing = NARROW_NONE};
    /* Whether char and enums are signed is up to each side. */
    if (type_is_scalar(narrow.type, SCALAR_CHAR) || narrow.type->kind == TYPE_ENUM)
        narrow.narrowing = NARROW_EITHER;
    else
        narrow.narrowing = type_is_unsigned(narrow.type) ? NARROW_UNSIGNED : NARROW_SIGNED;
    narrow.wide_type = layout_value_bits(layouts, narrow.type) > 64 ? "_BitInt(128)" : "long long";
    return narrow;
}
