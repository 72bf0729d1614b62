/* The parts of a hierarchy are its classes together, its SELECT TYPE, its array and each method. */
#include "gen/dispatch/dispatch.h"

typedef enum {
    SHAPE_MIXED = 1 << 0,
    SHAPE_VIRTUAL_BASE = 1 << 1,
    SHAPE_SELECT = 1 << 2,
    SHAPE_CLASS_IS = 1 << 3,
    SHAPE_ARRAY = 1 << 4,
    SHAPE_METHOD = 1 << 5,
    SHAPE_OVERRIDDEN = 1 << 6,
    SHAPE_NOPASS = 1 << 7,
    SHAPE_PASS_NAME = 1 << 8,
    SHAPE_ARGUMENT = 1 << 9,
    SHAPE_RESULT = 1 << 10,
    SHAPE_NON_TRIVIAL = 1 << 11,
    SHAPE_COVARIANT = 1 << 12,
} Shape;

const char *const DISPATCH_SHAPE_NAMES[] = {
    "mixed",  "virtual-base", "select-type", "class-is", "object-array", "method",    "overridden",
    "nopass", "pass-name",    "argument",    "result",   "non-trivial",  "covariant", NULL};

enum { PART_CLASSES, PART_SELECT, PART_ARRAY, FIRST_METHOD_PART };

static uint64_t sort_shapes(Sort sort)
{
    return sort == SORT_THIS ? SHAPE_COVARIANT : sort >= SORT_OWNER ? SHAPE_NON_TRIVIAL : 0;
}

static uint64_t method_shapes(const Method *method)
{
    uint64_t shapes = SHAPE_METHOD | sort_shapes(method->result);

    for (unsigned i = 0; i < method->parameter_count; i++)
        shapes |= SHAPE_ARGUMENT | sort_shapes(method->parameters[i]);
    return shapes | (method->result != SORT_VOID ? SHAPE_RESULT : 0) |
           (method->definers & (method->definers - 1) ? SHAPE_OVERRIDDEN : 0) |
           (method->is_nopass ? SHAPE_NOPASS : 0) | (method->pass_at > 0 ? SHAPE_PASS_NAME : 0);
}

static Traits part_traits(const Hierarchy *hierarchy, unsigned part)
{
    Traits traits = {0, 0};

    for (unsigned type = 1; type < hierarchy->class_count; type++)
        traits.shapes |= (hierarchy->classes[type].is_mixed ? SHAPE_MIXED : 0) |
                         (hierarchy->classes[type].is_virtual ? SHAPE_VIRTUAL_BASE : 0);
    for (unsigned i = 0; part == PART_SELECT && i < hierarchy->guard_count; i++)
        traits.shapes |=
            SHAPE_SELECT | (hierarchy->guards[i].kind == GUARD_CLASS_IS ? SHAPE_CLASS_IS : 0);
    if (part == PART_ARRAY && hierarchy->element_count > 0)
        traits.shapes |= SHAPE_ARRAY;
    if (part >= FIRST_METHOD_PART) {
        traits.features = method_features(&hierarchy->methods[part - FIRST_METHOD_PART]);
        traits.shapes |= method_shapes(&hierarchy->methods[part - FIRST_METHOD_PART]);
    }
    return traits;
}

Profile dispatch_profile(Arena *arena, Scope scope, const Case *subject)
{
    unsigned count = FIRST_METHOD_PART + hierarchy_of(subject)->method_count;
    Traits *parts = ARENA_NEW(arena, Traits, count);

    (void)scope;
    for (unsigned i = 0; i < count; i++)
        parts[i] = part_traits(hierarchy_of(subject), i);
    return (Profile){parts, count};
}

static int rarity(Traits traits)
{
    return __builtin_popcountll(traits.features) + __builtin_popcountll(traits.shapes);
}

/* Those of the rarest part. */
Traits dispatch_needs(Scope scope, const Case *subject, Symptom symptom)
{
    g_autoptr(Arena) arena = arena_new();
    Profile profile = dispatch_profile(arena, scope, subject);
    Traits needs = {0, 0};

    (void)symptom;
    for (unsigned i = 0; i < profile.count; i++)
        if (rarity(profile.parts[i]) > rarity(needs))
            needs = profile.parts[i];
    return needs;
}

static void make_bases_plain(Hierarchy *hierarchy, uint64_t shapes)
{
    for (unsigned type = 1; type < hierarchy->class_count; type++) {
        hierarchy->classes[type].is_mixed &= !(shapes & SHAPE_MIXED);
        hierarchy->classes[type].is_virtual &= !(shapes & SHAPE_VIRTUAL_BASE);
    }
}

/* Where the cause needs a kind of base, the least change is to do without that. */
const Case *dispatch_strip(Arena *arena, Scope scope, const Case *subject, Traits traits,
                           Stripping how)
{
    Hierarchy hierarchy = *hierarchy_of(subject);

    if (rarity(traits) == 0)
        return NULL;
    if (!profile_has(dispatch_profile(arena, scope, subject), traits))
        return subject;
    if (how == STRIP_LEAST || traits_include(part_traits(&hierarchy, PART_CLASSES), traits))
        make_bases_plain(&hierarchy, traits.shapes);
    if (traits_include(part_traits(&hierarchy, PART_SELECT), traits))
        hierarchy.guard_count = 0;
    if (traits_include(part_traits(&hierarchy, PART_ARRAY), traits))
        hierarchy.element_count = 0;
    for (unsigned i = hierarchy.method_count; i-- > 0;)
        if (traits_include(part_traits(&hierarchy, FIRST_METHOD_PART + i), traits))
            remove_method(&hierarchy, i);
    return hierarchy_case(arena, &hierarchy);
}
