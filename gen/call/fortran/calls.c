/* One call and one callee. They only move whole values, to and from variables that C defines. */
#include "gen/call/fortran/fortran.h"

/* A line holds 132 characters. */
enum { ARGUMENTS_PER_LINE = 6 };

const char FORTRAN_COPY[] = "  interface\n"
                            "    subroutine copy(to, from, bytes) bind(c, name=\"memcpy\")\n"
                            "      import\n"
                            "      type(*) :: to, from\n"
                            "      integer(c_size_t), value :: bytes\n"
                            "    end subroutine\n"
                            "  end interface\n";

/* To assign a derived type, a compiler may call its runtime. */
bool fortran_is_copied(const Type *type)
{
    return type_is_record(type) || type_is_pointer(type);
}

static const Signature *signature_in(const FortranCall *call)
{
    return call->subject->signature;
}

static bool has_result(const FortranCall *call)
{
    return call->subject->values[RESULT].type != 0;
}

const char *fortran_procedure_kind(const FortranCall *call)
{
    return has_result(call) ? "function" : "subroutine";
}

static const char *dummy_name(const Fortran *fortran, unsigned value)
{
    return value == RESULT ? "r" : arena_printf(fortran->arena, "a%u", value - FIRST_ARGUMENT);
}

/* The callee's name, with its dummy arguments or with the actual ones. */
static const char *with_arguments(const Fortran *fortran, const FortranCall *call, bool are_actual)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (unsigned i = FIRST_ARGUMENT; i < signature_in(call)->value_count; i++) {
        if (i > FIRST_ARGUMENT)
            g_string_append(list, (i - FIRST_ARGUMENT) % ARGUMENTS_PER_LINE ? ", " : ", &\n      ");
        g_string_append(list, are_actual ? call->values[i].sent.name : dummy_name(fortran, i));
    }
    return JOIN(fortran->arena, call->callee, "(", list->str, ")");
}

void fortran_begin_callee(const Fortran *fortran, const FortranCall *call)
{
    APPEND(fortran->out, fortran_procedure_kind(call), " ", with_arguments(fortran, call, false),
           has_result(call) ? " result(r)" : "", " bind(c, name=\"", call->symbol, "\")\n");
}

void fortran_declare_values(const Fortran *fortran, const FortranCall *call, const char *indent)
{
    for (unsigned i = 0; i < signature_in(call)->value_count; i++)
        if (call->subject->values[i].type != 0)
            APPEND(fortran->out, indent, fortran_type(fortran, call->subject->values[i].type),
                   i == RESULT ? "" : ", value", " :: ", dummy_name(fortran, i), "\n");
}

/* Unlike a module's variable, a common block may have another type in each procedure. */
static void declare_shared(const Fortran *fortran, const FortranCall *call, bool is_caller)
{
    for (unsigned i = 0; i < signature_in(call)->value_count; i++) {
        TypeId type = call->subject->values[i].type;
        Shared shared =
            is_caller == (i == RESULT) ? call->values[i].received : call->values[i].sent;

        if (type != 0)
            APPEND(fortran->out, "  ", fortran_type(fortran, type), " :: ", shared.name,
                   "; common /", shared.name, "/ ", shared.name, "\n  bind(c, name=\"",
                   shared.symbol, "\") /", shared.name, "/\n");
    }
}

static void move(const Fortran *fortran, const FortranCall *call, unsigned value, const char *to,
                 const char *from)
{
    if (fortran_is_copied(signature_in(call)->values[value].type))
        APPEND(fortran->out, "  call copy(", to, ", ", from, ", c_sizeof(", to, "))\n");
    else
        APPEND(fortran->out, "  ", to, " = ", from, "\n");
}

void fortran_callee_body(const Fortran *fortran, const FortranCall *call)
{
    fortran_declare_values(fortran, call, "  ");
    declare_shared(fortran, call, false);
    for (unsigned i = FIRST_ARGUMENT; i < signature_in(call)->value_count; i++)
        move(fortran, call, i, call->values[i].received.name, dummy_name(fortran, i));
    if (has_result(call))
        move(fortran, call, RESULT, dummy_name(fortran, RESULT), call->values[RESULT].sent.name);
    APPEND(fortran->out, "end ", fortran_procedure_kind(call), "\n");
}

void fortran_caller_body(const Fortran *fortran, const FortranCall *call)
{
    const char *reference = with_arguments(fortran, call, true);

    declare_shared(fortran, call, true);
    if (has_result(call))
        move(fortran, call, RESULT, call->values[RESULT].received.name, reference);
    else
        APPEND(fortran->out, "  call ", reference, "\n");
    g_string_append(fortran->out, "end subroutine\n");
}
