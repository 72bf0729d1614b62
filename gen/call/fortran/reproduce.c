/* A reproducer's Fortran. It has no module, so compiling it writes no file but the object. */
#include "gen/call/fortran/fortran.h"

static const char USE[] = "  use, intrinsic :: iso_c_binding\n  implicit none\n";

/* The user's names may be no Fortran names, or differ only in case, so only symbols have them. */
static FortranCall call_of(const Fortran *fortran, const Reproducer *reproducer)
{
    const Signature *signature = reproducer->signature;
    SharedValue *values = ARENA_NEW(fortran->arena, SharedValue, signature->value_count);

    for (unsigned i = 0; i < signature->value_count; i++) {
        const char *name = print_value_name(fortran->arena, NAMES_OURS, signature, i);

        values[i] =
            (SharedValue){{JOIN(fortran->arena, "in_", name), reproducer->operands[i].sent},
                          {JOIN(fortran->arena, "out_", name), reproducer->operands[i].received}};
    }
    return (FortranCall){fortran->script->cases, values, "callee", signature->name};
}

/* Returns the marks of the types. */
static const bool *define_types(const Fortran *fortran)
{
    bool *marked = ARENA_NEW(fortran->arena, bool, fortran->script->type_count);

    g_string_append(fortran->out, USE);
    fortran_define_types(fortran, 0, marked);
    return marked;
}

/* For a procedure that moves the first `count` values. */
static void declare_copy(GString *out, const Signature *signature, unsigned count)
{
    bool is_needed = false;

    for (unsigned i = 0; i < count; i++)
        is_needed |= fortran_is_copied(signature->values[i].type);
    g_string_append(out, is_needed ? FORTRAN_COPY : "");
}

static void append_fortran_callee(const Fortran *fortran, const FortranCall *call)
{
    const Signature *signature = call->subject->signature;

    fortran_begin_callee(fortran, call);
    define_types(fortran);
    declare_copy(fortran->out, signature, signature->value_count);
    fortran_callee_body(fortran, call);
}

static void append_fortran_caller(const Fortran *fortran, const FortranCall *call)
{
    GString *out = fortran->out;

    g_string_append(out, "subroutine " CALLER_FUNCTION "() bind(c)\n");
    define_types(fortran);
    declare_copy(out, call->subject->signature, FIRST_ARGUMENT);
    g_string_append(out, "  interface\n    ");
    fortran_begin_callee(fortran, call);
    g_string_append(out, "      import\n");
    fortran_declare_values(fortran, call, "      ");
    APPEND(out, "    end ", fortran_procedure_kind(call), "\n  end interface\n");
    fortran_caller_body(fortran, call);
}

const char *fortran_call_source(const Reproducer *reproducer, bool is_caller)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const Case *subject = case_of(reproducer->signature);
    Fortran fortran = {
        out, reproducer->arena,
        call_script(reproducer->arena, reproducer->showing->scope.target, &subject, 1)};
    FortranCall call = call_of(&fortran, reproducer);

    (is_caller ? append_fortran_caller : append_fortran_callee)(&fortran, &call);
    return arena_strdup(reproducer->arena, out->str);
}

const char *fortran_facts_source(Arena *arena, const Script *script, const char *function)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Fortran fortran = {out, arena, script};

    APPEND(out, "subroutine ", function, "(facts) bind(c)\n");
    const bool *marked = define_types(&fortran);

    g_string_append(out, "  integer(c_int) :: facts(*)\n");
    fortran_store_facts(&fortran, marked);
    g_string_append(out, "end subroutine\n");
    return arena_strdup(arena, out->str);
}
