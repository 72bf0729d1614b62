/* Simpler cases. One is simpler than another if it weighs less. */
#include <string.h>

#include "gen/ir/ir.h"
#include "gen/ir/traits.h"

enum { VALUE_WEIGHT = 8 };

static void add_type(GPtrArray *types, const IrType *type)
{
    g_ptr_array_add(types, (void *)type);
}

static void add_simpler_types(Arena *arena, const IrType *type, GPtrArray *types);

static void add_scalars(Arena *arena, GPtrArray *types)
{
    static const unsigned WIDTHS[] = {64, 32, 8, 16, 128, 2, 9, 17, 33, 65, 192};

    add_type(types, &IR_F64);
    add_type(types, ir_scalar(IR_FLOAT));
    for (size_t i = 0; i < G_N_ELEMENTS(WIDTHS); i++)
        add_type(types, ir_integer(arena, WIDTHS[i]));
}

static void add_sequences(Arena *arena, const IrType *type, GPtrArray *types)
{
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    const unsigned counts[] = {1, 2, 3, type->count / 2, type->count - 1};

    add_type(types, type->parts[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (counts[i] > 0)
            add_type(types, ir_sequence(arena, type->kind, counts[i], type->parts[0]));
    add_simpler_types(arena, type->parts[0], elements);
    for (unsigned i = 0; i < elements->len; i++)
        add_type(types, ir_sequence(arena, type->kind, type->count, elements->pdata[i]));
}

static void add_structs(Arena *arena, const IrType *type, GPtrArray *types)
{
    for (unsigned i = 0; i < type->count; i++) {
        const IrType **members = ARENA_DUP(arena, const IrType *, type->parts, type->count);
        g_autoptr(GPtrArray) simpler = g_ptr_array_new();

        add_type(types, members[i]);
        add_simpler_types(arena, members[i], simpler);
        for (unsigned n = 0; n < simpler->len; n++) {
            members[i] = simpler->pdata[n];
            add_type(types, ir_struct(arena, members, type->count));
        }
        for (unsigned n = i + 1; n < type->count; n++)
            members[n - 1] = members[n];
        if (type->count > 1)
            add_type(types, ir_struct(arena, members, type->count - 1));
    }
}

/* None brings in something unusual, which could fail for a reason of its own. */
static void add_simpler_types(Arena *arena, const IrType *type, GPtrArray *types)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    if (type->count == 0) {
        add_scalars(arena, all);
    } else {
        add_type(all, ir_filler(type).type);
        (type->kind == IR_STRUCT ? add_structs : add_sequences)(arena, type, all);
    }
    for (unsigned i = 0; i < all->len; i++)
        if (ir_weight((IrValue){all->pdata[i]}) < ir_weight((IrValue){type}) &&
            ir_is_within(all->pdata[i], type))
            add_type(types, all->pdata[i]);
}

/* A result weighs more than an argument, and most if it is both. */
static unsigned weight_of(const IrFunction *function)
{
    unsigned weight = function->values[RESULT].type != NULL;

    for (unsigned i = 0; i < function->value_count; i++)
        weight += function->values[i].type ? VALUE_WEIGHT + ir_weight(function->values[i]) : 0;
    return weight + (function->returned != 0);
}

static int compare_cases(const void *a, const void *b)
{
    const Case *left = *(const Case *const *)a, *right = *(const Case *const *)b;
    int difference = (int)weight_of(function_of(left)) - (int)weight_of(function_of(right));

    if (difference != 0)
        return difference;
    g_autofree char *left_text = ir_print(left), *right_text = ir_print(right);

    return strcmp(left_text, right_text);
}

typedef struct {
    Arena *arena;
    const Target *target;
    const IrFunction *function;
    GPtrArray *smaller;
} Shrinker;

static void offer(const Shrinker *shrinker, IrFunction candidate)
{
    candidate.name = "f";
    /* A result that is no longer an argument has leaves of its own. */
    if (weight_of(&candidate) < weight_of(shrinker->function) &&
        ir_leaf_count(&candidate) <= IR_MAX_LEAVES)
        g_ptr_array_add(shrinker->smaller, (void *)ir_case(shrinker->arena, &candidate));
}

static IrFunction without_result(IrFunction function)
{
    function.returned = 0;
    function.values[RESULT] = (IrValue){NULL};
    return function;
}

static IrFunction without_arguments(IrFunction function, unsigned first, unsigned end)
{
    if (function.returned >= first)
        function.returned = function.returned >= end ? function.returned - (end - first) : 0;
    while (end < function.value_count)
        function.values[first++] = function.values[end++];
    function.value_count = first;
    return function;
}

static bool are_same(IrValue a, IrValue b)
{
    return a.type != NULL && a.extension == b.extension && g_str_equal(a.type->text, b.type->text);
}

static bool is_first_of_type(const IrFunction *function, unsigned value)
{
    for (unsigned i = 0; i < value; i++)
        if (are_same(function->values[i], function->values[value]))
            return false;
    return true;
}

/* Most faults need one value: in the first register, or in the first place on the stack. */
static void offer_alone(const Shrinker *shrinker, IrValue value)
{
    IrValue filler = ir_filler(value.type);
    unsigned registers = filler.type == &IR_I64 ? shrinker->target->general_arguments
                                                : shrinker->target->vector_arguments;

    offer(shrinker, (IrFunction){.value_count = 1, .values = {value}});
    for (int is_late = false; is_late <= true; is_late++) {
        IrFunction alone = {.value_count = 1};

        while (is_late && alone.value_count <= registers)
            alone.values[alone.value_count++] = filler;
        alone.values[alone.value_count++] = value;
        offer(shrinker, alone);
        alone.returned = alone.value_count - 1;
        alone.values[RESULT] = value;
        if (are_same(shrinker->function->values[RESULT], value))
            offer(shrinker, alone);
    }
}

/* In every place that has it. */
static void offer_replaced(const Shrinker *shrinker, IrValue value, IrValue simpler)
{
    IrFunction changed = *shrinker->function;

    for (unsigned i = 0; i < changed.value_count; i++)
        if (are_same(changed.values[i], value))
            changed.values[i] = simpler;
    offer(shrinker, changed);
}

static void shrink_value(const Shrinker *shrinker, unsigned index)
{
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    IrFunction changed = *shrinker->function;
    IrValue value = changed.values[index];

    ir_set_value(&changed, index, ir_filler(value.type));
    offer(shrinker, changed);
    if (!is_first_of_type(shrinker->function, index))
        return;
    if (ir_weight(value) > ir_weight((IrValue){&IR_F64}))
        offer_alone(shrinker, value);
    offer_replaced(shrinker, value, (IrValue){value.type});
    add_simpler_types(shrinker->arena, value.type, types);
    for (unsigned i = 0; i < types->len; i++)
        offer_replaced(shrinker, value,
                       (IrValue){types->pdata[i],
                                 ir_can_extend(types->pdata[i]) ? value.extension : EXTEND_NONE});
}

void ir_shrink(Arena *arena, Scope scope, const Case *subject, Symptom symptom, GPtrArray *smaller)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    const IrFunction *function = function_of(subject);
    Shrinker shrinker = {arena, scope.target, function, all};
    IrFunction apart = *function;
    unsigned end = function->value_count;

    (void)symptom;
    apart.returned = 0;
    offer(&shrinker, apart);
    offer(&shrinker, without_result(*function));
    for (unsigned run = end - FIRST_ARGUMENT; run > 0; run /= 2)
        for (unsigned first = FIRST_ARGUMENT; first < end; first += run)
            offer(&shrinker, without_arguments(*function, first, MIN(first + run, end)));
    for (unsigned i = 0; i < end; i++)
        if (function->values[i].type != NULL)
            shrink_value(&shrinker, i);
    g_ptr_array_sort(all, compare_cases);
    for (unsigned i = 0; i < all->len; i++)
        if (i == 0 || compare_cases(&all->pdata[i - 1], &all->pdata[i]) != 0)
            g_ptr_array_add(smaller, all->pdata[i]);
}

static bool has_traits(Scope scope, const IrFunction *function, unsigned value, Traits traits)
{
    return traits_include(ir_value_traits(scope.target, function, value), traits);
}

/* False if no type will do. */
static bool strip_value(Arena *arena, Scope scope, IrFunction *function, unsigned value,
                        Traits traits, Stripping how)
{
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    const IrType *type = function->values[value].type, *best = NULL;

    add_type(types, ir_filler(type).type);
    if (how == STRIP_LEAST)
        add_simpler_types(arena, type, types);
    for (unsigned i = 0; i < types->len; i++) {
        ir_set_value(function, value, (IrValue){types->pdata[i]});
        if (!has_traits(scope, function, value, traits) &&
            ir_weight(function->values[value]) > ir_weight((IrValue){best}))
            best = types->pdata[i];
    }
    ir_set_value(function, value, (IrValue){best ? best : &IR_I64});
    return !has_traits(scope, function, value, traits);
}

const Case *ir_strip(Arena *arena, Scope scope, const Case *subject, Traits traits, Stripping how)
{
    IrFunction function = *function_of(subject);
    bool has_changed = false;

    for (unsigned n = FIRST_ARGUMENT; n <= function.value_count; n++) {
        unsigned i = n % function.value_count;

        if (!has_traits(scope, &function, i, traits))
            continue;
        if (function.values[i].type == NULL ||
            !strip_value(arena, scope, &function, i, traits, how))
            return NULL;
        has_changed = true;
    }
    return has_changed ? ir_case(arena, &function) : subject;
}
