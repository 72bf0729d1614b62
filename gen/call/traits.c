#include "gen/call/traits.h"

#include <string.h>

#include "gen/call/draft.h"
#include "gen/call/order.h"

/* The shapes say these more broadly, so that a finding also covers its cause in other types. */
#define INCIDENTAL (HAS(FLOATS) | HAS(STRUCTS) | HAS(TYPED_BIT_FIELDS))

const char *const SHAPE_NAMES[] = {"floating",
                                   "nested",
                                   "padded",
                                   "misaligned",
                                   "lowered-alignment",
                                   "raised-alignment",
                                   "atomic-record",
                                   "zero-size-part",
                                   "bitint-over-64",
                                   "tiny-vector",
                                   "short-vector",
                                   "wide-vector",
                                   "one-lane",
                                   "odd-lanes",
                                   "floating-lanes",
                                   "integer-lanes",
                                   "mixed",
                                   "uneven-array",
                                   "odd-atomic",
                                   "record",
                                   "bare",
                                   "small",
                                   "large",
                                   "over-aligned",
                                   "narrow",
                                   "valueless",
                                   "result",
                                   "variadic",
                                   "in-memory",
                                   "spilled",
                                   "left-registers",
                                   "realigned",
                                   "direct-call",
                                   "tail-call",
                                   "forwarding",
                                   "callback",
                                   "in-handler",
                                   NULL};

static uint64_t when(bool condition, uint64_t shapes)
{
    return condition ? shapes : 0;
}

uint64_t vector_shapes(Layouts *layouts, const Type *vector)
{
    uint64_t size_bytes = layout_size(layouts, vector);
    unsigned lanes = layout_lanes(layouts, vector);

    return (size_bytes < 8    ? SHAPE_TINY_VECTOR
            : size_bytes > 16 ? SHAPE_WIDE_VECTOR
                              : SHAPE_SHORT_VECTOR) |
           (type_is_floating(vector->element) ? SHAPE_FLOATING_LANES : SHAPE_INTEGER_LANES) |
           when(lanes == 1, SHAPE_ONE_LANE) |
           when(lanes != round_up_to_power_of_2(lanes), SHAPE_ODD_LANES);
}

static uint64_t record_shapes(Layouts *layouts, const Type *record)
{
    const Layout *layout = layout_of(layouts, record);
    uint64_t shapes = when(layout_has_padding(layouts, record), SHAPE_PADDED);
    bool has_integer = false;

    for (unsigned i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];
        const Layout *natural = layout_of(layouts, type_unaligned(member->type));

        uint64_t own = type_shapes(layouts, member->type);

        has_integer |= !(own & SHAPE_FLOATING) && natural->size_bytes > 0 &&
                       !(member->is_bit_field && member->is_unnamed);
        shapes |=
            own | when(member->type->features & (HAS(STRUCTS) | HAS(UNIONS)), SHAPE_NESTED) |
            when(natural->size_bytes == 0, SHAPE_ZERO_SIZE_PART) |
            when(!member->is_bit_field && layout->offset_bits[i] / 8 % natural->align_bytes != 0,
                 SHAPE_MISALIGNED);
    }
    return shapes | when(has_integer && shapes & SHAPE_FLOATING, SHAPE_MIXED);
}

uint64_t type_shapes(Layouts *layouts, const Type *type)
{
    uint64_t shapes = type->element ? type_shapes(layouts, type->element) : 0;

    if (type_is_record(type))
        return record_shapes(layouts, type);
    if (type_is_vector(type))
        return shapes | SHAPE_FLOATING | vector_shapes(layouts, type);
    if (type->kind == TYPE_ARRAY) {
        const Type *element = type_bare(type->element);

        return shapes | when(type->count > 1 && layout_size(layouts, element) % 8 != 0 &&
                                 (type_is_record(element) || element->kind == TYPE_COMPLEX),
                             SHAPE_UNEVEN_ARRAY);
    }
    if (type->kind == TYPE_ALIGNED) {
        unsigned natural = layout_of(layouts, type->element)->align_bytes;

        return shapes | when(type->align_bytes < natural, SHAPE_LOWERED_ALIGNMENT) |
               when(type->align_bytes > natural, SHAPE_RAISED_ALIGNMENT);
    }
    if (type->kind == TYPE_ATOMIC) {
        uint64_t size_bytes = layout_size(layouts, type->element);

        return shapes | when(type_is_record(type_bare(type)), SHAPE_ATOMIC_RECORD) |
               when(size_bytes != round_up_to_power_of_2(size_bytes), SHAPE_ODD_ATOMIC);
    }
    return shapes | when(type_is_floating(type), SHAPE_FLOATING) |
           when(type->kind == TYPE_BITINT && type->count > 64, SHAPE_BITINT_OVER_64);
}

static bool holds_value(Layouts *layouts, const Type *type)
{
    bool holds = !type_is_record(type) && layout_size(layouts, type) > 0 &&
                 (type->element == NULL || holds_value(layouts, type->element));

    for (unsigned i = 0; i < type->member_count; i++)
        holds |= !(type->members[i].is_bit_field && type->members[i].is_unnamed) &&
                 holds_value(layouts, type->members[i].type);
    return holds;
}

Traits type_traits(Layouts *layouts, const Type *type)
{
    const Layout *layout = layout_of(layouts, type);

    return (Traits){
        type->features & ~INCIDENTAL,
        type_shapes(layouts, type) | (type_is_record(type_bare(type)) ? SHAPE_RECORD : SHAPE_BARE) |
            (layout->size_bytes > 16 ? SHAPE_LARGE : SHAPE_SMALL) |
            when(layout->align_bytes > 16, SHAPE_OVER_ALIGNED) |
            when(layout->size_bytes > 0 && !holds_value(layouts, type), SHAPE_VALUELESS) |
            when(type->kind == TYPE_SCALAR && layout->size_bytes < 8, SHAPE_NARROW)};
}

/* A form has the shape of the plainer one that it is a kind of. */
static uint64_t form_shapes(Form form)
{
    if (form == FORM_POINTER)
        return 0;
    return SHAPE_FIRST_FORM << (form - FORM_DIRECT) | form_shapes(form_plainer(form));
}

Profile signature_profile(Arena *arena, Layouts *layouts, const Signature *signature,
                          const Placement *placement)
{
    Traits *parts = ARENA_NEW(arena, Traits, signature->value_count);

    for (unsigned i = 0; i < signature->value_count; i++) {
        parts[i] =
            (Traits){convention_features(signature->convention), form_shapes(signature->form)};
        if (signature->values[i].type->kind == TYPE_VOID)
            continue;
        parts[i] = type_traits(layouts, signature->values[i].type);
        parts[i].features |=
            convention_features(signature->convention) | when(signature->is_variadic, HAS(VARARGS));
        parts[i].shapes |= form_shapes(signature->form) | when(i == RESULT, SHAPE_RESULT) |
                           when(i >= signature->first_variadic, SHAPE_VARIADIC) |
                           (uint64_t)SHAPE_FIRST_EDGE * placement->values[i].edges;
    }
    return (Profile){parts, signature->value_count};
}

Profile call_profile(Arena *arena, Scope scope, const Case *subject)
{
    g_autoptr(Layouts) layouts = layouts_new(scope.target);
    const Signature *signature = signature_of(subject);

    return signature_profile(arena, layouts, signature,
                             place_or_guess(arena, layouts, scope.variant, signature));
}

unsigned signature_culprit(const Signature *signature)
{
    g_autoptr(Arena) arena = arena_new();
    const char *rarest = "";
    unsigned culprit = RESULT;

    for (unsigned i = 0; i < signature->value_count; i++) {
        const Type *type = signature->values[i].type;
        const char *key = type_is_of_interest(type) ? type_key(arena, type) : "";

        if (strcmp(key, rarest) >= 0) {
            rarest = key;
            culprit = i;
        }
    }
    return culprit;
}

Traits call_needs(Scope scope, const Case *subject, Symptom symptom)
{
    g_autoptr(Arena) arena = arena_new();
    Traits traits =
        call_profile(arena, scope, subject).parts[signature_culprit(signature_of(subject))];

    /* A layout does not depend on what holds the type, nor on where it stands. */
    if (symptom == SYMPTOM_LAYOUT) {
        traits.features &= ~HAS(VARARGS);
        traits.shapes &= SHAPE_RECORD - 1;
    }
    /* Padding can be spelled in endless ways. */
    if (traits.shapes & SHAPE_VALUELESS) {
        traits.features &= CONVENTION_FEATURES | HAS(VARARGS) | HAS(UNNAMED_BIT_FIELDS);
        traits.shapes &= ~((SHAPE_RECORD - 1) | SHAPE_OVER_ALIGNED |
                           (uint64_t)SHAPE_FIRST_EDGE * EDGE_REALIGNED);
    }
    return traits;
}

/* A rare feature tends to go wrong in one way whatever is built around it, as does an uneven array
 * whatever makes it so. The common features have many corners, which only the shapes tell apart. */
Traits call_essence(Traits needs)
{
    if (needs.shapes & SHAPE_UNEVEN_ARRAY)
        return (Traits){HAS(ARRAYS) | (needs.features & CONVENTION_FEATURES),
                        needs.shapes &
                            (SHAPE_UNEVEN_ARRAY | SHAPE_RESULT | SHAPE_VARIADIC | FORM_SHAPES)};
    if ((needs.features & ~CONVENTION_FEATURES) >= HAS(ALIGNED_TYPEDEFS) &&
        !(needs.shapes & SHAPE_VALUELESS))
        needs.shapes &= SHAPE_RECORD | SHAPE_BARE | SHAPE_RESULT | SHAPE_VARIADIC |
                        SHAPE_LOWERED_ALIGNMENT | SHAPE_RAISED_ALIGNMENT | SHAPE_ATOMIC_RECORD |
                        SHAPE_ODD_ATOMIC | FORM_SHAPES;
    return needs;
}
