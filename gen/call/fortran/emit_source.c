/* A Fortran side of a batch: one module, so that each type is defined once. */
#include "gen/call/fortran/fortran.h"

/* A compiler that stops at what it has not implemented names only a file and a line. */
static void mark(GString *out, const char *name)
{
    APPEND(out, "# 1 \"", name, "\"\n");
}

static Shared in_buffer(Arena *arena, const char *buffer, uint64_t slot)
{
    const char *offset = arena_number(arena, slot);

    return (Shared){JOIN(arena, buffer, offset), JOIN(arena, "crosscall_", buffer, "_", offset)};
}

static void emit_case(const Fortran *fortran, unsigned index)
{
    Arena *arena = fortran->arena;
    const ScriptCase *subject = &fortran->script->cases[index];
    SharedValue *values = ARENA_NEW(arena, SharedValue, subject->signature->value_count);
    const char *name = JOIN(arena, CASE_MARK, arena_number(arena, index));
    FortranCall call = {subject, values, JOIN(arena, name, "_callee"), ""};

    for (unsigned i = 0; i < subject->signature->value_count; i++)
        values[i] = (SharedValue){in_buffer(arena, "in", subject->values[i].slot),
                                  in_buffer(arena, "out", subject->values[i].slot)};
    mark(fortran->out, name);
    fortran_begin_callee(fortran, &call);
    fortran_callee_body(fortran, &call);
    APPEND(fortran->out, "subroutine ", name, "_caller() bind(c, name=\"\")\n  procedure(",
           call.callee, "), bind(c, name=\"" CALL_SYMBOL, arena_number(arena, index),
           "\") :: callee\n");
    call.callee = "callee";
    fortran_caller_body(fortran, &call);
}

/* Each table ends in a spare entry, so that none is empty. */
static void emit_tables(const Fortran *fortran, const Part *part, const bool *has_type)
{
    const Script *script = fortran->script;
    unsigned fact_count = 0;

    for (unsigned i = 0; i < script->type_count; i++)
        fact_count += script_fact_count(&script->types[i]);
    mark(fortran->out, "tables");
    g_string_append_printf(fortran->out,
                           "subroutine fill(tables) bind(c, name=\"" SIDE_SYMBOL "%u\")\n"
                           "  integer(c_intptr_t) :: tables(4)\n"
                           "  integer(c_int), target, save :: facts(%u) = 0\n"
                           "  integer(c_intptr_t), target, save :: masks(%u) = 0\n"
                           "  integer(c_intptr_t), target, save :: callers(%u) = 0, "
                           "callees(%u) = 0\n",
                           part->side, fact_count + 1, script->type_count + 1,
                           script->case_count + 1, script->case_count + 1);
    fortran_store_facts(fortran, has_type);
    for (unsigned i = 0; i < script->case_count; i++)
        if (part->includes[i])
            g_string_append_printf(fortran->out,
                                   "  callers(%u) = loc(" CASE_MARK "%u_caller)\n"
                                   "  callees(%u) = loc(" CASE_MARK "%u_callee)\n",
                                   i + 1, i, i + 1, i);
    g_string_append(fortran->out, "  tables(1) = loc(facts)\n  tables(2) = loc(masks)\n"
                                  "  tables(3) = loc(callers)\n  tables(4) = loc(callees)\n"
                                  "end subroutine\n");
}

void fortran_emit_source(GString *out, const Script *script, const Part *part)
{
    g_autoptr(Arena) arena = arena_new();
    Fortran fortran = {out, arena, script};
    bool *has_type = ARENA_NEW(arena, bool, script->type_count);

    g_string_append_printf(out,
                           "module side%u\n  use, intrinsic :: iso_c_binding\n  implicit none\n"
                           "  private\n%s",
                           part->side, FORTRAN_COPY);
    for (unsigned i = 0; i < script->case_count; i++)
        if (part->includes[i])
            fortran_define_types(&fortran, i, has_type);
    g_string_append(out, "contains\n");
    for (unsigned i = 0; i < script->case_count; i++)
        if (part->includes[i])
            emit_case(&fortran, i);
    emit_tables(&fortran, part, has_type);
    g_string_append(out, "end module\n");
}

/* NULL if every compiler has the feature. */
static const char *probed_type(Arena *arena, Feature feature)
{
    const Type *quad = type_scalar(SCALAR_FLOAT128);

    switch (feature) {
    case FEATURE_STRUCTS:
        return "type(t)";
    case FEATURE_LONG_DOUBLE:
        return fortran_intrinsic_type(arena, type_scalar(SCALAR_LONG_DOUBLE));
    case FEATURE_INT128:
        return fortran_intrinsic_type(arena, type_scalar(SCALAR_INT128));
    case FEATURE_FLOAT128:
        return fortran_intrinsic_type(arena, quad);
    case FEATURE_COMPLEX_FLOAT128:
        return fortran_intrinsic_type(arena, &(Type){.kind = TYPE_COMPLEX, .element = quad});
    default:
        return NULL;
    }
}

void fortran_emit_probe(GString *out, Feature feature, const char *name)
{
    g_autoptr(Arena) arena = arena_new();
    const char *type = probed_type(arena, feature);

    if (type == NULL)
        return;
    mark(out, name);
    APPEND(out, "subroutine ", name, "(a) bind(c)\n  use, intrinsic :: iso_c_binding\n",
           "  type, bind(c) :: t\n    integer(c_int) :: m\n  end type\n  ", type,
           ", value :: a\nend subroutine\n");
}
