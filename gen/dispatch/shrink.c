/* Every edit here takes something away or makes it plainer, so a reduction ends. */
#include "gen/dispatch/dispatch.h"

typedef struct {
    Arena *arena;
    const Hierarchy *original;
    GPtrArray *smaller;
    Hierarchy draft; /* the original, between edits */
} Shrinker;

static void offer(Shrinker *shrinker)
{
    shrinker->draft.name = "h";
    if (hierarchy_is_valid(&shrinker->draft))
        g_ptr_array_add(shrinker->smaller,
                        (void *)hierarchy_case(shrinker->arena, &shrinker->draft));
    shrinker->draft = *shrinker->original;
}

static void remove_guard(Hierarchy *hierarchy, unsigned index)
{
    for (hierarchy->guard_count--; index < hierarchy->guard_count; index++)
        hierarchy->guards[index] = hierarchy->guards[index + 1];
}

/* Its parent takes its place everywhere; the root's heir is the next class. */
static void remove_class(Hierarchy *hierarchy, unsigned gone)
{
    unsigned heir = hierarchy->classes[gone].parent, numbers[MAX_CLASSES] = {0};

    for (unsigned type = 0; type < hierarchy->class_count; type++)
        numbers[type] = type == gone ? heir : type - (type > gone);
    for (unsigned type = gone + 1; type < hierarchy->class_count; type++) {
        hierarchy->classes[type - 1] = hierarchy->classes[type];
        hierarchy->classes[type - 1].parent = numbers[hierarchy->classes[type].parent];
    }
    hierarchy->classes[0] = (Class){0};
    for (unsigned i = 0; i < hierarchy->method_count; i++) {
        ClassSet definers = 0;

        for (unsigned type = 0; type < hierarchy->class_count; type++)
            definers |= defines(&hierarchy->methods[i], type) ? 1U << numbers[type] : 0;
        hierarchy->methods[i].definers = definers;
    }
    for (unsigned i = 0; i < hierarchy->guard_count; i++)
        hierarchy->guards[i].type = numbers[hierarchy->guards[i].type];
    hierarchy->view = numbers[hierarchy->view];
    hierarchy->class_count--;
}

static void drop_parts(Shrinker *shrinker)
{
    const Hierarchy *original = shrinker->original;
    Hierarchy *draft = &shrinker->draft;
    bool has_more = original->guard_count + original->element_count > 0;

    if (original->method_count > 1 && has_more) {
        draft->method_count = 0;
        offer(shrinker);
    }
    if (has_more) {
        draft->guard_count = draft->element_count = 0;
        offer(shrinker);
    }
    for (unsigned i = 0; i < original->method_count; i++) {
        remove_method(draft, i);
        offer(shrinker);
    }
    for (unsigned count = 0; count < original->element_count; count++) {
        draft->element_count = count;
        offer(shrinker);
    }
    for (unsigned i = 0; i < original->guard_count; i++) {
        remove_guard(draft, i);
        offer(shrinker);
    }
    for (unsigned type = original->class_count; original->class_count > 1 && type-- > 0;) {
        remove_class(draft, type);
        offer(shrinker);
    }
}

static void shrink_classes(Shrinker *shrinker)
{
    const Hierarchy *original = shrinker->original;

    if (original->view > 0) {
        shrinker->draft.view = original->classes[original->view].parent;
        offer(shrinker);
    }
    for (unsigned type = 1; type < original->class_count; type++) {
        Class *draft = &shrinker->draft.classes[type];

        if (draft->is_virtual) {
            draft->is_virtual = false;
            offer(shrinker);
        }
        if (draft->is_mixed) {
            draft->is_mixed = false;
            offer(shrinker);
        }
        if (draft->parent > 0) {
            draft->parent = original->classes[draft->parent].parent;
            offer(shrinker);
        }
    }
    for (unsigned i = 0; i < original->guard_count; i++) {
        if (original->guards[i].kind == GUARD_CLASS_IS) {
            shrinker->draft.guards[i].kind = GUARD_TYPE_IS;
            offer(shrinker);
        }
    }
}

/* `sort` is in the draft. */
static void shrink_sort(Shrinker *shrinker, Sort *sort)
{
    for (Sort plainer = SORT_VOID; plainer < *sort; plainer++) {
        *sort = plainer;
        offer(shrinker);
    }
}

/* `method` is in the draft. */
static void shrink_method(Shrinker *shrinker, Method *method)
{
    if (method->parameter_count > 1) {
        method->parameter_count = method->pass_at = 0;
        offer(shrinker);
    }
    for (unsigned gone = 0; gone < method->parameter_count; gone++) {
        method->parameter_count--;
        method->pass_at -= gone < method->pass_at;
        for (unsigned i = gone; i < method->parameter_count; i++)
            method->parameters[i] = method->parameters[i + 1];
        offer(shrinker);
    }
    for (unsigned type = 0; type < MAX_CLASSES; type++) {
        if (defines(method, type)) {
            method->definers &= ~(1U << type);
            offer(shrinker);
        }
    }
    if (method->is_nopass || method->pass_at > 0) {
        method->is_nopass = false;
        method->pass_at = 0;
        offer(shrinker);
    }
    shrink_sort(shrinker, &method->result);
    for (unsigned i = 0; i < method->parameter_count; i++)
        shrink_sort(shrinker, &method->parameters[i]);
}

void dispatch_shrink(Arena *arena, Scope scope, const Case *subject, Symptom symptom,
                     GPtrArray *smaller)
{
    Shrinker shrinker = {arena, hierarchy_of(subject), smaller, *hierarchy_of(subject)};

    (void)scope, (void)symptom;
    drop_parts(&shrinker);
    shrink_classes(&shrinker);
    for (unsigned i = 0; i < shrinker.original->method_count; i++)
        shrink_method(&shrinker, &shrinker.draft.methods[i]);
}
