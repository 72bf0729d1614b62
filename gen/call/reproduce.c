/* A caller and a callee for people to read, which need nothing of crosscall. */
#include <inttypes.h>
#include <string.h>

#include "gen/call/language.h"

static const char HELPERS[] =
    "static int failures;\n"
    "\n"
    "/* Random bytes that make no NaN, infinity or denormal in any format. */\n"
    "static void fill(void *object, unsigned size)\n"
    "{\n"
    "    static unsigned state = 1;\n"
    "    unsigned char *bytes = object;\n"
    "\n"
    "    while (size > 0) {\n"
    "        unsigned char byte = (state = state * 1103515245 + 12345) >> 16;\n"
    "        if ((byte & 0x7c) != 0 && (byte & 0x7c) != 0x7c)\n"
    "            bytes[--size] = byte;\n"
    "    }\n"
    "}\n"
    "#define FILL(object) fill((void *)&(object), sizeof(object))\n"
    "#define EXPECT(claim) ((claim) || (failures++, printf(\"failed: %s\\n\", #claim)))\n";

/* Standard C cannot declare memcpy without a header, whose names may clash with the user's. */
static const char COPY_BYTES[] =
    "\n"
    "static void copy_bytes(unsigned char *to, const unsigned char *from, unsigned size)\n"
    "{\n"
    "    while (size-- > 0)\n"
    "        to[size] = from[size];\n"
    "}\n";

static const char SAME_BITS[] =
    "\n"
    "static int same_bits(const unsigned char *a, const unsigned char *b, unsigned first, unsigned "
    "count)\n"
    "{\n"
    "    for (; count > 0; first++, count--)\n"
    "        if ((a[first / 8] ^ b[first / 8]) >> first % 8 & 1)\n"
    "            return 0;\n"
    "    return 1;\n"
    "}\n"
    "#define SAME_BITS(a, b, first, count) same_bits((void *)&(a), (void *)&(b), first, count)\n"
    "#define SAME(a, b) SAME_BITS(a, b, 0, 8 * sizeof(a))\n";

void reproduce_operands(Reproducer *reproducer, const char *suffix)
{
    Arena *arena = reproducer->arena;
    const Signature *signature = reproducer->signature;

    reproducer->operands = ARENA_NEW(arena, Operands, signature->value_count);
    for (unsigned i = 0; i < signature->value_count; i++) {
        const char *name = arena_printf(
            arena, "%s%s", print_value_name(arena, reproducer->naming, signature, i), suffix);
        Narrow narrow =
            narrow_find(arena, reproducer->layouts, signature->values[i].type, reproducer->naming);

        reproducer->operands[i] = (Operands){
            arena_printf(arena, "sent_%s", name), arena_printf(arena, "got_%s", name),
            arena_printf(arena, "wide_sent_%s", name), arena_printf(arena, "wide_got_%s", name),
            ARENA_DUP(arena, Narrow, &narrow, 1)};
    }
}

void reproduce_variables(GString *out, const Reproducer *reproducer, bool defines_variables)
{
    const Signature *signature = reproducer->signature;

    for (unsigned i = 0; i < signature->value_count; i++) {
        const Operands *operands = &reproducer->operands[i];
        const char *storage = defines_variables ? "" : "extern ";

        if (signature->values[i].type->kind == TYPE_VOID)
            continue;
        for (int received = 0; received < 2; received++)
            g_string_append_printf(
                out, "%s%s;%c", storage,
                printer_declaration(reproducer->printer, signature->values[i].type,
                                    received ? operands->received : operands->sent),
                received ? '\n' : ' ');
        if (operands->narrow->narrowing != NARROW_NONE)
            g_string_append_printf(out, "%s%s %s, %s; /* narrowed and widened on the way */\n",
                                   storage, operands->narrow->wide_type, operands->wide_sent,
                                   operands->wide_received);
    }
    g_string_append_c(out, '\n');
}

static void append_head(GString *out, const Reproducer *reproducer, bool defines_variables)
{
    g_string_append(out, "#include \"signature.h\"\n\n");
    if (signature_is_under_pressure(reproducer->signature) ||
        (reproducer->uses_runtime && !defines_variables))
        g_string_append(out, "extern unsigned crosscall_faults;\n");
    reproduce_variables(out, reproducer, defines_variables);
}

CallText reproduce_call_text(const Reproducer *reproducer, GString *out)
{
    return (CallText){
        out,
        reproducer->arena,
        reproducer->printer,
        reproducer->naming,
        call_varargs(reproducer->showing->scope.target, reproducer->signature, SYNTAX_STANDARD),
        reproducer->signature,
        reproducer->operands};
}

static const char *callee_source(const Reproducer *reproducer)
{
    g_autoptr(GString) out =
        g_string_new(reproducer->signature->is_variadic ? "#include <stdarg.h>\n" : "");
    CallText text = reproduce_call_text(reproducer, out);

    append_head(out, reproducer, false);
    append_callee(&text, reproducer->signature->name);
    reproduce_giver(out, reproducer);
    return arena_strdup(reproducer->arena, out->str);
}

static const char *caller_source(const Reproducer *reproducer)
{
    g_autoptr(GString) out = g_string_new(NULL);
    bool uses_runtime = reproducer->uses_runtime;

    append_head(out, reproducer, !uses_runtime);
    if (reproducer->showing->caller_is_engine || reproducer->showing->caller_language != LANGUAGE_C)
        g_string_append_printf(out, "void " CALLER_FUNCTION "(void); /* in %s%s */\n",
                               reproducer->showing->caller_is_engine ? "engine" : "caller",
                               reproducer->showing->caller_is_engine
                                   ? ".s"
                                   : LANGUAGES[reproducer->showing->caller_language].suffix);
    else
        reproduce_caller(out, reproducer);
    g_string_append_printf(
        out,
        "\n/* The rest makes values and compares them. */\n\n"
        "int printf(const char *, ...);\n%s%s%s%s\n"
        "int main(void)\n{\n"
        "    void (*volatile call)(void) = " CALLER_FUNCTION ";\n\n"
        "    for (int round = 0; round < 32 && failures == 0; round++) {\n"
        "        volatile char shift_stack[256 + 8 * (round %% 8)];\n\n"
        "%s        shift_stack[0] = 0;\n        %s;\n%s%s    }\n    return failures != 0;\n}\n",
        uses_runtime ? "void crosscall_guard(void (*)(void));\n" : "", HELPERS,
        strstr(reproducer->setup->str, "copy_bytes") ? COPY_BYTES : "",
        strstr(reproducer->checks->str, "SAME") ? SAME_BITS : "", reproducer->setup->str,
        uses_runtime ? "crosscall_guard(call)" : "call()", reproducer->checks->str,
        uses_runtime ? "        EXPECT(crosscall_faults == 0); /* engine.s lists them */\n" : "");
    return arena_strdup(reproducer->arena, out->str);
}

static void define_variable(GString *out, const char *name, uint64_t size_bytes,
                            unsigned align_bytes, unsigned byte)
{
    emit(out, ".balign %u", MAX(align_bytes, 64));
    emit(out, ".globl %s", name);
    g_string_append_printf(out, "%s:\t.fill %" PRIu64 ", 1, %#x\n", name, size_bytes, byte);
}

void reproduce_engine_function(GString *out, const Reproducer *reproducer, const char *name,
                               bool is_caller)
{
    const Signature *signature = reproducer->signature;
    const Abi *abi = target_abi(reproducer->showing->scope.target, signature->convention);
    const Placement *placement = abi_place(reproducer->arena, reproducer->layouts,
                                           reproducer->showing->scope.variant, signature);
    Slot *slots = ARENA_NEW(reproducer->arena, Slot, signature->value_count);

    for (unsigned i = 0; i < signature->value_count; i++)
        slots[i] = (Slot){reproducer->operands[i].sent, reproducer->operands[i].received};
    g_string_append_printf(out, "\n\t.globl %s\n%s:\n", name, name);
    (is_caller ? abi->emit_caller : abi->emit_callee)(out, placement, slots);
    emit(out, ".size %s, . - %s", name, name);
}

void reproduce_storage(GString *out, const Reproducer *reproducer)
{
    for (unsigned i = 0; i < reproducer->signature->value_count; i++) {
        const Layout *layout =
            layout_of(reproducer->layouts, reproducer->signature->values[i].type);
        const Operands *operands = &reproducer->operands[i];
        const char *const names[] = {operands->sent, operands->received, operands->wide_sent,
                                     operands->wide_received};

        for (unsigned n = 0; n < (operands->narrow->narrowing == NARROW_NONE ? 2U : 4U); n++)
            define_variable(out, names[n], 2 * layout->size_bytes + SLOT_SPARE_BYTES,
                            layout->align_bytes, 0xa5);
    }
}

static const char *engine_source(const Reproducer *reproducer)
{
    g_autoptr(GString) out = g_string_new(NULL);

    abi_emit_prelude(out);
    if (reproducer->showing->caller_is_engine)
        reproduce_engine_function(out, reproducer, CALLER_FUNCTION, true);
    else if (reproducer->showing->callee_is_engine)
        reproduce_engine_function(out, reproducer, reproducer->signature->name, false);
    g_string_append_c(out, '\n');
    abi_emit_runtime(out, reproducer->showing->scope.target,
                     signature_features(reproducer->signature));
    g_string_append_printf(out,
                           "\n\t.data\n\t.globl crosscall_callee\ncrosscall_callee:\t.dc.a %s\n",
                           reproducer->signature->name);
    define_variable(out, "crosscall_faults", sizeof(unsigned), 0, 0);
    reproduce_storage(out, reproducer);
    return arena_strdup(reproducer->arena, out->str);
}

static bool receives_plainly(const Showing *showing, unsigned value)
{
    Language language = value == RESULT ? showing->caller_language : showing->callee_language;

    return (value == RESULT ? showing->caller_is_engine : showing->callee_is_engine) ||
           call_emitter(language)->manners & KEEPS_NARROW;
}

static Sources reproduce_call(Reproducer *reproducer)
{
    const Showing *showing = reproducer->showing;
    const Signature *signature = reproducer->signature;
    const CallLanguage *caller = call_language(showing->caller_language),
                       *callee = call_language(showing->callee_language);
    Sources sources = {.caller_function =
                           showing->caller_is_engine || showing->caller_language != LANGUAGE_C
                               ? CALLER_FUNCTION
                               : reproduce_calling_function(signature),
                       .callee_function = signature->name};

    reproduce_operands(reproducer, "");
    for (unsigned i = 0; i < signature->value_count; i++)
        if (signature->values[i].type->kind != TYPE_VOID)
            reproduce_value(reproducer, i, receives_plainly(showing, i));
    sources.caller = caller_source(reproducer);
    if (caller->call_source != NULL) {
        sources.main = sources.caller;
        sources.caller = caller->call_source(reproducer, true);
    }
    sources.callee =
        callee->call_source ? callee->call_source(reproducer, false) : callee_source(reproducer);
    sources.engine = reproducer->uses_runtime ? engine_source(reproducer) : NULL;
    return sources;
}

Sources call_reproduce(Arena *arena, const Case *subject, const Showing *showing)
{
    const Signature *signature = signature_of(subject);
    g_autoptr(GString) header = g_string_new(NULL), setup = g_string_new(NULL),
                       checks = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(header, NAMES_USERS);
    g_autoptr(Layouts) layouts = layouts_new(showing->scope.target);
    bool needs_engine = symptom_is_fault(showing->symptom) || showing->caller_is_engine ||
                        showing->callee_is_engine;
    Reproducer reproducer = {arena,
                             layouts,
                             printer,
                             showing,
                             signature,
                             .naming = NAMES_USERS,
                             .setup = setup,
                             .checks = checks,
                             .uses_runtime = showing->scope.target->abi != NULL && needs_engine};

    printer_signature(printer, signature);
    Sources sources = showing->symptom == SYMPTOM_LAYOUT
                          ? reproduce_layout(arena, printer, subject, showing)
                          : reproduce_call(&reproducer);

    sources.header = arena_strdup(arena, header->str);
    return sources;
}
