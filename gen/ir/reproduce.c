#include "gen/ir/calls.h"
#include "gen/ir/ir.h"

#define CALLER "call_it"

static const char MAIN_HEAD[] =
    "/* Each scalar is sent from its offset in crosscall_in, and received there in crosscall_out.\n"
    " * A narrow integer is truncated by the sender, and extended by the receiver. */\n"
    "#include <stdio.h>\n#include <string.h>\n\n"
    "static const struct leaf {\n"
    "    const char *name;\n"
    "    int offset, size;\n"
    "    const char *sent[2], *expected[2];\n"
    "} leaves[] = {\n";

static const char MAIN_TAIL[] =
    "static void print(const char *label, const void *bytes, int size)\n{\n"
    "    printf(\"%s\", label);\n"
    "    for (int i = 0; i < size; i++)\n"
    "        printf(\"%02x\", ((const unsigned char *)bytes)[i]);\n"
    "}\n\n"
    "int main(void)\n{\n"
    "    int status = 0;\n\n"
    "    for (int round = 0; round < 2; round++) {\n"
    "        memset(crosscall_out, 0xa5, sizeof crosscall_out);\n"
    "        for (const struct leaf *leaf = leaves; leaf->name; leaf++)\n"
    "            memcpy(crosscall_in + leaf->offset, leaf->sent[round], leaf->size);\n"
    "        " CALLER "();\n"
    "        for (const struct leaf *leaf = leaves; leaf->name; leaf++) {\n"
    "            if (memcmp(crosscall_out + leaf->offset, leaf->expected[round], leaf->size) == "
    "0)\n"
    "                continue;\n"
    "            printf(\"%s\", leaf->name);\n"
    "            print(\": expected \", leaf->expected[round], leaf->size);\n"
    "            print(\", received \", crosscall_out + leaf->offset, leaf->size);\n"
    "            putchar('\\n');\n"
    "            status = 1;\n"
    "        }\n"
    "    }\n"
    "    return status;\n"
    "}\n";

/* From the least significant byte on. */
typedef struct {
    unsigned size;
    uint8_t bytes[IR_MAX_BITS / 8];
} Number;

/* The second round has the first one's bits inverted. */
static Number sent_number(const Target *target, const IrType *type, unsigned cell, unsigned round)
{
    Number number = {ir_is_narrow(type) ? ir_wide_bits(type) / 8 : ir_leaf_bytes(target, type)};
    Random random = random_stream(0, cell);
    uint8_t *top = &number.bytes[number.size - 1];

    for (unsigned i = 0; i < number.size; i++)
        number.bytes[i] = (uint8_t)(random_next(&random) ^ (round ? 0xff : 0));
    /* An exponent that starts with 01 is a normal number's. */
    if (ir_is_floating(type))
        *top = (*top & 0x9f) | 0x20;
    return number;
}

static Number extended(Number number, const IrLeaf *leaf)
{
    unsigned top = leaf->type->bits - 1;
    unsigned fill = leaf->is_signed && number.bytes[top / 8] >> top % 8 & 1;

    for (unsigned bit = top + 1; bit < 8 * number.size; bit++)
        number.bytes[bit / 8] =
            (uint8_t)((number.bytes[bit / 8] & ~(1U << bit % 8)) | fill << bit % 8);
    return number;
}

static void append_pair(GString *out, const Target *target, const Number *numbers)
{
    for (const Number *number = numbers; number < numbers + 2; number++) {
        g_string_append(out, number == numbers ? ",\n     {\"" : "\", \"");
        for (unsigned i = 0; i < number->size; i++)
            g_string_append_printf(out, "\\x%02x",
                                   number->bytes[target->is_big_endian ? number->size - 1 - i : i]);
    }
    g_string_append(out, "\"}");
}

static const char *main_source(Arena *arena, const Target *target, const IrFunction *function)
{
    g_autoptr(GString) out = g_string_new(MAIN_HEAD);
    const IrLeaf *leaves = ir_leaves(arena, function);
    unsigned count = ir_leaf_count(function);

    for (unsigned i = 0; i < count; i++) {
        const IrLeaf *leaf = &leaves[i];
        Number sent[] = {sent_number(target, leaf->type, i, 0),
                         sent_number(target, leaf->type, i, 1)};

        g_string_append_printf(out, "    {\"%s\", %u, %u", leaf->name,
                               ir_cell_offset(i, leaf->type), sent->size);
        append_pair(out, target, sent);
        append_pair(out, target, (Number[]){extended(sent[0], leaf), extended(sent[1], leaf)});
        g_string_append(out, "},\n");
    }
    g_string_append_printf(out,
                           "    {NULL},\n};\n\n"
                           "_Alignas(16) unsigned char crosscall_in[%1$u], crosscall_out[%1$u];\n"
                           "void " CALLER "(void), f(void); /* callee.ll has the type of f */\n"
                           "void (*crosscall_callee)(void) = f;\n\n%2$s",
                           MAX(count, 1) * CELL_BYTES, MAIN_TAIL);
    return arena_strdup(arena, out->str);
}

Sources ir_reproduce(Arena *arena, const Case *subject, const Showing *showing)
{
    g_autoptr(GString) caller = g_string_new(IR_PRELUDE), callee = g_string_new(IR_PRELUDE);
    g_autofree char *declaration = ir_print(subject);

    ir_append_caller(caller, function_of(subject), CALLER);
    ir_append_callee(callee, function_of(subject), "f");
    return (Sources){.header = arena_strdup(arena, declaration),
                     .caller = arena_strdup(arena, caller->str),
                     .callee = arena_strdup(arena, callee->str),
                     .caller_function = CALLER,
                     .callee_function = "f",
                     .main = main_source(arena, showing->scope.target, function_of(subject))};
}
