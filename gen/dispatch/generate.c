#include <inttypes.h>

#include "gen/dispatch/dispatch.h"

/* flang spends milliseconds on each type and procedure, so hierarchies are small. */
static const unsigned CLASS_COUNTS[] = {2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 5};
static const unsigned METHOD_COUNTS[] = {1, 1, 1, 1, 1, 2, 2, 3};
static const unsigned PARAMETER_COUNTS[] = {0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 4, MAX_PARAMETERS};

static Sort random_sort(Random *random, FeatureSet allowed, Sort first, Sort last)
{
    Sort sort = SORT_VOID;

    do
        sort = (Sort)random_between(random, first, last);
    while (SORTS[sort].features & ~allowed);
    return sort;
}

static Method random_method(Random *random, FeatureSet allowed, const Hierarchy *hierarchy)
{
    unsigned first = random_chance(random, 50) ? hierarchy->view : 0;
    Method method = {.definers = 1U << first};

    method.parameter_count = RANDOM_PICK(random, PARAMETER_COUNTS);
    if (random_chance(random, 70))
        method.result = random_sort(random, allowed, SORT_INT, SORT_THIS);
    /* A long list is there to put the object, or what follows it, on the stack. */
    for (unsigned i = 0; i < method.parameter_count; i++)
        method.parameters[i] = random_sort(
            random, allowed, SORT_INT,
            method.parameter_count == MAX_PARAMETERS && i < 7 ? SORT_LONG : SORT_OBJECT);
    for (unsigned type = first + 1; type < hierarchy->class_count; type++)
        if (extends(hierarchy, type, first) && random_chance(random, 50))
            method.definers |= 1U << type;
    method.is_nopass = random_chance(random, 20);
    if (!method.is_nopass)
        method.pass_at = random_between(random, 0, method.parameter_count);
    return method;
}

/* Most have no CLASS IS, for the sake of sides that lack the runtime library that it needs. */
static void add_guards(Random *random, Hierarchy *hierarchy)
{
    bool has_class_is = random_chance(random, 35);

    for (unsigned tries = random_between(random, 2, MAX_GUARDS); tries > 0; tries--) {
        Guard guard = {has_class_is && random_chance(random, 70) ? GUARD_CLASS_IS : GUARD_TYPE_IS};

        guard.type = random_below(random, hierarchy->class_count);
        hierarchy->guards[hierarchy->guard_count++] =
            random_chance(random, 15) ? (Guard){GUARD_DEFAULT} : guard;
        hierarchy->guard_count -= !hierarchy_is_valid(hierarchy);
    }
}

const Case *dispatch_generate(Arena *arena, const Target *target, FeatureSet allowed, uint64_t seed,
                              uint64_t index)
{
    Random random = random_stream(seed, index);
    Hierarchy hierarchy = {.name = arena_printf(arena, "h%" PRIu64, index),
                           .class_count = RANDOM_PICK(&random, CLASS_COUNTS)};

    (void)target;
    for (unsigned type = 1; type < hierarchy.class_count; type++) {
        Class *added = &hierarchy.classes[type];

        added->parent = random_chance(&random, 40) ? type - 1 : random_below(&random, type);
        added->is_virtual = random_chance(&random, 25);
        added->is_mixed = random_chance(&random, 45);
    }
    if (random_chance(&random, 30))
        hierarchy.view = hierarchy.classes[hierarchy.class_count - 1].parent;
    for (unsigned count = RANDOM_PICK(&random, METHOD_COUNTS); count > 0; count--)
        hierarchy.methods[hierarchy.method_count++] = random_method(&random, allowed, &hierarchy);
    if (random_chance(&random, 70))
        add_guards(&random, &hierarchy);
    if (random_chance(&random, 25))
        hierarchy.element_count = random_between(&random, 1, MAX_ELEMENTS);
    return hierarchy_case(arena, &hierarchy);
}
