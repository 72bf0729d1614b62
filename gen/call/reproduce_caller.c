/* A reproducer's call, in its form. */
#include "gen/call/forms.h"
#include "gen/call/language.h"

#define CALLER_HEAD "void " CALLER_FUNCTION "(void)"
#define CALLBACK_TYPE "CalledBack"
#define GIVER "give_callback"

static const char SCRAMBLER[] = "/* So that no register holds an argument by chance. */\n"
                                "static void ignore(long first, ...) { (void)first; }\n"
                                "static void (*volatile scramble)(long, ...) = ignore;\n\n";

const char *reproduce_calling_function(const Signature *signature)
{
    return form_is_tail(signature->form)       ? "call_it_last"
           : form_is_callback(signature->form) ? "call_it_back"
                                               : CALLER_FUNCTION;
}

/* Makes the call take its arguments from copies, which have outlived another call. */
static void scramble(const Reproducer *reproducer, CallText *call)
{
    const Signature *signature = call->signature;

    if (!reproducer->showing->scrambles)
        return;
    Operands *operands = ARENA_DUP(call->arena, Operands, call->operands, signature->value_count);

    for (unsigned i = FIRST_ARGUMENT; i < signature->value_count; i++) {
        const char *name = print_value_name(call->arena, NAMES_USERS, signature, i);

        g_string_append_printf(call->out, "    %s = %s;\n",
                               printer_declaration(call->printer, signature->values[i].type, name),
                               operands[i].sent);
        operands[i].sent = name;
    }
    g_string_append(call->out,
                    "    scramble(-1L, -1L, -1L, -1L, -1L, -1L, -1L, -1L, -1., -1., -1., "
                    "-1., -1., -1., -1., -1.);\n");
    call->operands = operands;
}

/* Appends a pointer to the function that no compiler sees through, and returns its name. */
static const char *define_pointer(const CallText *call)
{
    const char *pointer = printer_function(call->printer, call->signature, "(*volatile to_callee)");

    APPEND(call->out, "static ", pointer, " = ", call->signature->name, ";\n\n");
    return "to_callee";
}

static bool callee_gives(const Showing *showing)
{
    return !showing->callee_is_engine && showing->callee_language == LANGUAGE_C;
}

/* Appends the types of a callback, and the giver or its prototype. */
static void append_giving(const CallText *call, bool is_giver)
{
    Form form = call->signature->form;
    const char *type = printer_function(call->printer, call->signature, CALLBACK_TYPE);

    APPEND(call->out, "typedef ", type, ";\n");
    define_receiver_type(call->out, form, CALLBACK_TYPE);
    if (is_giver)
        append_giver(call->out, form, GIVER, call->signature->name);
    else
        APPEND(call->out, "void " GIVER "(", receiver_type(form), " *);\n");
}

void reproduce_giver(GString *out, const Reproducer *reproducer)
{
    CallText call = reproduce_call_text(reproducer, out);

    if (form_is_callback(call.signature->form) && callee_gives(reproducer->showing)) {
        g_string_append_c(out, '\n');
        append_giving(&call, true);
    }
}

static void call_back(const Reproducer *reproducer, CallText *call)
{
    const char *name = reproduce_calling_function(call->signature);

    append_giving(call, !callee_gives(reproducer->showing));
    g_string_append_c(call->out, '\n');
    const char *callback = begin_receiver(call->out, call->signature->form, CALLBACK_TYPE, name);

    scramble(reproducer, call);
    append_call(call, callback);
    APPEND(call->out, "}\n\n" CALLER_HEAD "\n{\n    " GIVER "(", name, ");\n}\n");
}

static void call_last(const Reproducer *reproducer, const CallText *call)
{
    const char *pointer = define_pointer(call);
    Tail tail = begin_tail(call, reproducer->showing->scope.target,
                           reproduce_calling_function(call->signature));

    scramble(reproducer, &tail.inner);
    end_tail(&tail, pointer);
    g_string_append(call->out, "\n" CALLER_HEAD "\n{\n");
    append_call(&tail.outer, tail.callee);
    g_string_append(call->out, "}\n");
}

/* Few faults need the pointer, so only the second try, which scrambles, has it. */
static void call_plainly(const Reproducer *reproducer, CallText *call)
{
    const char *callee = reproducer->showing->scrambles && call->signature->form == FORM_POINTER
                             ? define_pointer(call)
                             : call->signature->name;

    g_string_append(call->out, CALLER_HEAD "\n{\n");
    scramble(reproducer, call);
    append_call(call, callee);
    g_string_append(call->out, "}\n");
}

void reproduce_caller(GString *out, const Reproducer *reproducer)
{
    CallText call = reproduce_call_text(reproducer, out);

    g_string_append(out, reproducer->showing->scrambles ? SCRAMBLER : "");
    if (form_is_callback(call.signature->form))
        call_back(reproducer, &call);
    else if (form_is_tail(call.signature->form))
        call_last(reproducer, &call);
    else
        call_plainly(reproducer, &call);
}
