/* The signatures that are one step simpler than a signature. */
#include <string.h>

#include "gen/call/draft.h"
#include "gen/call/order.h"
#include "gen/call/shrink_type.h"
#include "gen/call/traits.h"
#include "gen/call/valid.h"

#define CANONICAL_NAME "f"

enum { MAX_FILLERS_DROPPED = 3 };

typedef struct {
    Arena *arena;
    Layouts *layouts;
    const Target *target;
    const Signature *signature;
    const Placement *placement;
    const char *key;
    GTree *found;    /* signatures by key */
    bool is_of_call; /* the failure, and not of a layout or a compiler */
} Shrinker;

static void offer(const Shrinker *shrinker, const Draft *draft)
{
    Draft whole = *draft;

    whole.convention = shrinker->signature->convention;
    const Signature *signature =
        signature_in_form(shrinker->arena, draft_finish(shrinker->arena, &whole, CANONICAL_NAME),
                          shrinker->signature->form);
    const char *key = signature ? signature_key(shrinker->arena, signature) : NULL;

    if (key != NULL && strcmp(key, shrinker->key) < 0)
        g_tree_insert(shrinker->found, (void *)key, (void *)signature);
}

/* Adds the values from `first` on, and keeps a `...` that has nothing after it. */
static void offer_with_rest(const Shrinker *shrinker, Draft *draft, unsigned first)
{
    draft_add_values(draft, shrinker->signature, first, shrinker->signature->value_count);
    if (shrinker->signature->is_variadic)
        draft_start_variadic(draft);
    offer(shrinker, draft);
}

/* The values before `end`, and the `...` if value `end` comes after it. */
static Draft head_of(const Signature *signature, unsigned end)
{
    Draft draft = {.convention = signature->convention};

    draft_add_values(&draft, signature, RESULT, end);
    if (end >= signature->first_variadic && end < signature->value_count)
        draft_start_variadic(&draft);
    return draft;
}

static bool ends_in_fillers(const Signature *signature, unsigned after)
{
    const Value *end = signature->values + signature->value_count;

    return signature->value_count > after + 2 && type_is_scalar(end[-2].type, SCALAR_LONG) &&
           type_is_scalar(end[-1].type, SCALAR_DOUBLE);
}

/* The same fault may show in another type only as a wasted register, so a long and a double are
 * added to expose one. Having them is no step back: fillers weigh less than any type. */
static void offer_replaced(const Shrinker *shrinker, unsigned value, const Type *type)
{
    const Signature *signature = shrinker->signature;
    Draft draft = head_of(signature, value);

    draft_add(&draft, type, 1);
    draft_add_values(&draft, signature, value + 1, signature->value_count);
    if (signature->is_variadic)
        draft_start_variadic(&draft);
    if (shrinker->is_of_call && value != RESULT && !type_is_filler(signature->values[value].type) &&
        !ends_in_fillers(signature, value)) {
        draft_add(&draft, type_scalar(SCALAR_LONG), 1);
        draft_add(&draft, type_scalar(SCALAR_DOUBLE), 1);
    }
    offer(shrinker, &draft);
}

static Draft void_function(const Shrinker *shrinker)
{
    return (Draft){{&VOID_TYPE}, .count = 1, .convention = shrinker->signature->convention};
}

/* A void function with fillers up to `cursor`, and the `...` if value `value` comes after it. */
static Draft up_to(const Shrinker *shrinker, Cursor cursor, unsigned value)
{
    Draft draft = void_function(shrinker);

    draft_add_fillers(shrinker->arena, &draft, shrinker->target, (Cursor){0}, cursor);
    if (value >= shrinker->signature->first_variadic)
        draft_start_variadic(&draft);
    return draft;
}

/* The type, and a long and a double after it to show a wasted register. */
static void offer_with_trailers(const Shrinker *shrinker, Draft draft, const Type *type)
{
    draft_add(&draft, type, 1);
    if (shrinker->signature->is_variadic)
        draft_start_variadic(&draft);
    draft_add(&draft, type_scalar(SCALAR_LONG), 1);
    draft_add(&draft, type_scalar(SCALAR_DOUBLE), 1);
    offer(shrinker, &draft);
}

static void offer_last(const Shrinker *shrinker, Draft draft, const Type *type)
{
    offer_with_trailers(shrinker, draft, type);
    draft_add(&draft, type, 1);
    offer(shrinker, &draft);
}

/* The type at the edge that the value meets, with as many fillers as any type would need: before
 * the last free register, or else on a stack slot as odd or even as the value's. */
static void offer_at_edge(const Shrinker *shrinker, unsigned value, const Type *type)
{
    const ValuePlacement *placed = &shrinker->placement->values[value];
    Cursor registers = abi_argument_registers(shrinker->target, shrinker->signature->convention);
    int past = placed->edges & EDGE_LEFT_REGISTERS ? -1 : placed->before.stack_bytes % 16 != 0;

    if (placed->before.general > 1 ||
        (placed->before.vector == 0 && placed->before.stack_bytes > 0))
        offer_with_trailers(
            shrinker,
            up_to(shrinker, (Cursor){.general = (unsigned)((int)registers.general + past)}, value),
            type);
    if (placed->before.vector > 1)
        offer_with_trailers(
            shrinker,
            up_to(shrinker, (Cursor){.vector = (unsigned)((int)registers.vector + past)}, value),
            type);
}

/* The value with nothing else of interest around it. */
static void isolate(const Shrinker *shrinker, unsigned value)
{
    const Type *type = shrinker->signature->values[value].type;
    Cursor cursor = shrinker->placement->values[value].before;

    offer_last(shrinker, void_function(shrinker), type);
    if (value == RESULT) {
        offer(shrinker, &(Draft){{type}, .count = 1});
        offer_last(shrinker, (Draft){{type}, .count = 1}, type_scalar(SCALAR_LONG));
        return;
    }
    offer_last(shrinker, up_to(shrinker, (Cursor){0}, value), type);
    offer_last(shrinker, up_to(shrinker, (Cursor){.general = cursor.general % 2}, value), type);
    offer_last(shrinker, up_to(shrinker, (Cursor){.general = cursor.general}, value), type);
    offer_last(shrinker, up_to(shrinker, (Cursor){.vector = cursor.vector}, value), type);
    offer_last(shrinker, up_to(shrinker, cursor, value), type);
}

static void remove_value(const Shrinker *shrinker, unsigned value)
{
    const Signature *signature = shrinker->signature;
    Draft head = value == RESULT ? void_function(shrinker) : head_of(signature, value),
          draft = head;

    offer_with_rest(shrinker, &draft, value + 1);
    draft = head;
    draft_add_fillers(shrinker->arena, &draft, shrinker->target,
                      shrinker->placement->values[value].before,
                      cursor_after(shrinker->placement, value));
    offer_with_rest(shrinker, &draft, value + 1);
    if (value == RESULT)
        return;
    /* Two at once keep a later value on an odd register or slot. */
    draft = head;
    offer_with_rest(shrinker, &draft, value + 2);
    offer_with_rest(shrinker, &head, signature->value_count);
    draft = up_to(shrinker, shrinker->placement->values[value].before, RESULT);
    offer_with_rest(shrinker, &draft, value);
}

static void remove_all(const Shrinker *shrinker, Scalar filler)
{
    const Signature *signature = shrinker->signature;
    Draft draft = head_of(signature, RESULT);

    for (unsigned i = 0; i < signature->value_count; i++)
        if (i == RESULT || !type_is_scalar(signature->values[i].type, filler))
            draft_add_values(&draft, signature, i, i + 1);
    offer_with_rest(shrinker, &draft, signature->value_count);
}

static void rearrange(const Shrinker *shrinker)
{
    const Signature *signature = shrinker->signature;
    Draft all = head_of(signature, signature->value_count), draft = all;

    draft.first_variadic = 0;
    offer(shrinker, &draft);
    for (unsigned first = signature->first_variadic + 1; first <= signature->value_count; first++) {
        draft.first_variadic = first;
        offer(shrinker, &draft);
    }
    for (unsigned i = FIRST_ARGUMENT; i + 1 < all.count; i++) {
        draft = all;
        draft.types[i] = all.types[i + 1];
        draft.types[i + 1] = all.types[i];
        offer_with_rest(shrinker, &draft, signature->value_count);
    }
}

/* `type` with every `from` in it made a `to`; NULL if that is not valid. */
static const Type *substitute(const Shrinker *shrinker, const Type *type, const char *from,
                              const Type *to)
{
    if (g_str_equal(type_key(shrinker->arena, type), from))
        return to;
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM || type->kind == TYPE_BITINT ||
        type_is_vector(type))
        return type;
    Member *members = ARENA_DUP(shrinker->arena, Member, type->members, type->member_count);
    Type draft = *type;

    for (unsigned i = 0; i < type->member_count; i++)
        if ((members[i].type = substitute(shrinker, members[i].type, from, to)) == NULL)
            return NULL;
    if (type->element != NULL &&
        (draft.element = substitute(shrinker, type->element, from, to)) == NULL)
        return NULL;
    draft.members = members;
    type = type_new(shrinker->arena, draft);
    return type_is_valid(shrinker->layouts, type) ? type : NULL;
}

/* A fault at the end of the vector registers, or of both kinds, may also show at the end of the
 * general ones, which come a few fillers sooner. */
static void turn_doubles_to_longs(const Shrinker *shrinker)
{
    const Signature *signature = shrinker->signature;
    const char *from = type_key(shrinker->arena, type_scalar(SCALAR_DOUBLE));

    for (unsigned dropped = 0; dropped <= MAX_FILLERS_DROPPED; dropped++) {
        Draft draft = {.count = 0};

        for (unsigned i = 0, left = dropped; i < signature->value_count; i++) {
            const Type *type = signature->values[i].type;
            const Type *changed = type->kind == TYPE_VOID
                                      ? type
                                      : substitute(shrinker, type, from, type_scalar(SCALAR_LONG));

            if (changed == NULL)
                return;
            if (i >= signature->first_variadic)
                draft_start_variadic(&draft);
            if (i != RESULT && left > 0 && type_is_filler(type))
                left--;
            else
                draft_add(&draft, changed, 1);
        }
        offer_with_rest(shrinker, &draft, signature->value_count);
    }
}

static void count_leaves(const Shrinker *shrinker, const Type *type, GHashTable *seen,
                         GHashTable *repeated)
{
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_BITINT || type_is_vector(type)) {
        const char *key = type_key(shrinker->arena, type);

        if (!g_hash_table_add(seen, (void *)key))
            g_hash_table_insert(repeated, (void *)key, (void *)type);
    } else if (type->element != NULL) {
        count_leaves(shrinker, type->element, seen, repeated);
    }
    for (unsigned i = 0; i < type->member_count; i++)
        count_leaves(shrinker, type->members[i].type, seen, repeated);
}

/* The members of a homogeneous aggregate can only change together. */
static void edit_repeated_leaves(const Shrinker *shrinker, const Type *type, GPtrArray *edited)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) repeated = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter each;
    void *key = NULL, *leaf = NULL;

    count_leaves(shrinker, type, seen, repeated);
    for (g_hash_table_iter_init(&each, repeated); g_hash_table_iter_next(&each, &key, &leaf);) {
        g_autoptr(GPtrArray) others = g_ptr_array_new();

        shrink_type(shrinker->arena, shrinker->layouts, leaf, others);
        for (unsigned i = 0; i < others->len; i++) {
            const Type *changed = substitute(shrinker, type, key, others->pdata[i]);

            if (changed != NULL)
                g_ptr_array_add(edited, (void *)changed);
        }
    }
}

/* The record with a char for each plain integer member. A rarer feature may give way to a
 * commoner one only with the smaller offsets and alignment that this leaves. */
static const Type *with_char_members(const Shrinker *shrinker, const Type *record)
{
    Member *members = ARENA_DUP(shrinker->arena, Member, record->members, record->member_count);
    Type draft = *record;

    for (unsigned i = 0; i < record->member_count; i++)
        if (!members[i].is_bit_field && members[i].type->features == 0)
            members[i].type = type_scalar(SCALAR_CHAR);
    draft.members = members;
    const Type *changed = type_new(shrinker->arena, draft);

    return type_is_valid(shrinker->layouts, changed) ? changed : record;
}

/* An edit that trades a feature for a new shape may fail for that shape alone. If the feature
 * does not matter, another edit will drop it. */
static bool may_change_cause(const Shrinker *shrinker, const Type *type, const Type *other)
{
    uint64_t gained = type_shapes(shrinker->layouts, other) & ~type_shapes(shrinker->layouts, type);

    return (type->features & ~other->features & ~HAS(FLOATS)) &&
           (gained & (SHAPE_MIXED | SHAPE_FLOATING | SHAPE_MISALIGNED));
}

static void edit_value(const Shrinker *shrinker, unsigned value, bool is_alone)
{
    const Type *type = shrinker->signature->values[value].type;
    g_autoptr(GPtrArray) edited = g_ptr_array_new();

    shrink_type(shrinker->arena, shrinker->layouts, type, edited);
    if (type->kind != TYPE_VOID)
        edit_repeated_leaves(shrinker, type, edited);
    for (unsigned i = 0; i < edited->len; i++) {
        const Type *other = edited->pdata[i];

        if (may_change_cause(shrinker, type, other))
            continue;

        offer_replaced(shrinker, value, other);
        if (type_is_record(other) && other->features < type->features &&
            other->features > (HAS(FLOATS) | HAS(STRUCTS)))
            offer_replaced(shrinker, value, with_char_members(shrinker, other));
        /* A smaller type may meet the same edge only after more fillers. */
        if (is_alone && value != RESULT &&
            shrinker->placement->values[value].edges & (EDGE_SPILLED | EDGE_REALIGNED))
            offer_at_edge(shrinker, value, other);
    }
}

static gboolean append_found(void *key, void *signature, void *smaller)
{
    (void)key;
    g_ptr_array_add(smaller, signature);
    return FALSE;
}

static void move_values(const Shrinker *shrinker)
{
    const Signature *signature = shrinker->signature;

    for (unsigned i = 0; i < signature->value_count; i++) {
        if (type_is_of_interest(signature->values[i].type))
            isolate(shrinker, i);
        if (type_is_of_interest(signature->values[i].type) && i != RESULT)
            offer_at_edge(shrinker, i, signature->values[i].type);
        remove_value(shrinker, i);
    }
    remove_all(shrinker, SCALAR_LONG);
    remove_all(shrinker, SCALAR_DOUBLE);
    rearrange(shrinker);
    turn_doubles_to_longs(shrinker);
}

/* These come first, so that a cause which needs no form is reduced as if it had never had one. */
static void offer_plainer_forms(Arena *arena, const Signature *signature, GPtrArray *smaller)
{
    Form plainer = form_plainer(signature->form);

    if (signature->form != FORM_POINTER)
        g_ptr_array_add(smaller, (void *)signature_in_form(arena, signature, FORM_POINTER));
    if (plainer != FORM_POINTER)
        g_ptr_array_add(smaller, (void *)signature_in_form(arena, signature, plainer));
}

/* A layout or a compiler may fail alike under every convention. A call that also fails under the
 * default does so by other rules, and so for another cause. */
static void offer_default_convention(const Shrinker *shrinker, GPtrArray *smaller)
{
    if (shrinker->is_of_call || shrinker->signature->convention == CONVENTION_DEFAULT)
        return;
    Signature *plain = ARENA_DUP(shrinker->arena, Signature, shrinker->signature, 1);

    plain->convention = CONVENTION_DEFAULT;
    g_ptr_array_add(smaller, plain);
}

void call_shrink(Arena *arena, Scope scope, const Case *subject, Symptom symptom,
                 GPtrArray *smaller)
{
    const Signature *signature = signature_of(subject);
    g_autoptr(Layouts) layouts = layouts_new(scope.target);
    g_autoptr(GTree) moved = g_tree_new((GCompareFunc)strcmp),
                     edited = g_tree_new((GCompareFunc)strcmp);
    Shrinker shrinker = {arena,
                         layouts,
                         scope.target,
                         signature,
                         place_or_guess(arena, layouts, scope.variant, signature),
                         signature_key(arena, signature),
                         moved,
                         symptom != SYMPTOM_LAYOUT && symptom < SYMPTOM_COMPILER_CRASH};
    unsigned of_interest = 0;

    for (unsigned i = 0; i < signature->value_count; i++)
        of_interest += type_is_of_interest(signature->values[i].type);
    move_values(&shrinker);
    /* While several values are left, one of them is far likelier to go than a type to shrink. */
    if (of_interest > 1)
        shrinker.found = edited;
    for (unsigned i = 0; i < signature->value_count; i++)
        edit_value(&shrinker, i, of_interest == 1);
    offer_default_convention(&shrinker, smaller);
    offer_plainer_forms(arena, signature, smaller);
    g_tree_foreach(moved, append_found, smaller);
    g_tree_foreach(edited, append_found, smaller);
}

static const Type *without_names(Arena *arena, const Type *type, GHashTable *copies)
{
    const Type *copy = type_copy(arena, type, copies);
    g_autoptr(GList) parts = g_hash_table_get_values(copies);

    for (const GList *part = parts; part != NULL; part = part->next) {
        Type *own = part->data;

        own->name = NULL;
        for (unsigned i = 0; i < own->member_count; i++)
            ((Member *)own->members)[i].name = NULL;
    }
    return copy;
}

const Case *call_with_canonical_names(Arena *arena, const Case *subject)
{
    const Signature *signature = signature_of(subject);
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    Signature *copy = ARENA_DUP(arena, Signature, signature, 1);
    Value *values = ARENA_NEW(arena, Value, signature->value_count);

    for (unsigned i = 0; i < signature->value_count; i++)
        values[i].type = without_names(arena, signature->values[i].type, copies);
    copy->values = values;
    copy->name = signature_is_under_pressure(signature) ? PRESSURE_FUNCTION : CANONICAL_NAME;
    return case_of(copy);
}
