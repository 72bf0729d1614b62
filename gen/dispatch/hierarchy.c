#include "gen/dispatch/hierarchy.h"

const SortFacts SORTS[SORT_COUNT] = {
    [SORT_VOID] = {"void", 0},
    [SORT_INT] = {"int", 1},
    [SORT_LONG] = {"long", 1},
    [SORT_DOUBLE] = {"double", 1, HAS(FLOATS)},
    [SORT_FLOAT] = {"float", 1, HAS(FLOATS)},
    [SORT_PAIR] = {"pair", 2, HAS(STRUCTS) | HAS(FLOATS)},
    [SORT_BIG] = {"big", 3, HAS(STRUCTS)},
    [SORT_OWNER] = {"owner", 1, HAS(STRUCTS)},
    [SORT_OBJECT] = {"object", 1, HAS(STRUCTS)},
    [SORT_THIS] = {"this", 1},
};

const Case *hierarchy_case(Arena *arena, const Hierarchy *hierarchy)
{
    Hierarchy *copy = ARENA_DUP(arena, Hierarchy, hierarchy, 1);

    copy->name = arena_strdup(arena, hierarchy->name);
    return (const Case *)copy;
}

bool extends(const Hierarchy *hierarchy, unsigned type, unsigned ancestor)
{
    while (type > ancestor)
        type = hierarchy->classes[type].parent;
    return type == ancestor;
}

static bool method_is_valid(const Hierarchy *hierarchy, const Method *method)
{
    if (method->definers == 0 || method->definers >> hierarchy->class_count != 0 ||
        method->pass_at > (method->is_nopass ? 0 : method->parameter_count))
        return false;
    for (unsigned i = 0; i < method->parameter_count; i++)
        if (method->parameters[i] == SORT_VOID || method->parameters[i] == SORT_THIS)
            return false;
    for (unsigned type = 0; type < hierarchy->class_count; type++)
        if (defines(method, type) && !extends(hierarchy, type, introducer(method)))
            return false;
    return extends(hierarchy, hierarchy->view, introducer(method));
}

static bool guard_is_valid(const Hierarchy *hierarchy, const Guard *guard)
{
    for (const Guard *earlier = hierarchy->guards; earlier < guard; earlier++)
        if (earlier->kind == guard->kind && earlier->type == guard->type)
            return false;
    if (guard->kind == GUARD_DEFAULT)
        return guard->type == 0;
    return guard->type < hierarchy->class_count && extends(hierarchy, guard->type, hierarchy->view);
}

bool hierarchy_is_valid(const Hierarchy *hierarchy)
{
    if (hierarchy->view >= hierarchy->class_count)
        return false;
    for (unsigned type = 1; type < hierarchy->class_count; type++)
        if (hierarchy->classes[type].parent >= type)
            return false;
    for (unsigned i = 0; i < hierarchy->method_count; i++)
        if (!method_is_valid(hierarchy, &hierarchy->methods[i]))
            return false;
    for (unsigned i = 0; i < hierarchy->guard_count; i++)
        if (!guard_is_valid(hierarchy, &hierarchy->guards[i]))
            return false;
    return true;
}

FeatureSet method_features(const Method *method)
{
    FeatureSet features = SORTS[method->result].features;

    for (unsigned i = 0; i < method->parameter_count; i++)
        features |= SORTS[method->parameters[i]].features;
    return features;
}

void remove_method(Hierarchy *hierarchy, unsigned index)
{
    for (hierarchy->method_count--; index < hierarchy->method_count; index++)
        hierarchy->methods[index] = hierarchy->methods[index + 1];
}
