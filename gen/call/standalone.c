#include "gen/call/standalone.h"

#include <string.h>

#include "gen/call/reproduce.h"

extern const char EMBEDDED_gen_call_standalone_driver_c[], EMBEDDED_gen_call_standalone_suite_h[],
    EMBEDDED_gen_call_standalone_run_sh[];

#define NOTICE STANDALONE_MARK ", which may replace it. Free of licence conditions."
#define C_NOTICE "/* " NOTICE " */\n"
#define SHELL_NOTICE "# " NOTICE "\n"

enum { MAX_NAME_BYTES = 200 };

bool standalone_takes_name(const char *name)
{
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");

    return length > 0 && length <= MAX_NAME_BYTES && name[length] == '\0';
}

static void add_file(GArray *files, const char *path, const char *text)
{
    g_array_append_vals(files, &(SuiteFile){path, text}, 1);
}

/* Moves a reproducer's statements, which are written two levels deep, one level out. */
static void move_outdented(GString *out, GString *statements)
{
    g_string_replace(statements, "        ", "    ", 0);
    g_string_append(out, statements->str);
    g_string_truncate(statements, 0);
}

/* C widens a narrow integer that it receives, and the engine stores it as it came. */
static void append_comparison(GString *out, const Reproducer *reproducer, unsigned value)
{
    reproduce_value(reproducer, value, true);
    if (reproducer->operands[value].narrow->narrowing == NARROW_NONE) {
        move_outdented(out, reproducer->checks);
        return;
    }
    g_autoptr(GString) unused = g_string_new(NULL), widened = g_string_new(NULL);
    Reproducer for_c = *reproducer;

    for_c.setup = unused;
    for_c.checks = widened;
    reproduce_value(&for_c, value, false);
    g_string_append_printf(out, "    if (%s == SIDE_ABI) {\n%s    } else {\n%s    }\n",
                           value == RESULT ? "caller" : "callee", reproducer->checks->str,
                           widened->str);
    g_string_truncate(reproducer->checks, 0);
}

static void append_values(GString *out, const Reproducer *reproducer)
{
    const Signature *signature = reproducer->signature;
    g_autoptr(GString) comparisons = g_string_new(NULL);

    for (unsigned i = 0; i < signature->value_count; i++)
        if (signature->values[i].type->kind != TYPE_VOID)
            append_comparison(comparisons, reproducer, i);
    g_string_append_printf(out, "static void fill_%s(void)\n{\n", signature->name);
    move_outdented(out, reproducer->setup);
    g_string_append_printf(out,
                           "}\n\nstatic void compare_%s(Side caller, Side callee)\n{\n"
                           "    (void)caller, (void)callee;\n%s}\n",
                           signature->name, comparisons->str);
}

/* In these templates an @ stands for the function's name. */
static void append_named(GString *out, const char *template, const char *name)
{
    g_autoptr(GString) text = g_string_new(template);

    g_string_replace(text, "@", name, 0);
    g_string_append(out, text->str);
}

static void append_sides(GString *out, const Reproducer *reproducer, const FactList *facts)
{
    Arena *arena = reproducer->arena;
    const char *name = reproducer->signature->name;
    CallText text = reproduce_call_text(reproducer, out);

    g_string_append_printf(out, "typedef %s;\n\n",
                           printer_function(reproducer->printer, reproducer->signature,
                                            arena_printf(arena, "type_%s", name)));
    reproduce_variables(out, reproducer, false);
    append_named(out, "void SIDE(caller_@)(void)\n{\n", name);
    append_call(&text, arena_printf(arena, "((type_%s *)crosscall_callee)", name));
    g_string_append(out, "}\n\n");
    append_callee(&text, arena_printf(arena, "SIDE(callee_%s)", name));
    g_string_append_printf(out, "\n%svoid SIDE(layout_%s)(Fact *facts)\n{\n%s}\n",
                           facts->masks->str, name,
                           facts->count > 0 ? facts->asked->str : "    (void)facts;\n");
}

static void append_test(GString *out, const char *name, const FactList *facts, Silence silence)
{
    g_autofree char *reason = silence.on_call ? g_strescape(silence.on_call, NULL) : NULL;
    bool has_layout = silence.on_layout == NULL && facts->count > 0;

    if (has_layout)
        g_string_append_printf(out, "\nstatic void abi_layout_%s(Fact *facts)\n{\n%s}\n", name,
                               facts->answered->str);
    append_named(out,
                 "\nFunction cc_caller_@, abi_caller_@, abi_callee_@;\n"
                 "type_@ cc_callee_@;\nvoid cc_layout_@(Fact *facts);\n\n"
                 "const Test test_@ = {\n    \"@\", fill_@, compare_@,\n",
                 name);
    append_named(out,
                 reason
                     ? "    {cc_caller_@, ref_caller_@, NULL},\n"
                       "    {(Function *)cc_callee_@, (Function *)ref_callee_@, NULL},\n"
                     : "    {cc_caller_@, ref_caller_@, abi_caller_@},\n"
                       "    {(Function *)cc_callee_@, (Function *)ref_callee_@, abi_callee_@},\n",
                 name);
    append_named(out,
                 has_layout ? "    {cc_layout_@, ref_layout_@, abi_layout_@},\n"
                            : "    {cc_layout_@, ref_layout_@, NULL},\n",
                 name);
    g_string_append_printf(out, reason ? "    %u, \"%s\",\n};\n" : "    %u, %s,\n};\n",
                           facts->count, reason ? reason : "NULL");
}

static const char *assembly_of(Arena *arena, const Reproducer *reproducer, bool abi_speaks)
{
    g_autoptr(GString) out = g_string_new(C_NOTICE);
    const char *name = reproducer->signature->name;

    abi_emit_prelude(out);
    if (abi_speaks) {
        reproduce_engine_function(out, reproducer, arena_printf(arena, "abi_caller_%s", name),
                                  true);
        reproduce_engine_function(out, reproducer, arena_printf(arena, "abi_callee_%s", name),
                                  false);
    }
    g_string_append(out, "\n\t.data\n");
    reproduce_storage(out, reproducer);
    return arena_strdup(arena, out->str);
}

/* `printer` appends to `types`. */
static void add_function(Arena *arena, Scope scope, const Case *subject, Printer *printer,
                         GString *types, GArray *files)
{
    const Signature *signature = signature_of(subject);
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(Layouts) layouts = layouts_new(scope.target);
    g_autoptr(GString) body = g_string_new(NULL), setup = g_string_new(NULL),
                       checks = g_string_new(NULL), masks = g_string_new(NULL),
                       asked = g_string_new(NULL), answered = g_string_new(NULL);
    Showing showing = {scope, .syntax = SYNTAX_STANDARD};
    Reproducer reproducer = {scratch,   layouts,    printer,        &showing,
                             signature, NAMES_OURS, .setup = setup, .checks = checks};
    FactList facts = {scratch, NAMES_OURS, masks, asked, answered, 0};
    Silence silence =
        scope.target->abi ? CALL_SUITE.silence(scope, subject) : (Silence){NO_ENGINE, NO_ENGINE};

    reproduce_operands(&reproducer, arena_printf(scratch, "_%s", signature->name));
    reproduce_facts(&facts, printer, subject, &showing);
    append_sides(body, &reproducer, &facts);
    g_string_append(body, "\n#ifdef REFERENCE /* The rest makes values and compares them. */\n\n");
    append_values(body, &reproducer);
    append_test(body, signature->name, &facts, silence);
    add_file(files, arena_printf(arena, STANDALONE_TESTS "/%s.c", signature->name),
             arena_printf(arena, C_NOTICE "%s#include \"../suite.h\"\n\n%s%s\n#endif\n",
                          signature->is_variadic ? "#include <stdarg.h>\n" : "", types->str,
                          body->str));
    add_file(files, arena_printf(arena, STANDALONE_TESTS "/%s.s", signature->name),
             assembly_of(arena, &reproducer, silence.on_call == NULL));
    /* Each file stands alone, and yet several can be compiled as one. */
    printer_forget_definitions(printer);
    g_string_truncate(types, 0);
}

/* An unlisted target may have no macro to know its compilers by. */
static const char *target_header(Arena *arena, const Target *target)
{
    g_autoptr(GString) out = g_string_new(C_NOTICE);

    if (target->macro != NULL)
        g_string_append_printf(out,
                               "#ifndef %s\n#error \"this suite was emitted for %s\"\n#endif\n",
                               target->macro, target->name);
    g_string_append(out, target->abi ? "#define HAS_GUARD\n" : "");
    return arena_strdup(arena, out->str);
}

static void add_fixed_files(Arena *arena, const Target *target, GArray *files)
{
    const char *script = EMBEDDED_gen_call_standalone_run_sh;
    int shebang_bytes = (int)strcspn(script, "\n") + 1;
    g_autoptr(GString) runtime = g_string_new(C_NOTICE);

    abi_emit_prelude(runtime);
    abi_emit_runtime(runtime, target, CONVENTION_FEATURES);
    add_file(files, "runtime.s", arena_strdup(arena, runtime->str));
    add_file(files, "target.h", target_header(arena, target));
    add_file(files, "suite.h",
             arena_printf(arena, C_NOTICE "%s", EMBEDDED_gen_call_standalone_suite_h));
    add_file(files, "driver.c",
             arena_printf(arena, C_NOTICE "%s", EMBEDDED_gen_call_standalone_driver_c));
    add_file(files, "run.sh",
             arena_printf(arena, "%.*s" SHELL_NOTICE "%s", shebang_bytes, script,
                          script + shebang_bytes));
}

void call_standalone(Arena *arena, Scope scope, const GPtrArray *cases, const char *atomics,
                     GArray *files)
{
    g_autoptr(GString) list = g_string_new(SHELL_NOTICE), types = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(types, NAMES_OURS);

    add_fixed_files(arena, scope.target, files);
    add_file(files, "atomic.c", arena_printf(arena, C_NOTICE "%s", atomics));
    for (unsigned i = 0; i < cases->len; i++) {
        add_function(arena, scope, cases->pdata[i], printer, types, files);
        g_string_append_printf(list, "%s\n", signature_of(cases->pdata[i])->name);
    }
    add_file(files, STANDALONE_LIST, arena_strdup(arena, list->str));
}
