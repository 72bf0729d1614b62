/* C for a SPIR-V module. Every call goes through a pointer, and every address is kept in an
 * integer, so that nothing but the signature decides whether the module is valid. Whatever belongs
 * to one case is in a function that has its mark. */
#include <inttypes.h>

#include "gen/call/definitions.h"
#include "gen/call/language.h"

#define ADDRESS "unsigned long"

/* What has a form in SPIR-V with no further extension. */
#define SPIRV_FEATURES                                                                             \
    (HAS(FLOATS) | HAS(STRUCTS) | HAS(POINTERS) | HAS(FUNCTION_POINTERS) | HAS(ARRAYS) |           \
     HAS(BOOL) | HAS(ENUMS) | HAS(UNIONS) | HAS(ANONYMOUS) | HAS(COMPLEX) | HAS(BIT_FIELDS) |      \
     HAS(TYPED_BIT_FIELDS) | HAS(FLOAT16) | HAS(VECTORS) | HAS(EXT_VECTORS) | HAS(ALIGNAS) |       \
     HAS(ALIGNED) | HAS(PACKED) | HAS(PRAGMA_PACK) | HAS(WIDE_ENUMS) | HAS(PACKED_ENUMS) |         \
     HAS(FIXED_ENUMS))

static const char *in_buffer(Arena *arena, const char *type, const char *buffer, uint64_t slot)
{
    return JOIN(arena, "(*(", type, " *)(crosscall_", buffer, " + ", arena_number(arena, slot),
                "))");
}

static void append_caller(const CallText *call, const char *name, const char *address)
{
    const char *pointer = printer_function(call->printer, call->signature, "(*)");

    APPEND(call->out, "void ", name, "(void)\n{\n");
    append_call(call, JOIN(call->arena, "((", pointer, ")", address, ")"));
    g_string_append(call->out, "}\n");
}

static void emit_case(GString *out, Arena *arena, Printer *printer, const ScriptCase *subject,
                      unsigned index)
{
    const Signature *signature = subject->signature;
    Operands *operands = ARENA_NEW(arena, Operands, signature->value_count);
    CallText call = {out, arena, printer, NAMES_OURS, &STANDARD_VARARGS, signature, operands};

    for (unsigned i = 0; i < signature->value_count; i++) {
        const ScriptValue *value = &subject->values[i];
        const char *type = printer_type(printer, signature->values[i].type);
        const char *wide = value->narrow.narrowing == NARROW_NONE ? type : value->narrow.wide_type;

        operands[i] = (Operands){in_buffer(arena, type, "in", value->slot),
                                 in_buffer(arena, type, "out", value->slot),
                                 in_buffer(arena, wide, "in", value->wide_slot),
                                 in_buffer(arena, wide, "out", value->wide_slot), &value->narrow};
    }
    g_string_append(out, "static ");
    append_callee(&call, arena_printf(arena, CASE_MARK "%u_callee", index));
    g_string_append(out, "static ");
    append_caller(&call, arena_printf(arena, CASE_MARK "%u" CALLER_MARK, index),
                  "crosscall_callee");
}

static const char *field_name(Arena *arena, const ScriptType *record, unsigned field)
{
    return print_field_name(arena, NAMES_OURS, record->fields.items[field].member, field);
}

/* The types that are not in `has_type` get zeros. It is NULL for all of them. */
static void emit_facts(GString *out, Arena *arena, Printer *printer, const Script *script,
                       const bool *has_type)
{
    g_autoptr(GString) facts = g_string_new(NULL);

    for (unsigned i = 0; i < script->type_count; i++) {
        const ScriptType *type = &script->types[i];

        if (type->kind == PLAN_ARRAY || (has_type != NULL && !has_type[i])) {
            for (unsigned n = script_fact_count(type); n > 0; n--)
                g_string_append(facts, "0, ");
            continue;
        }
        const char *name = printer_type(printer, type->type);

        APPEND(facts, "sizeof(", name, "), __alignof__(", name, "), ");
        for (unsigned n = 0; n < type->fields.count; n++)
            if (type->field_types[n] != 0)
                APPEND(facts, "__builtin_offsetof(", name, ", ", field_name(arena, type, n), "), ");
    }
    APPEND(out, "static const unsigned all_facts[] = {", facts->str, "0};\n");
}

/* They are plain bytes, set at run time, since SPIR-V has no constant for most such records. */
static void emit_masks(GString *out, Arena *arena, Printer *printer, const ScriptType *type,
                       unsigned index)
{
    const char *name = printer_type(printer, type->type);

    g_string_append_printf(out, "{ static _Alignas(%1$s) char bytes[%2$u * sizeof(%1$s) + 2];\n",
                           name, type->fields.count);
    for (unsigned i = 0, count = 0; i < type->fields.count; i++)
        if (type->field_types[i] == 0)
            g_string_append_printf(out, "((%s *)bytes)[%u].%s = -1;\n", name, count++,
                                   field_name(arena, type, i));
    g_string_append_printf(out, "masks[%u] = (" ADDRESS ")bytes; }\n", index);
}

static void emit_tables(GString *out, Arena *arena, Printer *printer, const Script *script,
                        const Part *part, const bool *has_type)
{
    g_string_append(out, "#line 1 \"tables\"\n");
    emit_facts(out, arena, printer, script, has_type);
    g_string_append_printf(out,
                           "static " ADDRESS " masks[%1$u], callers[%2$u], callees[%2$u];\n"
                           "void " SIDE_SYMBOL "%3$u(" ADDRESS " *tables)\n{\n",
                           script->type_count + 2, script->case_count + 1, part->side);
    for (unsigned i = 0, records = 0; i < script->type_count; i++) {
        if (script->types[i].has_bit_fields && has_type[i])
            emit_masks(out, arena, printer, &script->types[i], records);
        records += script->types[i].has_bit_fields;
    }
    for (unsigned i = 0; i < script->case_count; i++)
        if (part->includes[i])
            g_string_append_printf(out,
                                   "callers[%1$u] = (" ADDRESS ")" CASE_MARK "%1$u" CALLER_MARK
                                   ";\ncallees[%1$u] = (" ADDRESS ")" CASE_MARK "%1$u_callee;\n",
                                   i);
    g_string_append(out,
                    "tables[0] = (" ADDRESS ")all_facts;\ntables[1] = (" ADDRESS ")masks;\n"
                    "tables[2] = (" ADDRESS ")callers;\ntables[3] = (" ADDRESS ")callees;\n}\n");
}

static void emit_source(GString *out, const Script *script, const Part *part)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Printer) printer = printer_new(out, NAMES_OURS);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(TypeId));
    bool *has_type = ARENA_NEW(arena, bool, script->type_count);

    g_string_append_printf(out,
                           "extern " ADDRESS " crosscall_callee;\n"
                           "extern char crosscall_in[%1$" PRIu64 "], crosscall_out[%1$" PRIu64
                           "];\n",
                           script->buffers.size_bytes + 1);
    for (unsigned i = 0; i < script->case_count; i++) {
        if (!part->includes[i])
            continue;
        g_string_append_printf(out, "#line 1 \"" CASE_MARK "%u\"\n", i);
        script_mark_types(script, i, has_type, found);
        emit_case(out, arena, printer, &script->cases[i], i);
    }
    emit_tables(out, arena, printer, script, part, has_type);
}

static const char *type_obstacle(const Type *type)
{
    const char *reason = type->element ? type_obstacle(type->element) : NULL;

    if (type_is_vector(type)) {
        g_autoptr(Layouts) layouts = layouts_new(target_find("spirv64"));
        unsigned lanes = layout_lanes(layouts, type);

        if (lanes < 2 || (lanes > 4 && lanes != 8 && lanes != 16))
            return "SPIR-V's vectors have 2, 3, 4, 8 or 16 elements";
    }
    for (unsigned i = 0; type_is_record(type) && i < type->member_count && reason == NULL; i++)
        reason = type_obstacle(type->members[i].type);
    return reason;
}

static const char *cannot_express(const Target *target, const Case *subject)
{
    FeatureSet features = signature_features(signature_of(subject));

    (void)target;
    if (features & HAS(BIT_FIELDS) && features & (HAS(PACKED) | HAS(PRAGMA_PACK)))
        return "packed bit-fields may need an integer of a width that SPIR-V lacks";
    if (signature_is_under_pressure(signature_of(subject)))
        return "SPIR-V has no registers to fill";
    return first_obstacle(signature_of(subject), type_obstacle);
}

static const char *call_source(const Reproducer *reproducer, bool is_caller)
{
    g_autoptr(GString) out = g_string_new("#include \"signature.h\"\n\n");
    CallText call = reproduce_call_text(reproducer, out);

    reproduce_variables(out, reproducer, false);
    if (is_caller) {
        g_string_append(out, ADDRESS " address_of_callee(void);\n\n");
        append_caller(&call, CALLER_FUNCTION, "address_of_callee()");
    } else {
        append_callee(&call, reproducer->signature->name);
        APPEND(out, "\n" ADDRESS " address_of_callee(void)\n{\n    return (" ADDRESS ")",
               reproducer->signature->name, ";\n}\n");
    }
    return arena_strdup(reproducer->arena, out->str);
}

static const char *facts_source(Arena *arena, const Script *script, const char *function)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(out, NAMES_OURS);

    emit_facts(out, arena, printer, script, NULL);
    APPEND(out, "\nvoid ", function,
           "(unsigned *facts)\n{\n"
           "    __builtin_memcpy(facts, all_facts, sizeof all_facts - sizeof *all_facts);\n}\n");
    return arena_strdup(arena, out->str);
}

const CallLanguage SPIRV_CALLS = {
    .emitter = {.features = SPIRV_FEATURES,
                .cannot_express = cannot_express,
                .trivial_source = "int works(int a) { return a; }\n",
                .emit_probe = call_emit_probe,
                .emit_source = emit_source,
                .manners = FILLS_TABLES},
    .call_source = call_source,
    .facts_source = facts_source,
};
