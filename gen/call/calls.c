#include "gen/call/calls.h"

/* More of each kind than any target has registers. */
enum { PRESSURE_VALUES = 34 };

const VarargSpellings STANDARD_VARARGS = {"va_list", "va_start", "va_arg", "va_end"};

const VarargSpellings *call_varargs(const Target *target, const Signature *signature, Syntax syntax)
{
    const Abi *abi = target_abi(target, signature->convention);

    if (syntax == SYNTAX_STANDARD && signature->convention == CONVENTION_DEFAULT)
        return &STANDARD_VARARGS;
    return abi ? abi->varargs : &DEFAULT_VARARGS;
}

static bool is_narrow_itself(const Operands *operands)
{
    return operands->narrow->narrowing != NARROW_NONE && operands->narrow->depth == 0;
}

static bool has_narrow_member(const Operands *operands)
{
    return operands->narrow->depth > 0;
}

/* Appends what must run first, and returns the expression to send. */
static const char *send(const CallText *call, unsigned value)
{
    const Operands *operands = &call->operands[value];
    const Narrow *narrow = operands->narrow;

    if (has_narrow_member(operands))
        g_string_append_printf(call->out, "    %s%s = %s;\n", operands->sent, narrow->path,
                               operands->wide_sent);
    /* A conversion to _Bool compares, and does not truncate. */
    if (!is_narrow_itself(operands) || type_is_boolean(narrow->type))
        return operands->sent;
    return arena_printf(call->arena, "(%s)%s", printer_type(call->printer, narrow->type),
                        operands->wide_sent);
}

static void receive(const CallText *call, unsigned value, const char *expression)
{
    const Operands *operands = &call->operands[value];

    APPEND(call->out, "    ",
           is_narrow_itself(operands) ? operands->wide_received : operands->received, " = ",
           expression, ";\n");
    if (has_narrow_member(operands))
        g_string_append_printf(call->out, "    %s = %s%s;\n", operands->wide_received,
                               operands->received, operands->narrow->path);
}

/* `register` puts them in registers even at -O0. */
static void load_registers(GString *out)
{
    g_string_append_printf(out, "    static volatile long words[%d] = {", PRESSURE_VALUES);
    for (int i = 0; i < PRESSURE_VALUES; i++)
        g_string_append_printf(out, "%d, ", 101 + i);
    g_string_append_printf(out, "};\n    static volatile double reals[%d] = {", PRESSURE_VALUES);
    for (int i = 0; i < PRESSURE_VALUES; i++)
        g_string_append_printf(out, "%d, ", 201 + i);
    g_string_append(out, "};\n");
    for (int i = 0; i < PRESSURE_VALUES; i++)
        g_string_append_printf(
            out, "    register long w%d = words[%d]; register double r%d = reals[%d];\n", i, i, i,
            i);
}

static const char *parameter_name(const CallText *call, unsigned value)
{
    return print_value_name(call->arena, call->naming, call->signature, value);
}

static void receive_variadic(const CallText *call)
{
    const Signature *signature = call->signature;

    g_string_append_printf(call->out, "    %s more;\n    %s(more, %s);\n", call->varargs->list,
                           call->varargs->start,
                           parameter_name(call, signature->first_variadic - 1));
    for (unsigned i = signature->first_variadic; i < signature->value_count; i++) {
        const char *type = printer_type(call->printer, signature->values[i].type),
                   *reader = call->operands[i].reader;

        receive(call, i,
                reader ? JOIN(call->arena, reader, "(&more)")
                       : JOIN(call->arena, call->varargs->arg, "(more, ", type, ")"));
    }
    g_string_append_printf(call->out, "    %s(more);\n", call->varargs->end);
}

void append_callee(const CallText *call, const char *name)
{
    const Signature *signature = call->signature;

    g_string_append_printf(call->out, "%s\n{\n", printer_function(call->printer, signature, name));
    for (unsigned i = FIRST_ARGUMENT; i < signature->first_variadic; i++) {
        const Operands *operands = &call->operands[i];
        const char *parameter = parameter_name(call, i);

        if (operands->copier != NULL)
            APPEND(call->out, operands->copier, "(&", operands->received, ", &", parameter,
                   ", sizeof ", parameter, ");\n");
        else
            receive(call, i, parameter);
    }
    if (signature->is_variadic)
        receive_variadic(call);
    if (signature_is_under_pressure(signature)) {
        load_registers(call->out);
        for (int i = 0; i < PRESSURE_VALUES; i++)
            g_string_append_printf(call->out, "    words[%d] = w%d; reals[%d] = r%d;\n", i, i, i,
                                   i);
    }
    if (signature->values[RESULT].type->kind != TYPE_VOID) {
        const char *result = send(call, RESULT);

        g_string_append_printf(call->out, "    return %s;\n", result);
    }
    g_string_append(call->out, "}\n");
}

/* Appends what must run first, and returns the expression that calls. */
static const char *send_arguments(const CallText *call, const char *callee)
{
    const Signature *signature = call->signature;
    g_autoptr(GString) text = g_string_new(callee);

    g_string_append_c(text, '(');
    for (unsigned i = FIRST_ARGUMENT; i < signature->value_count; i++) {
        g_string_append(text, i > FIRST_ARGUMENT ? ", " : "");
        g_string_append(text, send(call, i));
    }
    g_string_append_c(text, ')');
    return arena_strdup(call->arena, text->str);
}

void append_last_call(const CallText *call, const char *callee)
{
    const char *expression = send_arguments(call, callee);

    APPEND(call->out,
           call->signature->values[RESULT].type->kind == TYPE_VOID ? "    " : "    return ",
           expression, ";\n");
}

void append_call(const CallText *call, const char *callee)
{
    const Signature *signature = call->signature;

    if (signature_is_under_pressure(signature))
        load_registers(call->out);
    const char *expression = send_arguments(call, callee);

    if (signature->values[RESULT].type->kind == TYPE_VOID)
        g_string_append_printf(call->out, "    %s;\n", expression);
    else
        receive(call, RESULT, expression);
    for (int i = 0; signature_is_under_pressure(signature) && i < PRESSURE_VALUES; i++)
        g_string_append_printf(
            call->out, "    if (w%d != words[%d] || r%d != reals[%d]) crosscall_faults |= %u;\n", i,
            i, i, i, 1U << FAULT_LIVE_VALUE);
}
