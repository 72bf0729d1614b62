#include "runner/triage/reproduce_header.h"

static const char REPRODUCER_MAIN[] =
    "\nvoid crosscall_callee(char *text);\n\n"
    "int main(void)\n{\n"
    "    static char caller[256], callee[256];\n\n"
    "    crosscall_caller(caller);\n"
    "    crosscall_callee(callee);\n"
    "    printf(\"caller: %s\\ncallee: %s\\n\", caller, callee);\n"
    "    return strcmp(caller, callee) != 0;\n}\n";

/* A function that puts the layout in words. */
static void emit_description(GString *out, const char *role, const char *align_of, const char *type,
                             const OutlineMember *member)
{
    g_string_append(out, "#include <stddef.h>\n#include <stdio.h>\n#include <string.h>\n");
    /* The header may have macros of the names that we use. */
    undefine_names(out, "text.value.bytes.i.shown.caller.callee");
    if (member != NULL)
        undefine_names(out, member->path);
    g_string_append_printf(out,
                           "\ntypedef %s crosscall_type;\n\nvoid crosscall_%s(char *text)\n{\n"
                           "    text += sprintf(text, \"size %%lu, alignment %%lu\",\n"
                           "                    (unsigned long)sizeof(crosscall_type),\n"
                           "                    (unsigned long)%s(crosscall_type));\n",
                           type, role, align_of);
    if (member != NULL && member->form == MEMBER_BIT_FIELD)
        g_string_append_printf(
            out,
            "    static const crosscall_type value = {.%s = -1};\n"
            "    const unsigned char *bytes = (const unsigned char *)&value;\n\n"
            "    for (unsigned long i = 0, shown = 0; i < sizeof value && shown < 8; i++)\n"
            "        if (bytes[i] != 0 && ++shown)\n"
            "            text += sprintf(text, \", 0x%%02x at %%lu\", bytes[i], i);\n",
            member->path);
    else if (member != NULL)
        g_string_append_printf(
            out,
            "    text += sprintf(text, \", member at %%lu\",\n"
            "                    (unsigned long)offsetof(crosscall_type, %s));\n",
            member->path);
    if (member != NULL && member->form == MEMBER_PLAIN)
        g_string_append_printf(out,
                               "    sprintf(text, \" of size %%lu\", (unsigned "
                               "long)sizeof(((crosscall_type *)0)->%s));\n",
                               member->path);
    g_string_append(out, "}\n");
}

Sources header_sources(Arena *arena, const Platform *platform, const Outline *outline,
                       const Entity *type, const OutlineMember *member, const Measures *caller,
                       const Measures *callee)
{
    g_autoptr(GString)
        one = g_string_new(preamble_of(arena, outline, caller->rejections, ALL_FILES)),
        other = g_string_new(preamble_of(arena, outline, callee->rejections, ALL_FILES));

    emit_description(one, "caller", align_operator(platform), type->spelling, member);
    emit_description(other, "callee", align_operator(platform), type->spelling, member);
    return (Sources){type->text, arena_printf(arena, "%s%s", one->str, REPRODUCER_MAIN),
                     arena_strdup(arena, other->str)};
}
