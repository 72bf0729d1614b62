#include "gen/ir/calls.h"

#include "gen/ir/text.h"

const char IR_PRELUDE[] = "@crosscall_in = external dso_local global [0 x i8], align 16\n"
                          "@crosscall_out = external dso_local global [0 x i8], align 16\n"
                          "@crosscall_callee = external dso_local global ptr\n";

static IrLeaf *list_leaves(Arena *arena, IrLeaf whole, IrLeaf *next)
{
    if (whole.type->count == 0)
        *next++ = whole;
    for (unsigned i = 0; i < whole.type->count; i++)
        next = list_leaves(
            arena, (IrLeaf){whole.type->parts[i], arena_printf(arena, "%s[%u]", whole.name, i)},
            next);
    return next;
}

const IrLeaf *ir_leaves(Arena *arena, const IrFunction *function)
{
    IrLeaf *leaves = ARENA_NEW(arena, IrLeaf, ir_leaf_count(function)), *next = leaves;

    for (unsigned n = FIRST_ARGUMENT; n <= function->value_count; n++) {
        unsigned i = n % function->value_count;
        const char *name =
            i == RESULT
                ? "result"
                : arena_printf(arena, "%s%%a%u", i == function->returned ? "the returned " : "",
                               i - FIRST_ARGUMENT);

        if (ir_own_leaves(function, i) > 0)
            next = list_leaves(arena,
                               (IrLeaf){function->values[i].type, name,
                                        function->values[i].extension == EXTEND_SIGN},
                               next);
    }
    return leaves;
}

typedef struct {
    GString *out;
    Arena *arena;
    const IrFunction *function;
    unsigned temporary_count;
    unsigned cell; /* of the next leaf */
} Body;

static const char *assign(Body *body, const char *const *texts, size_t count)
{
    const char *name = JOIN(body->arena, "%t", arena_number(body->arena, body->temporary_count++));

    APPEND(body->out, "  ", name, " = ");
    append_texts(body->out, texts, count);
    g_string_append_c(body->out, '\n');
    return name;
}

/* Appends an instruction, and gives the name of its value. */
#define ASSIGN(body, ...) assign((body), TEXTS(__VA_ARGS__))

static const char *next_cell(Body *body, const char *buffer, const IrType *type)
{
    unsigned offset = ir_cell_offset(body->cell++, type);

    return JOIN(body->arena, ", ptr getelementptr (i8, ptr @crosscall_", buffer, ", i64 ",
                arena_number(body->arena, offset), "), align 16");
}

static const char *stored_type(const Body *body, const IrType *type)
{
    return ir_is_narrow(type) ? ir_integer(body->arena, ir_wide_bits(type))->text : type->text;
}

/* The last operand of an instruction that puts in or takes out a part. */
static const char *position(const Body *body, const IrType *whole, unsigned part)
{
    return JOIN(body->arena, whole->kind == IR_VECTOR ? ", i32 " : ", ",
                arena_number(body->arena, part));
}

static const char *gather(Body *body, const IrType *type)
{
    if (type->count == 0) {
        const char *stored = stored_type(body, type);
        const char *leaf = ASSIGN(body, "load ", stored, next_cell(body, "in", type));

        return ir_is_narrow(type) ? ASSIGN(body, "trunc ", stored, " ", leaf, " to ", type->text)
                                  : leaf;
    }
    const char *whole = "poison";

    for (unsigned i = 0; i < type->count; i++) {
        const char *part = gather(body, type->parts[i]);

        whole =
            ASSIGN(body, type->kind == IR_VECTOR ? "insertelement " : "insertvalue ", type->text,
                   " ", whole, ", ", type->parts[i]->text, " ", part, position(body, type, i));
    }
    return whole;
}

static void scatter(Body *body, IrValue value, const char *name)
{
    const IrType *type = value.type;

    for (unsigned i = 0; i < type->count; i++)
        scatter(body, (IrValue){type->parts[i]},
                ASSIGN(body, type->kind == IR_VECTOR ? "extractelement " : "extractvalue ",
                       type->text, " ", name, position(body, type, i)));
    if (type->count > 0)
        return;
    const char *stored = stored_type(body, type);

    if (ir_is_narrow(type))
        name = ASSIGN(body, value.extension == EXTEND_SIGN ? "sext " : "zext ", type->text, " ",
                      name, " to ", stored);
    APPEND(body->out, "  store ", stored, " ", name, next_cell(body, "out", type), "\n");
}

/* FastISel leaves all that is above an instruction which it lacks, in that block, to SelectionDAG.
 * So that one value does not take the others with it, each has a block of its own. */
static void begin_block(Body *body)
{
    const char *label = JOIN(body->arena, "b", arena_number(body->arena, body->temporary_count++));

    APPEND(body->out, "  br label %", label, "\n", label, ":\n");
}

/* Goes to the value's first cell, and gives its type. */
static IrValue seek(Body *body, unsigned value)
{
    const IrFunction *function = body->function;
    unsigned owner = value == RESULT ? function->returned : value;

    body->cell = 0;
    for (unsigned i = FIRST_ARGUMENT; i < (owner == RESULT ? function->value_count : owner); i++)
        body->cell += ir_own_leaves(function, i);
    return function->values[value];
}

void ir_append_caller(GString *out, const IrFunction *function, const char *name)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) call = g_string_new("call ");
    Body body = {out, arena, function};

    APPEND(out, "\ndefine void @", name,
           "() nounwind {\n  %callee = load ptr, ptr @crosscall_callee\n");
    ir_append_type(call, function, RESULT);
    g_string_append(call, " %callee(");
    for (unsigned i = FIRST_ARGUMENT; i < function->value_count; i++) {
        ir_append_type(g_string_append(call, i > FIRST_ARGUMENT ? ", " : ""), function, i);
        APPEND(call, " ", gather(&body, seek(&body, i).type));
    }
    if (function->values[RESULT].type == NULL) {
        APPEND(out, "  ", call->str, ")\n");
    } else {
        const char *result = ASSIGN(&body, call->str, ")");

        begin_block(&body);
        scatter(&body, seek(&body, RESULT), result);
    }
    g_string_append(out, "  ret void\n}\n");
}

static const char *parameter(Arena *arena, unsigned value)
{
    return JOIN(arena, "%a", arena_number(arena, value - FIRST_ARGUMENT));
}

void ir_append_callee(GString *out, const IrFunction *function, const char *name)
{
    g_autoptr(Arena) arena = arena_new();
    Body body = {out, arena, function};
    const IrType *result = function->values[RESULT].type;

    g_string_append(out, "\ndefine ");
    ir_append_prototype(out, function, name);
    g_string_append(out, " nounwind {\n");
    for (unsigned i = FIRST_ARGUMENT; i < function->value_count; i++) {
        if (i == function->returned)
            continue;
        scatter(&body, seek(&body, i), parameter(arena, i));
        if (i + 1 < function->value_count || result != NULL)
            begin_block(&body);
    }
    if (result == NULL) {
        g_string_append(out, "  ret void\n}\n");
        return;
    }
    const char *value = function->returned != 0 ? parameter(arena, function->returned)
                                                : gather(&body, seek(&body, RESULT).type);

    APPEND(out, "  ret ", result->text, " ", value, "\n}\n");
}
