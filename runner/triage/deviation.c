#include "runner/triage/deviation.h"

FeatureSet unusual_features(const Type *type)
{
    return type ? type->features & ~(ORDINARY_FEATURES | HAS(ANONYMOUS) | HAS(ENUMS)) : 0;
}

bool deviation_explains(const Deviation *known, const Deviation *seen)
{
    if (known->side != seen->side || known->other != seen->other || known->kind != seen->kind)
        return false;
    if (known->kind == DEVIATION_SCALAR)
        return known->features == seen->features;
    return known->kind != DEVIATION_TEXT && !(known->features & ~seen->features);
}

/* What an array, of any rank and alignment, is made of. */
static const Type *innermost(const Type *type)
{
    type = type_unaligned(type);
    return type->kind == TYPE_ARRAY ? innermost(type->element) : type;
}

static void spread(const Comparison *comparison, GPtrArray *all, const Entity *type,
                   Deviation deviation)
{
    GArray *list = all->pdata[type->index];

    if (!comparison_pair_differs(comparison, type, deviation.side, deviation.other))
        return;
    for (unsigned i = 0; i < list->len; i++) {
        const Deviation *known = &g_array_index(list, Deviation, i);

        if (known->side == deviation.side && known->other == deviation.other &&
            known->kind == deviation.kind && known->features == deviation.features)
            return;
    }
    g_array_append_val(list, deviation);
    for (const EntityUse *use = type->uses; use != NULL; use = use->next)
        if (use->is_by_value)
            spread(comparison, all, use->user, deviation);
}

static void examine_record(const Comparison *comparison, GPtrArray *all, const Entity *record,
                           unsigned side, unsigned other)
{
    const Extent *a = comparison_extents(comparison, side, record),
                 *b = comparison_extents(comparison, other, record);
    const OutlineMember *first_moved = NULL;
    uint64_t kept_align_bytes = 0;
    bool has_resized = false;

    for (unsigned n = 1; n <= record->member_count; n++) {
        const OutlineMember *member = &record->members[n - 1];

        if (!a[n].is_known || !b[n].is_known)
            continue;
        if (a[n].size_bits != b[n].size_bits) {
            has_resized = true;
            if (member->type != NULL && !type_is_record(innermost(member->type)))
                spread(
                    comparison, all, record,
                    (Deviation){side, other, DEVIATION_SCALAR, innermost(member->type)->features});
            continue;
        }
        kept_align_bytes = MAX(kept_align_bytes, member->reading.align_bytes);
        if (first_moved == NULL && !has_resized && a[n].offset_bits != b[n].offset_bits)
            first_moved = member;
    }
    /* A member of another size moves those after it, but takes no alignment from them. */
    bool loses_alignment = MIN(a->align_bytes, b->align_bytes) <
                           MIN(kept_align_bytes, MAX(a->align_bytes, b->align_bytes));
    bool moves_bits = first_moved != NULL && first_moved->form == MEMBER_BIT_FIELD;

    if (first_moved != NULL || loses_alignment || !has_resized)
        spread(comparison, all, record,
               (Deviation){side, other, moves_bits ? DEVIATION_BITS : DEVIATION_PLACEMENT,
                           unusual_features(record->type)});
}

static void examine(const Comparison *comparison, GPtrArray *all, const Entity *type, unsigned side,
                    unsigned other)
{
    if (!comparison_pair_differs(comparison, type, side, other))
        return;
    if (comparison->measures[side].prints[type->index] != PRINT_IS_TRUE ||
        comparison->measures[other].prints[type->index] != PRINT_IS_TRUE)
        spread(comparison, all, type, (Deviation){side, other, DEVIATION_TEXT});
    else if (!type_is_record(innermost(type->type)))
        spread(comparison, all, type,
               (Deviation){side, other, DEVIATION_SCALAR, innermost(type->type)->features});
    else if (type->kind == ENTITY_DEFINITION)
        examine_record(comparison, all, type, side, other);
}

GPtrArray *deviations_of(const Comparison *comparison)
{
    const Outline *outline = comparison->outline;
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    for (unsigned i = 0; i < outline->count; i++)
        g_ptr_array_add(all, g_array_new(FALSE, FALSE, sizeof(Deviation)));
    for (unsigned i = 0; i < outline->count; i++)
        for (unsigned other = 0; other < comparison->platform->compiler_count; other++)
            for (unsigned side = 0; side < other; side++)
                examine(comparison, all, outline->entities[i], side, other);
    return all;
}
