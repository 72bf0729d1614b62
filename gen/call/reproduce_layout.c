/* A readable test of a signature's layout. */
#include <inttypes.h>

#include "gen/call/language.h"
#include "gen/call/script.h"

static const char HEAD[] = "#include <float.h>\n#include <stddef.h>\n#include \"signature.h\"\n\n"
                           "typedef struct { const char *what; long value; } Fact;\n";

static const char FACT[] =
    "#define FACT(expression) (facts->what = #expression, facts++->value = (expression))\n";

static const char FIRST_BIT[] =
    "\n"
    "static long first_bit(const void *object)\n"
    "{\n"
    "    long bit = 0;\n"
    "\n"
    "    while (!(((const unsigned char *)object)[bit / 8] >> bit % 8 & 1))\n"
    "        bit++;\n"
    "    return bit;\n"
    "}\n";

static const char MAIN[] = "\n"
                           "int printf(const char *, ...);\n"
                           "void callee_layout(Fact *facts);\n"
                           "\n"
                           "int main(void)\n"
                           "{\n"
                           "    static Fact ours[FACT_COUNT], theirs[FACT_COUNT];\n"
                           "    int failures = 0;\n"
                           "\n"
                           "    caller_layout(ours);\n"
                           "    callee_layout(theirs);\n"
                           "    for (int i = 0; i < FACT_COUNT; i++)\n"
                           "        if (ours[i].value != theirs[i].value && ++failures)\n"
                           "            printf(\"%s: %ld for the caller, %ld for the callee\\n\", "
                           "ours[i].what, ours[i].value, theirs[i].value);\n"
                           "    return failures != 0;\n"
                           "}\n";

static void add_fact(FactList *list, const char *expression, uint64_t by_abi)
{
    g_string_append_printf(list->asked, "    FACT(%s);\n", expression);
    g_string_append_printf(list->answered,
                           "    facts->what = \"%s\", facts++->value = %" PRIu64 ";\n", expression,
                           by_abi);
    list->count++;
}

static void add_type(FactList *list, Layouts *layouts, const ScriptType *type, const char *name,
                     Syntax syntax)
{
    Arena *arena = list->arena;
    const Layout *layout = layout_of(layouts, type->type);
    g_autoptr(GString) masks = g_string_new(NULL), indices = g_string_new(NULL);

    add_fact(list, arena_printf(arena, "sizeof(%s)", name), layout->size_bytes);
    add_fact(list, alignment_of(arena, layouts_target(layouts), type->type, name, syntax),
             layout->align_bytes);
    if (type->kind == PLAN_LONG_DOUBLE)
        add_fact(list, LONG_DOUBLE_VALUE_BYTES, layouts_target(layouts)->long_double_value_bytes);
    for (unsigned i = 0; i < type->fields.count; i++) {
        const char *field = print_field_name(arena, list->naming, type->fields.items[i].member, i);
        uint64_t offset_bits = layout_field_offset_bits(layouts, &type->fields.items[i]);

        if (type->field_types[i] != 0) {
            add_fact(list, arena_printf(arena, "offsetof(%s, %s)", name, field), offset_bits / 8);
            continue;
        }
        g_string_append_printf(masks, "    [%s_%s] = {.%s = -1},\n", name, field, field);
        g_string_append_printf(indices, " %s_%s,", name, field);
        add_fact(list, arena_printf(arena, "first_bit(&%s_masks[%s_%s])", name, name, field),
                 offset_bits);
    }
    /* One array, as in the test program: a compiler may get the size of its elements wrong. */
    if (masks->len > 0)
        g_string_append_printf(list->masks, "enum {%s };\nstatic const %s %s_masks[] = {\n%s};\n",
                               indices->str, name, name, masks->str);
}

static const char *source_of(const FactList *list, const char *role, bool is_engine)
{
    if (is_engine)
        return arena_printf(list->arena,
                            "%s\n/* What the ABI gives. */\nvoid %s_layout(Fact *facts)\n{\n%s}\n",
                            HEAD, role, list->answered->str);
    return arena_printf(list->arena, "%s%s%s%s\nvoid %s_layout(Fact *facts)\n{\n%s}\n", HEAD, FACT,
                        list->masks->str, list->masks->len > 0 ? FIRST_BIT : "", role,
                        list->asked->str);
}

void reproduce_facts(FactList *list, Printer *printer, const Case *subject, const Showing *showing)
{
    const Script *script = call_script(list->arena, showing->scope.target, &subject, 1);
    g_autoptr(Layouts) layouts = layouts_new(showing->scope.target);

    for (const ScriptType *type = script->types; type < script->types + script->type_count; type++)
        if (type->kind != PLAN_ARRAY)
            add_type(list, layouts, type, printer_type(printer, type->type), showing->syntax);
}

/* C that gives names to the numbers of a file in another language. */
static const char *adapter_of(const FactList *list, const char *role)
{
    return arena_printf(
        list->arena,
        "\nvoid %s_facts(unsigned *values);\n\n"
        "void %s_layout(Fact *facts)\n{\n    unsigned values[%u];\n\n%s"
        "    %s_facts(values);\n"
        "    for (int i = %u; i-- > 0;)\n        (--facts)->value = values[i];\n}\n",
        role, role, list->count, list->answered->str, role, list->count);
}

Sources reproduce_layout(Arena *arena, Printer *printer, const Case *subject,
                         const Showing *showing)
{
    g_autoptr(GString) masks = g_string_new(NULL), asked = g_string_new(NULL),
                       answered = g_string_new(NULL);
    FactList list = {arena, NAMES_USERS, masks, asked, answered, 0};
    const Script *script = call_script(arena, showing->scope.target, &subject, 1);
    const CallLanguage *caller = call_language(showing->caller_language),
                       *callee = call_language(showing->callee_language);

    reproduce_facts(&list, printer, subject, showing);
    const char *main =
        arena_printf(arena, "%s%s\nenum { FACT_COUNT = %u };\n%s",
                     caller->facts_source ? JOIN(arena, HEAD, adapter_of(&list, "caller"))
                                          : source_of(&list, "caller", showing->caller_is_engine),
                     callee->facts_source ? adapter_of(&list, "callee") : "", list.count, MAIN);

    return (Sources){
        .caller = caller->facts_source ? caller->facts_source(arena, script, "caller_facts") : main,
        .callee = callee->facts_source ? callee->facts_source(arena, script, "callee_facts")
                                       : source_of(&list, "callee", showing->callee_is_engine),
        .main = caller->facts_source ? main : NULL,
    };
}
