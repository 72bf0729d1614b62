/* Calls in Rust. Values move only between statics: an operator or a raw pointer would bring in, for
 * a debug build, checks that call into `core`. */
#include "gen/call/language.h"
#include "gen/call/rust/types.h"

/* Unlike `transmute`, it compiles where rustc has an enum at the wrong size. */
static const char CAST[] = "#[repr(C)]\nunion Cast<A: Copy, B: Copy> { from: A, to: B }\n\n";

typedef struct {
    Definitions *types;
    const Signature *signature;
    const Operands *operands; /* the names of statics */
} RustCall;

static bool is_narrow(const RustCall *call, unsigned value)
{
    return call->operands[value].narrow->narrowing != NARROW_NONE;
}

static bool has_result(const RustCall *call)
{
    return call->signature->values[RESULT].type->kind != TYPE_VOID;
}

static const char *type_of(const RustCall *call, unsigned value)
{
    return rust_type(call->types, call->signature->values[value].type);
}

static const char *cast(Arena *arena, const char *expression, const char *from, const char *to)
{
    return JOIN(arena, "Cast::<", from, ", ", to, "> { from: ", expression, " }.to");
}

static const char *send(const RustCall *call, unsigned value)
{
    Arena *arena = call->types->arena;
    const Operands *operands = &call->operands[value];
    const Type *type = call->signature->values[value].type;
    const char *bits = rust_enum_bits(call->types, type);

    if (!is_narrow(call, value) || type_is_boolean(type))
        return operands->sent;
    const char *truncated =
        JOIN(arena, operands->wide_sent, " as ", bits ? bits : type_of(call, value));

    return bits ? cast(arena, truncated, bits, type_of(call, value)) : truncated;
}

static void receive(const RustCall *call, unsigned value, const char *expression)
{
    const Operands *operands = &call->operands[value];
    const char *bits = rust_enum_bits(call->types, call->signature->values[value].type);

    if (is_narrow(call, value))
        APPEND(call->types->out, "    ", operands->wide_received, " = ",
               bits ? cast(call->types->arena, expression, type_of(call, value), bits) : expression,
               " as i64;\n");
    else
        APPEND(call->types->out, "    ", operands->received, " = ", expression, ";\n");
}

static const char *parameter_name(const RustCall *call, unsigned value)
{
    return print_value_name(call->types->arena, NAMES_OURS, call->signature, value);
}

/* "(a0: c_int, ...) -> f64". It defines every type of the call, so it comes first. */
static const char *prototype(const RustCall *call)
{
    const Signature *signature = call->signature;
    g_autoptr(GString) text = g_string_new("(");

    for (unsigned i = FIRST_ARGUMENT; i < signature->value_count; i++) {
        const char *type = type_of(call, i);

        if (i < signature->first_variadic)
            APPEND(text, i > FIRST_ARGUMENT ? ", " : "", parameter_name(call, i), ": ", type);
    }
    if (signature->is_variadic)
        g_string_append(text, signature->first_variadic > FIRST_ARGUMENT ? ", ..." : "...");
    return JOIN(call->types->arena, text->str, ")", has_result(call) ? " -> " : "",
                has_result(call) ? type_of(call, RESULT) : "");
}

/* Stable Rust can call a variadic function, but cannot define one. */
static bool has_callee(const Signature *signature)
{
    return !signature->is_variadic;
}

static void append_rust_callee(const RustCall *call, const char *name, const char *type)
{
    GString *out = call->types->out;

    APPEND(out, "unsafe extern \"C\" fn ", name, type, " {\n");
    for (unsigned i = FIRST_ARGUMENT; i < call->signature->value_count; i++)
        receive(call, i, parameter_name(call, i));
    if (has_result(call))
        APPEND(out, "    return ", send(call, RESULT), ";\n");
    g_string_append(out, "}\n");
}

/* `first` is any statements that come before the call. */
static void append_rust_caller(const RustCall *call, const char *name, const char *callee,
                               const char *first)
{
    GString *out = call->types->out;
    g_autoptr(GString) text = g_string_append_c(g_string_new(callee), '(');

    for (unsigned i = FIRST_ARGUMENT; i < call->signature->value_count; i++)
        APPEND(text, i > FIRST_ARGUMENT ? ", " : "", send(call, i));
    g_string_append_c(text, ')');
    APPEND(out, "unsafe extern \"C\" fn ", name, "() {\n", first);
    if (has_result(call))
        receive(call, RESULT, text->str);
    else
        APPEND(out, "    ", text->str, ";\n");
    g_string_append(out, "}\n");
}

typedef struct {
    Definitions *types;
    GHashTable *statics; /* their names */
} Writer;

static const char *in_buffer(Writer *writer, const char *type, const char *buffer, uint64_t slot)
{
    Arena *arena = writer->types->arena;
    const char *place = JOIN(arena, buffer, "_", arena_number(arena, slot));
    char *name = g_strdelimit((char *)JOIN(arena, place, "_", type), " *()<>\"", '_');

    if (g_hash_table_add(writer->statics, name))
        APPEND(writer->types->out, "extern \"C\" { #[link_name = \"crosscall_", place,
               "\"] static mut ", name, ": ", type, "; }\n");
    return name;
}

static void emit_case(Writer *writer, const ScriptCase *subject, unsigned index)
{
    Arena *arena = writer->types->arena;
    const char *number = arena_number(arena, index), *mark = JOIN(arena, CASE_MARK, number);
    const Signature *signature = subject->signature;
    Operands *operands = ARENA_NEW(arena, Operands, signature->value_count);
    RustCall call = {writer->types, signature, operands};
    const char *type = prototype(&call);

    for (unsigned i = 0; i < signature->value_count; i++) {
        const ScriptValue *value = &subject->values[i];

        operands[i].narrow = &value->narrow;
        if (value->type != 0) {
            operands[i].sent = in_buffer(writer, type_of(&call, i), "in", value->slot);
            operands[i].received = in_buffer(writer, type_of(&call, i), "out", value->slot);
        }
        if (is_narrow(&call, i)) {
            operands[i].wide_sent = in_buffer(writer, "i64", "in", value->wide_slot);
            operands[i].wide_received = in_buffer(writer, "i64", "out", value->wide_slot);
        }
    }
    APPEND(writer->types->out, "extern \"C\" { #[link_name = \"crosscall_callee\"] static mut ",
           mark, ": unsafe extern \"C\" fn", type, "; }\n");
    /* rustc merges functions that look alike, and one case must not depend on another. This store
     * changes nothing, but tells the callers apart. */
    append_rust_caller(&call, JOIN(arena, mark, "_caller"), mark,
                       JOIN(arena, "    crosscall_case = ", number, ";\n"));
    if (has_callee(signature))
        append_rust_callee(&call, JOIN(arena, mark, "_callee"), type);
}

static void emit_source(GString *out, const Script *script, const Part *part)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(Definitions) types = definitions_new(out, arena, script->target, RUST_HEAD);
    g_autoptr(GHashTable) statics = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(TypeId));
    g_autoptr(GString) callers = g_string_new(NULL), callees = g_string_new(NULL);
    bool *has_type = ARENA_NEW(arena, bool, script->type_count);

    APPEND(out, CAST, "extern \"C\" { static mut crosscall_case: c_uint; }\n");
    for (unsigned i = 0; i < script->case_count; i++) {
        const char *mark = JOIN(arena, CASE_MARK, arena_number(arena, i));
        bool is_defined = part->includes[i] && has_callee(script->cases[i].signature);

        if (part->includes[i]) {
            script_mark_types(script, i, has_type, found);
            emit_case(&(Writer){&types, statics}, &script->cases[i], i);
        }
        APPEND(callers, part->includes[i] ? JOIN(arena, mark, "_caller") : "0", " as Any,\n");
        APPEND(callees, is_defined ? JOIN(arena, mark, "_callee") : "0", " as Any,\n");
    }
    rust_append_facts(&types, script, has_type);
    /* No record has bit-fields, so there are no masks to read. */
    g_string_append_printf(out,
                           "type Any = *const ();\n"
                           "const CALLERS: &[Any; %1$u] = &[\n%2$s];\n"
                           "const CALLEES: &[Any; %1$u] = &[\n%3$s];\n"
                           "const MASKS: &[usize; %4$u] = &[0; %4$u];\n"
                           "#[no_mangle]\nstatic mut " SIDE_SYMBOL "%5$u: [Any; 4] = [\n"
                           "    &FACTS as *const _ as Any, MASKS as *const _ as Any,\n"
                           "    CALLERS as *const _ as Any, CALLEES as *const _ as Any];\n",
                           script->case_count, callers->str, callees->str, script->type_count,
                           part->side);
}

static void declare_variables(const RustCall *call)
{
    GString *out = call->types->out;

    for (unsigned i = has_result(call) ? RESULT : FIRST_ARGUMENT; i < call->signature->value_count;
         i++) {
        const Operands *operands = &call->operands[i];
        const char *type = type_of(call, i);

        g_string_append_printf(out, "    static mut %s: %s; static mut %s: %s;\n", operands->sent,
                               type, operands->received, type);
        if (is_narrow(call, i))
            g_string_append_printf(out, "    static mut %s: i64; static mut %s: i64;\n",
                                   operands->wide_sent, operands->wide_received);
    }
}

/* The function keeps its C name only as a symbol: it may be a keyword here. */
static const char *call_source(const Reproducer *reproducer, bool is_caller)
{
    const Signature *signature = reproducer->signature;
    g_autoptr(GString) out = g_string_new(NULL);
    g_auto(Definitions) types =
        definitions_new(out, reproducer->arena, layouts_target(reproducer->layouts), RUST_HEAD);
    RustCall call = {&types, signature, reproducer->operands};
    const char *type = prototype(&call);

    APPEND(out, signature_features(signature) & HAS(ENUMS) ? CAST : "", "extern \"C\" {\n");
    declare_variables(&call);
    if (is_caller) {
        APPEND(out, "    #[link_name = \"", signature->name, "\"]\n    fn callee", type,
               ";\n}\n\n#[no_mangle]\n");
        append_rust_caller(&call, CALLER_FUNCTION, "callee", "");
    } else if (has_callee(signature)) {
        APPEND(out, "}\n\n#[export_name = \"", signature->name, "\"]\n");
        append_rust_callee(&call, "callee", type);
    } else {
        g_string_append(out, "}\n");
    }
    return arena_strdup(reproducer->arena, out->str);
}

static const char *facts_source(Arena *arena, const Script *script, const char *function)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_auto(Definitions) types = definitions_new(out, arena, script->target, RUST_HEAD);

    rust_append_facts(&types, script, NULL);
    return JOIN(arena, out->str, "\n#[no_mangle]\nextern \"C\" fn ", function,
                "(facts: &mut [u32; FACT_COUNT]) {\n    *facts = FACTS;\n}\n");
}

static const char *cannot_express(const Target *target, const Case *subject)
{
    (void)target;
    return first_obstacle(signature_of(subject), rust_type_obstacle);
}

/* Every version that is taken has all of the features. */
static void emit_probe(GString *out, Feature feature, const char *name)
{
    (void)out;
    (void)feature;
    (void)name;
}

const CallLanguage RUST_CALLS = {
    .emitter = {.features = HAS(FLOATS) | HAS(STRUCTS) | HAS(POINTERS) | HAS(FUNCTION_POINTERS) |
                            HAS(ARRAYS) | HAS(BOOL) | HAS(ENUMS) | HAS(UNIONS) | HAS(ANONYMOUS) |
                            HAS(VARARGS) | HAS(INT128) | HAS(ALIGNED) | HAS(PACKED) |
                            HAS(PRAGMA_PACK) | HAS(EMPTY_STRUCTS) | HAS(ZERO_LENGTH_ARRAYS) |
                            HAS(WIDE_ENUMS) | HAS(PACKED_ENUMS) | HAS(FIXED_ENUMS),
                .cannot_express = cannot_express,
                .trivial_source = "#![no_std]\n#![crate_type = \"lib\"]\n"
                                  "#[no_mangle]\nextern \"C\" fn works(a: i32) -> i32 { a }\n",
                .emit_probe = emit_probe,
                .emit_source = emit_source},
    .call_source = call_source,
    .facts_source = facts_source,
};
