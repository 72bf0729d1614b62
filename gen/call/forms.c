/* Each function here is called through a volatile pointer, so that no compiler inlines it or drops
 * its parameters. */
#include "gen/call/forms.h"

#include "gen/call/draft.h"

/* Each word of room costs as much to compile as an argument. */
enum { MAX_ROOM_WORDS = 24 };

static const Narrow NOT_NARROW = {.narrowing = NARROW_NONE};

/* The values of the function that makes a tail call. */
typedef struct {
    Arena *arena;
    Value *values;
    Operands *operands;
    unsigned count;
} Parameters;

static void add_parameter(Parameters *list, const Type *type, Operands operands)
{
    list->values[list->count] =
        (Value){type, JOIN(list->arena, "incoming", arena_number(list->arena, list->count))};
    list->operands[list->count++] = operands;
}

static void add_unused(Parameters *list, Scalar scalar, uint64_t count)
{
    for (; count > 0; count--)
        add_parameter(list, type_scalar(scalar), (Operands){.sent = "0", .narrow = &NOT_NARROW});
}

/* A compiler makes a tail call only if the stack arguments fit where the function's own were. */
static void make_room(Parameters *list, const Target *target, Cursor registers,
                      const Placement *placement)
{
    uint64_t words = round_up(placement->used.stack_bytes, 16) / target->word_bytes;

    if (words > 0 && words <= MAX_ROOM_WORDS)
        add_unused(list, SCALAR_LONG,
                   registers.general - placement->values[FIRST_ARGUMENT].before.general + words);
}

/* Uses up the registers that the call does, if a value is on the stack for want of one. */
static void use_registers(Parameters *list, const Placement *placement)
{
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++) {
        if (placement->values[i].edges & EDGE_SPILLED) {
            add_unused(list, SCALAR_LONG,
                       placement->used.general - placement->values[FIRST_ARGUMENT].before.general);
            add_unused(list, SCALAR_DOUBLE, placement->used.vector);
            return;
        }
    }
}

Tail begin_tail(const CallText *call, const Target *target, const char *name)
{
    Arena *arena = call->arena;
    const Signature *signature = call->signature;
    g_autoptr(Layouts) layouts = layouts_new(target);
    const Placement *placement = place_or_guess(arena, layouts, target->variants, signature);
    Cursor registers = abi_argument_registers(target, signature->convention);
    unsigned most = signature->value_count + registers.general + registers.vector + MAX_ROOM_WORDS;
    Parameters list = {arena, ARENA_NEW(arena, Value, most), ARENA_NEW(arena, Operands, most), 0};
    Signature *outer = ARENA_NEW(arena, Signature, 1);
    Operands *inner = ARENA_DUP(arena, Operands, call->operands, signature->value_count);
    Tail tail = {*call, *call, name, JOIN(arena, "to_", name)};

    add_parameter(&list, signature->values[RESULT].type, call->operands[RESULT]);
    if (signature->form == FORM_TAIL)
        make_room(&list, target, registers, placement);
    else
        use_registers(&list, placement);
    *outer = (Signature){.name = name, .values = list.values, .convention = signature->convention};
    for (unsigned i = FIRST_ARGUMENT; i < signature->value_count; i++) {
        if (signature->form == FORM_TAIL || !placement_is_on_stack(&placement->values[i]))
            continue;
        add_parameter(&list, signature->values[i].type, call->operands[i]);
        inner[i] = (Operands){.sent = print_value_name(arena, call->naming, outer, list.count - 1),
                              .narrow = &NOT_NARROW};
    }
    outer->value_count = outer->first_variadic = list.count;
    tail.outer.signature = outer;
    tail.outer.operands = list.operands;
    tail.inner.operands = inner;
    const char *head = printer_function(call->printer, outer, name);

    APPEND(call->out, "static ", head, "\n{\n");
    return tail;
}

void end_tail(const Tail *tail, const char *callee)
{
    const CallText *outer = &tail->outer;
    const char *pointer = printer_function(outer->printer, outer->signature,
                                           JOIN(outer->arena, "(*volatile ", tail->callee, ")"));

    append_last_call(&tail->inner, callee);
    APPEND(outer->out, "}\nstatic ", pointer, " = ", tail->name, ";\n");
}

const char *receiver_type(Form form)
{
    return form == FORM_MEMBER ? "TakesHandler" : "TakesCallback";
}

static void append_parameter(GString *out, Form form, const char *type)
{
    if (form == FORM_MEMBER)
        g_string_append(out, "(struct crosscall_handler handler)");
    else
        APPEND(out, "(", type, " *callback)");
}

void define_receiver_type(GString *out, Form form, const char *type)
{
    if (form == FORM_MEMBER)
        APPEND(out, "struct crosscall_handler { void *context; ", type, " *callback; };\n");
    APPEND(out, "typedef void ", receiver_type(form));
    append_parameter(out, form, type);
    g_string_append(out, ";\n");
}

void append_giver(GString *out, Form form, const char *name, const char *callback)
{
    APPEND(out, "void ", name, "(", receiver_type(form), " *volatile receiver)\n{\n    receiver(");
    if (form == FORM_MEMBER)
        APPEND(out, "(struct crosscall_handler){0, ", callback, "}");
    else
        g_string_append(out, callback);
    g_string_append(out, ");\n}\n");
}

const char *begin_receiver(GString *out, Form form, const char *type, const char *name)
{
    APPEND(out, "static void ", name);
    append_parameter(out, form, type);
    g_string_append(out, "\n{\n");
    return form == FORM_MEMBER ? "handler.callback" : "callback";
}
