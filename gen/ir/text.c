/* A case is one line of IR:
 *   declare <2 x i16> @f(i8 signext %a0, <2 x i16> %a1) ; returns %a1
 * The comment is not the attribute `returned`, with which a caller could ignore the result. */
#include "gen/ir/text.h"

#include <stdlib.h>
#include <string.h>

#include "gen/ir/ir.h"
#include "signature/error.h"

#define RETURNS "; returns"
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_."

enum { MAX_DEPTH = 8 };

void ir_append_type(GString *out, const IrFunction *function, unsigned value)
{
    const IrType *type = function->values[value].type;
    const char *attribute = EXTENSION_NAMES[function->values[value].extension];
    const char *text = type ? type->text : "void", *gap = *attribute ? " " : "";

    APPEND(out, value == RESULT ? attribute : text, gap, value == RESULT ? text : attribute);
}

void ir_append_prototype(GString *out, const IrFunction *function, const char *name)
{
    ir_append_type(out, function, RESULT);
    APPEND(out, " @", name, "(");
    for (unsigned i = FIRST_ARGUMENT; i < function->value_count; i++) {
        ir_append_type(g_string_append(out, i > FIRST_ARGUMENT ? ", " : ""), function, i);
        g_string_append_printf(out, " %%a%u", i - FIRST_ARGUMENT);
    }
    g_string_append_c(out, ')');
}

char *ir_print(const Case *subject)
{
    const IrFunction *function = function_of(subject);
    GString *out = g_string_new("declare ");

    ir_append_prototype(out, function, function->name);
    if (function->returned != 0)
        g_string_append_printf(out, " " RETURNS " %%a%u", function->returned - FIRST_ARGUMENT);
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

typedef struct {
    Arena *arena;
    const char *at;
} Reader;

static bool take(Reader *reader, const char *word)
{
    reader->at += strspn(reader->at, " \t\r");
    if (!g_str_has_prefix(reader->at, word))
        return false;
    reader->at += strlen(word);
    return true;
}

/* 0 unless it is from 1 to `most`. */
static unsigned take_number(Reader *reader, unsigned most)
{
    char *end = NULL;
    unsigned long number = strtoul(reader->at, &end, 10);

    reader->at = end;
    return number <= most ? (unsigned)number : 0;
}

/* NULL if there is none. */
static const char *take_name(Reader *reader, const char *sigil)
{
    if (!take(reader, sigil))
        return NULL;
    int length = (int)strspn(reader->at, NAME_CHARACTERS);

    reader->at += length;
    return length > 0 ? arena_printf(reader->arena, "%.*s", length, reader->at - length) : NULL;
}

static const IrType *take_type(Reader *reader, unsigned depth);

static const IrType *take_sequence(Reader *reader, IrKind kind, unsigned depth)
{
    unsigned count = take_number(reader, IR_MAX_LEAVES);
    const IrType *element = count > 0 && take(reader, "x") ? take_type(reader, depth + 1) : NULL;

    if (element == NULL || (kind == IR_VECTOR && element->count > 0) ||
        count * element->leaf_count > IR_MAX_LEAVES || !take(reader, kind == IR_VECTOR ? ">" : "]"))
        return NULL;
    return ir_sequence(reader->arena, kind, count, element);
}

static const IrType *take_struct(Reader *reader, unsigned depth)
{
    const IrType *members[IR_MAX_LEAVES];
    unsigned count = 0, leaf_count = 0;

    do {
        const IrType *member = take_type(reader, depth + 1);

        if (member == NULL || leaf_count + member->leaf_count > IR_MAX_LEAVES)
            return NULL;
        leaf_count += member->leaf_count;
        members[count++] = member;
    } while (take(reader, ","));
    return take(reader, "}") ? ir_struct(reader->arena, members, count) : NULL;
}

static const IrType *take_type(Reader *reader, unsigned depth)
{
    if (depth > MAX_DEPTH)
        return NULL;
    if (take(reader, "<"))
        return take_sequence(reader, IR_VECTOR, depth);
    if (take(reader, "["))
        return take_sequence(reader, IR_ARRAY, depth);
    if (take(reader, "{"))
        return take_struct(reader, depth);
    for (IrKind kind = IR_POINTER; kind <= IR_BFLOAT; kind++)
        if (take(reader, ir_scalar(kind)->text))
            return ir_scalar(kind);
    unsigned bits = take(reader, "i") ? take_number(reader, IR_MAX_BITS) : 0;

    /* The driver widens nothing to more than 128 bits. */
    return bits > 0 && (bits < 128 || bits % 64 == 0) ? ir_integer(reader->arena, bits) : NULL;
}

static Extension take_extension(Reader *reader)
{
    for (Extension extension = EXTEND_SIGN; extension <= EXTEND_ZERO; extension++)
        if (take(reader, EXTENSION_NAMES[extension]))
            return extension;
    return EXTEND_NONE;
}

static bool is_valid(IrValue value)
{
    return value.type != NULL && (value.extension == EXTEND_NONE || ir_can_extend(value.type));
}

static bool take_arguments(Reader *reader, IrFunction *function, const char **names)
{
    if (take(reader, ")"))
        return true;
    do {
        IrValue value = {take_type(reader, 0)};

        value.extension = take_extension(reader);
        if (!is_valid(value) || function->value_count > IR_MAX_ARGUMENTS)
            return false;
        names[function->value_count] = take_name(reader, "%");
        function->values[function->value_count++] = value;
    } while (take(reader, ","));
    return take(reader, ")");
}

static bool take_returned(Reader *reader, IrFunction *function, const char *const *names)
{
    const char *name = take_name(reader, "%");
    IrValue result = function->values[RESULT];

    for (unsigned i = FIRST_ARGUMENT;
         name != NULL && result.type != NULL && i < function->value_count; i++)
        if (g_strcmp0(names[i], name) == 0 && function->values[i].extension == result.extension &&
            g_str_equal(function->values[i].type->text, result.type->text))
            function->returned = i;
    return function->returned != 0;
}

static bool take_declaration(Reader *reader, IrFunction *function)
{
    const char *names[1 + IR_MAX_ARGUMENTS] = {NULL};
    IrValue *result = &function->values[RESULT];

    if (!take(reader, "declare "))
        return false;
    if (!take(reader, "void")) {
        result->extension = take_extension(reader);
        result->type = take_type(reader, 0);
        if (!is_valid(*result))
            return false;
    }
    function->name = take_name(reader, "@");
    return function->name != NULL && take(reader, "(") && take_arguments(reader, function, names) &&
           (!take(reader, RETURNS) || take_returned(reader, function, names)) &&
           ir_leaf_count(function) <= IR_MAX_LEAVES;
}

bool ir_parse(Arena *arena, const Source *source, GArray *cases, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(source->text, "\n", 0);

    for (unsigned i = 0; lines[i] != NULL; i++) {
        Reader reader = {arena, lines[i]};
        IrFunction function = {.value_count = 1};

        if (take(&reader, ";") || *reader.at == '\0')
            continue;
        if (!take_declaration(&reader, &function) || (!take(&reader, ";") && *reader.at != '\0'))
            return FAIL(error, ERROR_INPUT,
                        "%s:%u:%u: not a declaration that the IR suite can test", source->path,
                        i + 1, (unsigned)(reader.at - lines[i]) + 1);
        g_array_append_vals(cases, &(ParsedCase){function.name, ir_case(arena, &function)}, 1);
    }
    return true;
}
