/* `ffi_call` is the caller, and a closure the callee. A call is only a table here. The same few
 * functions make every one, and none has a C type of the signature, so nothing depends on the
 * compiler of this code. */
#include "gen/call/language.h"
#include "gen/call/libffi/types.h"

static const char COMMON[] =
    "typedef struct {\n"
    "    unsigned count;  /* of arguments */\n"
    "    int named;       /* how many come before the `...`, or -1 */\n"
    "    ffi_type **types; /* the result comes first, here and in the next two */\n"
    "    void **sent, **received;\n"
    "    ffi_cif cif;\n"
    "} Call;\n"
    "\n"
    "static ffi_status prepare(Call *call)\n"
    "{\n"
    "    if (call->named < 0)\n"
    "        return ffi_prep_cif(&call->cif, FFI_DEFAULT_ABI, call->count, call->types[0],\n"
    "                            call->types + 1);\n"
    "    return ffi_prep_cif_var(&call->cif, FFI_DEFAULT_ABI, call->named, call->count,\n"
    "                            call->types[0], call->types + 1);\n"
    "}\n"
    "\n"
    "static void refused(void)\n"
    "{\n"
    "    fputs(\"libffi refuses the call\\n\", stderr);\n"
    "    abort();\n"
    "}\n"
    "\n"
    "/* An integer result that is narrower than ffi_arg is held as one. */\n"
    "#define NARROW(X) X(UINT8, unsigned char) X(SINT8, signed char) X(UINT16, unsigned short) \\\n"
    "    X(SINT16, short) X(UINT32, unsigned) X(SINT32, int)\n"
    "\n";

static const char CALLER[] =
    "static void make_call(Call *call, void (*callee)(void))\n"
    "{\n"
    "    void *arguments[call->count + 1]; /* ffi_call may change them */\n"
    "    union { ffi_arg word; long double aligner; } result[call->types[0]->size / 8 + 1];\n"
    "\n"
    "    memcpy(arguments, call->sent + 1, call->count * sizeof *arguments);\n"
    "    ffi_call(&call->cif, callee, result, arguments);\n"
    "    switch (call->types[0]->type) {\n"
    "#define TAKE(NAME, T) case FFI_TYPE_##NAME: *(T *)call->received[0] = result->word; break;\n"
    "    NARROW(TAKE)\n"
    "    case FFI_TYPE_VOID: break;\n"
    "    default: memcpy(call->received[0], result, call->types[0]->size);\n"
    "    }\n"
    "}\n"
    "\n";

static const char CALLEE[] =
    "static void answer_call(ffi_cif *cif, void *result, void **arguments, void *data)\n"
    "{\n"
    "    const Call *call = data;\n"
    "\n"
    "    for (unsigned i = 0; i < cif->nargs; i++)\n"
    "        memcpy(call->received[i + 1], arguments[i], call->types[i + 1]->size);\n"
    "    switch (call->types[0]->type) {\n"
    "#define GIVE(NAME, T) case FFI_TYPE_##NAME: *(ffi_arg *)result = *(T *)call->sent[0]; break;\n"
    "    NARROW(GIVE)\n"
    "    case FFI_TYPE_VOID: break;\n"
    "    default: memcpy(result, call->sent[0], call->types[0]->size);\n"
    "    }\n"
    "}\n"
    "\n";

/* What libffi refuses must fail, and only for its own case. */
static const char TABLES[] =
    "static void caller(void) { make_call(calls[crosscall_case], crosscall_callee); }\n"
    "\n"
    "void " SIDE_SYMBOL "%u(const void **tables)\n"
    "{\n"
    "    enum { CASE_COUNT = sizeof calls / sizeof *calls };\n"
    "    static unsigned facts[FACT_COUNT + 1];\n"
    "    static const void *masks[%u + 1];\n"
    "    static void (*callers[CASE_COUNT])(void), (*callees[CASE_COUNT])(void);\n"
    "\n"
    "    store_facts(facts);\n"
    "    for (unsigned i = 0; i < CASE_COUNT; i++) {\n"
    "        if (calls[i] == NULL)\n"
    "            continue;\n"
    "        callers[i] = callees[i] = refused;\n"
    "        if (prepare(calls[i]) != FFI_OK)\n"
    "            continue;\n"
    "        void *code = NULL;\n"
    "        ffi_closure *closure = ffi_closure_alloc(sizeof *closure, &code);\n"
    "\n"
    "        if (closure == NULL) {\n"
    "            fputs(\"libffi gets no executable memory for a closure\\n\", stderr);\n"
    "            exit(EXIT_FAILURE);\n"
    "        }\n"
    "        callers[i] = caller;\n"
    "        if (ffi_prep_closure_loc(closure, &calls[i]->cif, answer_call, calls[i], code) == "
    "FFI_OK)\n"
    "            callees[i] = (void (*)(void))code;\n"
    "    }\n"
    "    tables[0] = facts, tables[1] = masks, tables[2] = callers, tables[3] = callees;\n"
    "}\n";

static const char CALLER_ENTRY[] = "void callee(void) __asm__(\"%s\");\n"
                                   "\n"
                                   "void " CALLER_FUNCTION "(void)\n"
                                   "{\n"
                                   "    if (prepare(&the_call) != FFI_OK)\n"
                                   "        refused();\n"
                                   "    make_call(&the_call, callee);\n"
                                   "}\n";

static const char CALLEE_ENTRY[] =
    "#include <sys/mman.h>\n"
    "\n"
    "/* The closure is made in place, so that the caller can link to it by name. */\n"
    "_Alignas(65536) union { ffi_closure closure; char page[65536]; } callee __asm__(\"%s\");\n"
    "\n"
    "__attribute__((constructor)) static void make_closure(void)\n"
    "{\n"
    "    if (mprotect(&callee, sizeof callee, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)\n"
    "        exit(125);\n"
    "    if (prepare(&the_call) != FFI_OK ||\n"
    "        ffi_prep_closure_loc(&callee.closure, &the_call.cif, answer_call, &the_call, "
    "&callee) != FFI_OK)\n"
    "        refused();\n"
    "}\n";

/* The operands are addresses. */
static void define_call(Definitions *types, const char *name, const Signature *signature,
                        const Operands *operands)
{
    g_autoptr(GString) described = g_string_new(NULL), sent = g_string_new(NULL),
                       received = g_string_new(NULL);

    for (unsigned i = 0; i < signature->value_count; i++) {
        const Type *type = signature->values[i].type;
        const char *comma = i > 0 ? ", " : "";

        APPEND(described, comma, libffi_type(types, type));
        APPEND(sent, comma, type->kind == TYPE_VOID ? "NULL" : operands[i].sent);
        APPEND(received, comma, type->kind == TYPE_VOID ? "NULL" : operands[i].received);
    }
    g_string_append_printf(types->out,
                           "static Call %s = {\n    %u, %d,\n    (ffi_type *[]){%s},\n"
                           "    (void *[]){%s},\n    (void *[]){%s}};\n\n",
                           name, signature->value_count - FIRST_ARGUMENT,
                           signature->is_variadic ? (int)signature->first_variadic - FIRST_ARGUMENT
                                                  : -1,
                           described->str, sent->str, received->str);
}

static void emit_case(Definitions *types, const ScriptCase *subject, const char *name)
{
    Arena *arena = types->arena;
    Operands *operands = ARENA_NEW(arena, Operands, subject->signature->value_count);

    for (unsigned i = 0; i < subject->signature->value_count; i++) {
        const char *slot = arena_number(arena, subject->values[i].slot);

        operands[i].sent = JOIN(arena, "crosscall_in + ", slot);
        operands[i].received = JOIN(arena, "crosscall_out + ", slot);
    }
    define_call(types, name, subject->signature, operands);
}

static void emit_source(GString *out, const Script *script, const Part *part)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(Definitions) types = definitions_new(out, arena, script->target, LIBFFI_HEAD);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(TypeId));
    g_autoptr(GString) calls = g_string_new(NULL);
    bool *has_type = ARENA_NEW(arena, bool, script->type_count);

    APPEND(out, COMMON, CALLER, CALLEE,
           "extern void (*crosscall_callee)(void);\nextern unsigned crosscall_case;\n"
           "extern char crosscall_in[], crosscall_out[];\n");
    for (unsigned i = 0; i < script->case_count; i++) {
        const char *address = JOIN(arena, "&" CASE_MARK, arena_number(arena, i));

        if (part->includes[i]) {
            script_mark_types(script, i, has_type, found);
            emit_case(&types, &script->cases[i], address + 1);
        }
        APPEND(calls, part->includes[i] ? address : "NULL", ",\n");
    }
    libffi_append_facts(&types, script, has_type);
    APPEND(out, "static Call *const calls[] = {\n", calls->str, "};\n");
    g_string_append_printf(out, TABLES, part->side, script->type_count);
}

static const char *call_source(const Reproducer *reproducer, bool is_caller)
{
    const Signature *signature = reproducer->signature;
    g_autoptr(GString) out = g_string_new(NULL);
    g_auto(Definitions) types =
        definitions_new(out, reproducer->arena, layouts_target(reproducer->layouts), LIBFFI_HEAD);

    APPEND(out, COMMON, is_caller ? CALLER : CALLEE);
    for (unsigned i = 0; i < signature->value_count; i++)
        if (signature->values[i].type->kind != TYPE_VOID)
            APPEND(out, "extern char ", reproducer->operands[i].sent, "[], ",
                   reproducer->operands[i].received, "[];\n");
    g_string_append_c(out, '\n');
    define_call(&types, "the_call", signature, reproducer->operands);
    g_string_append_printf(out, is_caller ? CALLER_ENTRY : CALLEE_ENTRY, signature->name);
    return arena_strdup(reproducer->arena, out->str);
}

static const char *facts_source(Arena *arena, const Script *script, const char *function)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_auto(Definitions) types = definitions_new(out, arena, script->target, LIBFFI_HEAD);

    libffi_append_facts(&types, script, NULL);
    return JOIN(arena, out->str, "\nvoid ", function,
                "(unsigned *facts)\n{\n    store_facts(facts);\n}\n");
}

static const char *cannot_express(const Target *target, const Case *subject)
{
    (void)target;
    return first_obstacle(signature_of(subject), libffi_type_obstacle);
}

static void emit_probe(GString *out, Feature feature, const char *name)
{
    if (feature == FEATURE_COMPLEX)
        APPEND(out, "#ifndef FFI_TARGET_HAS_COMPLEX_TYPE\n#error ", name, "\n#endif\n");
}

const CallLanguage LIBFFI_CALLS = {
    .emitter = {.features = HAS(FLOATS) | HAS(STRUCTS) | HAS(POINTERS) | HAS(FUNCTION_POINTERS) |
                            HAS(ARRAYS) | HAS(BOOL) | HAS(ENUMS) | HAS(ANONYMOUS) | HAS(VARARGS) |
                            HAS(LONG_DOUBLE) | HAS(COMPLEX) | HAS(WIDE_ENUMS) | HAS(PACKED_ENUMS) |
                            HAS(FIXED_ENUMS),
                .cannot_express = cannot_express,
                .trivial_source = "#include <ffi.h>\nffi_cif works;\n",
                .emit_probe = emit_probe,
                .emit_source = emit_source,
                .manners = FILLS_TABLES | KEEPS_NARROW},
    .call_source = call_source,
    .facts_source = facts_source,
};
