#include <inttypes.h>

#include "gen/complex/complex.h"
#include "signature/print.h"

#define CALLER "call_it"

static const char MAIN_HEAD[] =
    "/* The operands and the result are bytes here, so that no arithmetic takes part in judging.\n"
    " * The result must match one of the answers, in the bits of its mask. */\n"
    "#include <stdio.h>\n#include <string.h>\n\n"
    "static const struct quiz {\n"
    "    const char *text, *operands;\n"
    "    struct answer { const char *bytes, *mask; } answers[5];\n"
    "} quizzes[] = {\n";

static const char MAIN_TAIL[] =
    "_Alignas(64) unsigned char operands[OPERAND_BYTES], result[RESULT_BYTES];\n"
    "void " CALLER "(void);\n\n"
    "static int is_right(const struct answer *answer)\n{\n"
    "    for (; answer->bytes; answer++) {\n"
    "        int differs = 0;\n\n"
    "        for (int i = 0; i < RESULT_BYTES; i++)\n"
    "            differs |= (result[i] ^ answer->bytes[i]) & answer->mask[i] & 0xff;\n"
    "        if (!differs)\n"
    "            return 1;\n"
    "    }\n"
    "    return 0;\n"
    "}\n\n"
    "int main(void)\n{\n"
    "    int status = 0;\n\n"
    "    for (const struct quiz *quiz = quizzes; quiz->text; quiz++) {\n"
    "        memcpy(operands, quiz->operands, OPERAND_BYTES);\n"
    "        " CALLER "();\n"
    "        if (is_right(quiz->answers))\n"
    "            continue;\n"
    "        printf(\"%s, received the bytes \", quiz->text);\n"
    "        for (int i = 0; i < RESULT_BYTES; i++)\n"
    "            printf(\"%02x\", result[i]);\n"
    "        putchar('\\n');\n"
    "        status = 1;\n"
    "    }\n"
    "    return status;\n"
    "}\n";

static void append_bytes(GString *out, const char *before, const uint8_t *bytes, unsigned size)
{
    APPEND(out, before, "\"");
    for (unsigned i = 0; i < size; i++)
        g_string_append_printf(out, bytes[i] ? "\\x%02x" : "\\%x", bytes[i]);
    g_string_append_c(out, '"');
}

static const char *main_source(Arena *arena, const Operation *operation, const ScriptCase *subject,
                               unsigned manners)
{
    g_autoptr(GString) out = g_string_new(MAIN_HEAD);

    for (unsigned i = 0; i < subject->quiz_count; i++) {
        const Quiz *quiz = &subject->quizzes[i];

        if (quiz->needs & ~manners)
            continue;
        APPEND(out, "    {\"", complex_quiz_text(arena, operation, &operation->rows[i]), "\"");
        append_bytes(out, ",\n     ", quiz->given.bytes, quiz->given.size);
        for (unsigned n = 0; n < quiz->answer_count; n++) {
            const Answer *answer = &quiz->answers[n];

            append_bytes(out, n == 0 ? ",\n     {{" : "},\n      {", answer->bytes.bytes,
                         answer->bytes.size);
            append_bytes(out, ",\n       ", answer->mask, answer->bytes.size);
        }
        g_string_append(out, "}}},\n");
    }
    g_string_append_printf(
        out, "    {NULL},\n};\n\nenum { OPERAND_BYTES = %u, RESULT_BYTES = %u };\n%s",
        subject->quizzes->given.size, subject->quizzes->answers->bytes.size, MAIN_TAIL);
    return arena_strdup(arena, out->str);
}

static const char *caller_source(Arena *arena, const ScriptCase *subject)
{
    g_autoptr(GString) out = g_string_new(NULL), call = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(out, NAMES_OURS);
    const Signature *signature = subject->signature;
    const char *prototype = printer_function(printer, signature, "f");
    const char *result = printer_type(printer, signature->values[RESULT].type);

    for (unsigned i = FIRST_ARGUMENT; i < signature->value_count; i++)
        g_string_append_printf(call, "%s*(%s *)(operands + %" PRIu64 ")",
                               i > FIRST_ARGUMENT ? ", " : "",
                               printer_type(printer, signature->values[i].type),
                               subject->values[i].slot - subject->quizzes->given.offset);
    APPEND(out, prototype, ";\nextern unsigned char operands[];\nextern ", result,
           " result;\n\nvoid " CALLER "(void)\n{\n    result = f(", call->str, ");\n}\n");
    return arena_strdup(arena, out->str);
}

static const char *callee_source(Arena *arena, const ScriptCase *subject)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(out, NAMES_OURS);
    const char *prototype = printer_function(printer, subject->signature, "f");

    APPEND(out, prototype, "\n{\n    return ", subject->result, ";\n}\n");
    return arena_strdup(arena, out->str);
}

Sources complex_reproduce(Arena *arena, const Case *subject, const Showing *showing)
{
    const ScriptCase *scripted = complex_script(arena, showing->scope.target, &subject, 1)->cases;
    g_autofree char *declaration = complex_print(subject);

    return (Sources){
        .header = arena_strdup(arena, declaration),
        .caller = caller_source(arena, scripted),
        .callee = callee_source(arena, scripted),
        .caller_function = CALLER,
        .callee_function = "f",
        .main = main_source(arena, operation_of(subject), scripted, showing->callee_manners)};
}
