#include <inttypes.h>

#include "gen/dispatch/dispatch.h"
#include "gen/dispatch/trace.h"

static const char MAIN_HEAD[] =
    "/* The callee makes an object of the class in crosscall_in, and the caller uses it. Both\n"
    " * note in crosscall_out what happens. */\n"
    "#include <stdio.h>\n\n"
    "static const struct check {\n"
    "    int object, cell;\n"
    "    long long expected;\n"
    "    const char *meaning;\n"
    "} checks[] = {\n";

static const char MAIN_TAIL[] =
    "void (*crosscall_callee)(void);\n"
    "void make_it(void), call_it(void);\n\n"
    "int main(void)\n{\n"
    "    int status = 0;\n\n"
    "    make_it(); /* sets crosscall_callee */\n"
    "    for (const struct check *check = checks; check->meaning; check++) {\n"
    "        crosscall_in[0] = check->object;\n"
    "        crosscall_out[check->cell] = -1;\n"
    "        call_it();\n"
    "        if (crosscall_out[check->cell] == check->expected)\n"
    "            continue;\n"
    "        printf(\"for an object of t%d, %s: expected %lld, found %lld\\n\", check->object,\n"
    "               check->meaning, check->expected, crosscall_out[check->cell]);\n"
    "        status = 1;\n"
    "    }\n"
    "    return status;\n"
    "}\n";

static const char *main_source(Arena *arena, const Hierarchy *hierarchy, Language language)
{
    g_autoptr(GString) out = g_string_new(MAIN_HEAD);

    for (unsigned object = 0; object < hierarchy->class_count; object++) {
        if (!extends(hierarchy, object, hierarchy->view))
            continue;
        const Prediction *trace = predict(arena, hierarchy, language, object);

        for (unsigned cell = 0; cell < cell_count(hierarchy); cell++)
            if (trace[cell].meaning != NULL)
                g_string_append_printf(out, "    {%u, %u, %" PRId64 ", \"%s\"},\n", object, cell,
                                       trace[cell].value, trace[cell].meaning);
    }
    g_string_append_printf(out, "    {0},\n};\n\nlong long crosscall_in[1], crosscall_out[%d];\n%s",
                           MAX_CELLS, MAIN_TAIL);
    return arena_strdup(arena, out->str);
}

Sources dispatch_reproduce(Arena *arena, const Case *subject, const Showing *showing)
{
    g_autoptr(GString) caller = g_string_new(NULL), callee = g_string_new(NULL);
    g_autofree char *declaration = dispatch_print(subject);
    bool is_cxx = showing->caller_language == LANGUAGE_CXX;
    void (*write)(GString *, const Hierarchy *, bool) =
        is_cxx ? dispatch_cxx_file : dispatch_fortran_file;

    write(caller, hierarchy_of(subject), true);
    write(callee, hierarchy_of(subject), false);
    return (Sources){.header = arena_strdup(arena, declaration),
                     .caller = arena_strdup(arena, caller->str),
                     .callee = arena_strdup(arena, callee->str),
                     .main = main_source(arena, hierarchy_of(subject), showing->caller_language),
                     .repeats_module = !is_cxx};
}
