#include "gen/call/script.h"

#include "signature/print.h"

enum { SLOT_ALIGN_BYTES = 64, SHARED_FRAME_BYTES = 4096, MAX_REGISTER_BYTES = 32 };

typedef struct {
    Arena *arena;
    Layouts *layouts;
    Printer *printer; /* types that it names alike are alike */
    GHashTable *ids;  /* by that name */
    GHashTable *bounds;
    GArray *types;
    GHashTable *slots; /* every offset in use */
} Builder;

static TypeId add_type(Builder *builder, const Type *type);

static void add_fields(Builder *builder, ScriptType *record)
{
    record->fields = record_fields(builder->arena, record->type);
    record->count = record->fields.count;
    TypeId *field_types = ARENA_NEW(builder->arena, TypeId, record->count);

    for (unsigned i = 0; i < record->count; i++) {
        const Member *member = record->fields.items[i].member;

        record->has_bit_fields |= member->is_bit_field;
        field_types[i] = member->is_bit_field ? 0 : add_type(builder, member->type);
    }
    record->field_types = field_types;
}

static ScriptType describe_type(Builder *builder, const Type *type)
{
    ScriptType entry = {.type = type, .kind = PLAN_BYTES};
    bool is_bool_vector = type_is_vector(type) && type_is_scalar(type->element, SCALAR_BOOL);

    if (type_is_record(type)) {
        entry.kind = PLAN_RECORD;
        add_fields(builder, &entry);
    } else if (type->kind == TYPE_BITINT || is_bool_vector) {
        entry.kind = PLAN_BITS;
        entry.count = type->count;
    } else if (type->element != NULL && type->kind != TYPE_ENUM) {
        entry.kind = type->kind == TYPE_ARRAY ? PLAN_ARRAY : PLAN_LANES;
        entry.element = add_type(builder, type->element);
        entry.count = type_is_vector(type)         ? layout_lanes(builder->layouts, type)
                      : type->kind == TYPE_ARRAY   ? type->count
                      : type->kind == TYPE_COMPLEX ? 2
                                                   : 1;
    } else if (type_is_floating(type)) {
        entry.kind = type->scalar == SCALAR_LONG_DOUBLE ? PLAN_LONG_DOUBLE : PLAN_FLOAT;
    } else if (type_is_boolean(type)) {
        entry.kind = PLAN_BOOL;
    }
    return entry;
}

static TypeId add_type(Builder *builder, const Type *type)
{
    if (type->kind == TYPE_VOID)
        return 0;
    const char *name = printer_declaration(builder->printer, type, "");
    TypeId id = GPOINTER_TO_UINT(g_hash_table_lookup(builder->ids, name));

    if (id == 0) {
        ScriptType entry = describe_type(builder, type);

        id = g_array_append_val(builder->types, entry)->len;
        g_hash_table_insert(builder->ids, (void *)name, GUINT_TO_POINTER(id));
    }
    return id;
}

/* No side lays a type out larger or stricter than this, whatever its flags. */
typedef struct {
    uint64_t size_bytes;
    unsigned align_bytes;
} Bound;

static Bound bound_of(Builder *builder, const Type *type)
{
    Bound *known = g_hash_table_lookup(builder->bounds, type);
    Bound bound = {0, MAX(type->align_bytes, 1)};

    if (known != NULL)
        return *known;
    if (type_is_record(type)) {
        for (const Member *member = type->members; member < type->members + type->member_count;
             member++) {
            Bound part = bound_of(builder, member->type);
            unsigned align_bytes = MAX(part.align_bytes, member->align_bytes);
            uint64_t start = type->kind == TYPE_UNION ? 0 : round_up(bound.size_bytes, align_bytes);

            bound.size_bytes = MAX(bound.size_bytes, start + part.size_bytes);
            bound.align_bytes = MAX(bound.align_bytes, align_bytes);
        }
    } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_ALIGNED ||
               type->kind == TYPE_ATOMIC) {
        Bound part = bound_of(builder, type->element);

        bound.size_bytes = part.size_bytes * (type->kind == TYPE_ARRAY ? type->count : 1);
        bound.align_bytes =
            MAX(MAX(bound.align_bytes, part.align_bytes), type->kind == TYPE_ATOMIC ? 16 : 1);
    } else {
        /* An enum may grow, and a complex number or a vector may be aligned to its size. */
        bound.size_bytes = type->kind == TYPE_ENUM
                               ? 16
                               : round_up_to_power_of_2(layout_size(builder->layouts, type));
        bound.align_bytes =
            MAX(bound.align_bytes,
                (unsigned)MIN(bound.size_bytes, type_is_vector(type) ? BUFFER_ALIGN_BYTES : 16));
    }
    bound.size_bytes = round_up(bound.size_bytes, bound.align_bytes);
    g_hash_table_insert(builder->bounds, (void *)type, ARENA_DUP(builder->arena, Bound, &bound, 1));
    return bound;
}

/* Returns the bytes of buffer that the case needs. */
static uint64_t add_case(Builder *builder, const Signature *signature, ScriptCase *added)
{
    ScriptValue *values = ARENA_NEW(builder->arena, ScriptValue, signature->value_count);
    uint64_t end = 0;

    for (unsigned i = 0; i < signature->value_count; i++) {
        const Type *type = signature->values[i].type;
        Bound bound = bound_of(builder, type);

        values[i].type = add_type(builder, type);
        values[i].narrow = narrow_find(builder->arena, builder->layouts, type, NAMES_OURS);
        values[i].is_bulky = bound.align_bytes <= 8 && values[i].narrow.narrowing == NARROW_NONE &&
                             layout_size(builder->layouts, type) > MAX_REGISTER_BYTES;
        values[i].slot = round_up(end, MAX(bound.align_bytes, SLOT_ALIGN_BYTES));
        values[i].wide_slot = values[i].slot + round_up(bound.size_bytes, 16) + SLOT_SPARE_BYTES;
        end = values[i].wide_slot + WIDE_SLOT_BYTES;
        g_hash_table_add(builder->slots, &values[i].slot);
        g_hash_table_add(builder->slots, &values[i].wide_slot);
        added->needs_own_caller |= bound.align_bytes > 16;
    }
    added->signature = signature;
    added->values = values;
    added->needs_own_caller |= end > SHARED_FRAME_BYTES || signature_is_under_pressure(signature);
    return end;
}

static void list_slots(const Builder *builder, Buffers *buffers)
{
    g_autofree void **used = g_hash_table_get_keys_as_array(builder->slots, &buffers->slot_count);
    uint64_t *slots = ARENA_NEW(builder->arena, uint64_t, buffers->slot_count);

    for (unsigned i = 0; i < buffers->slot_count; i++)
        slots[i] = *(const uint64_t *)used[i];
    buffers->slots = slots;
}

const Script *call_script(Arena *arena, const Target *target, const Case *const *cases,
                          unsigned count)
{
    g_autoptr(GString) unused = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(unused, NAMES_OURS);
    g_autoptr(Layouts) layouts = layouts_new(target);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) bounds = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(ScriptType));
    g_autoptr(GHashTable) slots = g_hash_table_new(g_int64_hash, g_int64_equal);
    Builder builder = {arena, layouts, printer, ids, bounds, types, slots};
    ScriptCase *added = ARENA_NEW(arena, ScriptCase, count);
    Script script = {.target = target, .cases = added, .case_count = count};

    for (unsigned i = 0; i < count; i++) {
        uint64_t buffer_bytes = add_case(&builder, signature_of(cases[i]), &added[i]);

        script.buffers.size_bytes = MAX(script.buffers.size_bytes, buffer_bytes);
    }
    list_slots(&builder, &script.buffers);
    script.types = ARENA_DUP(arena, ScriptType, types->data, types->len);
    script.type_count = types->len;
    return ARENA_DUP(arena, Script, &script, 1);
}

static void mark_type(const Script *script, TypeId id, bool *marked, GArray *found)
{
    if (id == 0 || marked[id - 1])
        return;
    const ScriptType *type = &script->types[id - 1];

    marked[id - 1] = true;
    mark_type(script, type->element, marked, found);
    for (unsigned i = 0; i < type->fields.count; i++)
        mark_type(script, type->field_types[i], marked, found);
    g_array_append_val(found, id);
}

void script_mark_types(const Script *script, unsigned index, bool *marked, GArray *found)
{
    const ScriptCase *subject = &script->cases[index];

    for (unsigned i = 0; i < subject->signature->value_count; i++)
        mark_type(script, subject->values[i].type, marked, found);
}

static void plan_case(GString *out, const ScriptCase *subject)
{
    unsigned count = subject->signature->value_count;
    g_autofree PlanValue *values = g_new(PlanValue, count);

    for (unsigned i = 0; i < count; i++) {
        const ScriptValue *value = &subject->values[i];

        values[i] = (PlanValue){value->type,          value->slot,
                                value->wide_slot,     value->narrow.narrowing,
                                value->narrow.fields, value->narrow.depth};
    }
    plan_append_case(out, (PlanCase){values, count, subject->quizzes, subject->quiz_count,
                                     subject->signature->convention});
}

Buffers call_emit_plan(GString *out, const Script *script)
{
    plan_append_count(out, script->type_count);
    for (const ScriptType *type = script->types; type < script->types + script->type_count; type++)
        plan_append_type(out,
                         (PlanType){type->kind, type->count, type->element, type->field_types});
    plan_append_count(out, script->case_count);
    for (unsigned i = 0; i < script->case_count; i++)
        plan_case(out, &script->cases[i]);
    return script->buffers;
}

unsigned script_fact_count(const ScriptType *type)
{
    unsigned count = type->kind == PLAN_ARRAY ? 0 : type->kind == PLAN_LONG_DOUBLE ? 3 : 2;

    for (unsigned i = 0; i < type->fields.count; i++)
        count += type->field_types[i] != 0;
    return count;
}

/* _Alignof is not to be trusted: gcc's gives 16 for a wide vector that it aligns to its size, and
 * tcc's ignores a typedef's attribute. Where a double is aligned below its size, __alignof__ gives
 * only what a compiler prefers. */
const char *alignment_of(Arena *arena, const Target *target, const Type *type, const char *name,
                         Syntax syntax)
{
    if (syntax == SYNTAX_GNU && target->max_scalar_align_bytes >= 8)
        return JOIN(arena, "__alignof__(", name, ")");
    /* Standard C lets no struct with a flexible array be a member. */
    if (syntax == SYNTAX_STANDARD && type->features & HAS(FLEXIBLE_ARRAYS) &&
        features_dialect(type->features) == DIALECT_ISO)
        return arena_printf(arena, "_Alignof(%s)", name);
    return arena_printf(arena, "%soffsetof(struct { char c; %s t; }, t)",
                        syntax == SYNTAX_GNU ? "__builtin_" : "", name);
}
