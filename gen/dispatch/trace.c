#include "gen/dispatch/trace.h"

MethodCells method_cells(const Hierarchy *hierarchy, unsigned index)
{
    const Method *method = &hierarchy->methods[index];
    unsigned next = index > 0 ? method_cells(hierarchy, index - 1).end : FIRST_METHOD_CELL;
    MethodCells cells = {.binding = next, .self = next + 1};

    next += 2;
    for (unsigned i = 0; i < method->parameter_count; i++) {
        cells.parameters[i] = next;
        next += SORTS[method->parameters[i]].leaf_count;
    }
    cells.result = next;
    cells.end = next + SORTS[method->result].leaf_count;
    return cells;
}

unsigned cell_count(const Hierarchy *hierarchy)
{
    return hierarchy->method_count > 0 ? method_cells(hierarchy, hierarchy->method_count - 1).end
                                       : FIRST_METHOD_CELL;
}

int64_t sent_value(Sort sort, unsigned cell)
{
    return (1000 + cell) * (sort == SORT_LONG ? INT64_C(10000000001) : 1);
}

int member_value(unsigned type)
{
    return 700 + (int)type;
}

/* Fortran 2018 7.5.7.3, and C++'s final overrider: the nearest ancestor that defines it. */
static unsigned binding_of(const Hierarchy *hierarchy, const Method *method, unsigned object)
{
    while (!defines(method, object))
        object = hierarchy->classes[object].parent;
    return object;
}

/* Fortran 2018 11.1.11.2: TYPE IS, or else the most extended CLASS IS, or else CLASS DEFAULT,
 * in whatever order they stand. Of two ancestors, the later class is the more extended. */
static unsigned chosen_guard(const Hierarchy *hierarchy, unsigned object)
{
    unsigned chosen = 0, best_rank = 0;

    for (unsigned i = 0; i < hierarchy->guard_count; i++) {
        const Guard *guard = &hierarchy->guards[i];
        unsigned rank = 1;

        if (guard->kind == GUARD_TYPE_IS)
            rank = guard->type == object ? 2 + MAX_CLASSES : 0;
        if (guard->kind == GUARD_CLASS_IS)
            rank = extends(hierarchy, object, guard->type) ? 2 + guard->type : 0;
        if (rank > best_rank) {
            chosen = i + 1;
            best_rank = rank;
        }
    }
    return chosen;
}

static void predict_value(Prediction *trace, Sort sort, unsigned first, const char *meaning)
{
    for (unsigned cell = first; cell < first + SORTS[sort].leaf_count; cell++)
        trace[cell] = (Prediction){meaning, sent_value(sort, cell)};
}

static void predict_array(Prediction *trace, unsigned count)
{
    trace[CELL_BUILT].meaning = "the order in which the array's elements were built";
    trace[CELL_DESTROYED].meaning = "the order in which the array's elements were destroyed";
    for (unsigned i = 0; i < count; i++) {
        trace[CELL_BUILT].value = 10 * trace[CELL_BUILT].value + i + 1;
        trace[CELL_DESTROYED].value = 10 * trace[CELL_DESTROYED].value + count - i;
    }
}

const Prediction *predict(Arena *arena, const Hierarchy *hierarchy, Language language,
                          unsigned object)
{
    Prediction *trace = ARENA_NEW(arena, Prediction, cell_count(hierarchy));
    bool is_cxx = language == LANGUAGE_CXX;

    if (!is_cxx && hierarchy->guard_count > 0)
        trace[CELL_GUARD] = (Prediction){"the guard that SELECT TYPE chose (0 is none)",
                                         chosen_guard(hierarchy, object)};
    if (is_cxx)
        trace[CELL_ALIVE] = (Prediction){"the arguments and results left undestroyed", 0};
    if (is_cxx && hierarchy->element_count > 0)
        predict_array(trace, hierarchy->element_count);
    for (unsigned i = 0; i < hierarchy->method_count; i++) {
        const Method *method = &hierarchy->methods[i];
        MethodCells cells = method_cells(hierarchy, i);
        unsigned binding = binding_of(hierarchy, method, object);
        const char *name = JOIN(arena, "m", arena_number(arena, i));
        const char *result = JOIN(arena, "the result of ", name);

        trace[cells.binding] = (Prediction){JOIN(arena, "the class whose ", name, " ran"), binding};
        if (is_cxx || !method->is_nopass)
            trace[cells.self] = (Prediction){JOIN(arena, "the member that ", name, " read"),
                                             member_value(is_cxx ? binding : object)};
        for (unsigned n = 0; n < method->parameter_count; n++)
            predict_value(trace, method->parameters[n], cells.parameters[n],
                          JOIN(arena, "argument a", arena_number(arena, n), " of ", name));
        if (method->result != SORT_THIS)
            predict_value(trace, method->result, cells.result, result);
        else if (is_cxx)
            trace[cells.result] = (Prediction){result, member_value(0)};
    }
    return trace;
}
