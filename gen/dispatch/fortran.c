/* Hierarchies in Fortran. The callee hands its object to a procedure of the caller's, since to
 * allocate one or to point at one would need the runtime library. */
#include <inttypes.h>

#include "gen/dispatch/dispatch.h"
#include "gen/dispatch/trace.h"

typedef struct {
    GString *out;
    Arena *arena;
    const Hierarchy *hierarchy;
    const char *mark; /* ends the names that all sides share */
    const char *own;  /* ends those of this side alone */
} Writer;

static const char *const TYPES[SORT_COUNT] = {
    [SORT_INT] = "integer(4)",    [SORT_LONG] = "integer(8)",     [SORT_DOUBLE] = "real(8)",
    [SORT_FLOAT] = "real(4)",     [SORT_PAIR] = "type(pair)",     [SORT_BIG] = "type(big)",
    [SORT_OWNER] = "type(owner)", [SORT_OBJECT] = "type(object)",
};

/* Compilers look for a module file in the current folder first, so no user's may have this name. */
#define BATCH_MODULE "crosscall_batch"

/* What a module needs in order to call the callee. */
#define LINK_TO_CALLEE                                                                             \
    "  use, intrinsic :: iso_c_binding, only: c_funptr, c_funloc, c_f_procpointer, c_intptr_t\n"   \
    "  integer(8), bind(c, name=\"crosscall_in\") :: wanted\n"                                     \
    "  type(c_funptr), bind(c, name=\"crosscall_callee\") :: callee\n"

/* flang sets up all of a module's variables and constants in each of its procedures, and a
 * descriptor for an array that does not start at 1. So there is only this, and cell 0 is at 1. */
static void begin_module(GString *out, const char *name)
{
    g_string_append_printf(out,
                           "module %s\n  implicit none\n"
                           "  integer(8), bind(c, name=\"crosscall_out\") :: trace(%d)\n"
                           "  type pair\n    integer(8) :: a\n    real(8) :: b\n  end type\n"
                           "  type big\n    integer(8) :: a, b, c\n  end type\n"
                           "  type owner\n    integer(8) :: a\n  end type\n"
                           "  type object\n    integer(4) :: a\n  end type\n",
                           name, MAX_CELLS);
}

static const char *literal(Arena *arena, Sort sort, unsigned cell)
{
    static const char *const KINDS[SORT_COUNT] = {
        [SORT_LONG] = "_8", [SORT_DOUBLE] = "._8", [SORT_FLOAT] = "._4"};

    return arena_printf(arena, "%" PRId64 "%s", sent_value(sort, cell),
                        KINDS[sort] ? KINDS[sort] : "");
}

static const char *leaf(Arena *arena, const char *name, Sort sort, unsigned index)
{
    return is_record(sort) ? arena_printf(arena, "%s%%%c", name, 'a' + index) : name;
}

static void record_value(const Writer *writer, const char *name, Sort sort, unsigned cell)
{
    for (unsigned i = 0; i < SORTS[sort].leaf_count; i++)
        g_string_append_printf(writer->out, "  trace(%u) = %s\n", cell + i + 1,
                               leaf(writer->arena, name, sort, i));
}

static void begin_procedures(GString *out, Arena *arena)
{
    g_string_append(out, "contains\n");
    for (Sort sort = 0; sort < SORT_COUNT; sort++) {
        if (!is_record(sort))
            continue;
        APPEND(out, "subroutine note_", SORTS[sort].name,
               "(cell, r)\n  integer(4), value :: cell\n  ", TYPES[sort], ", intent(in) :: r\n");
        for (unsigned i = 0; i < SORTS[sort].leaf_count; i++)
            g_string_append_printf(out, "  trace(cell + %u) = %s\n", i + 1,
                                   leaf(arena, "r", sort, i));
        g_string_append(out, "end\n");
    }
}

/* Only the root has a component, since each adds much to flang's time. */
static void write_types(const Writer *writer)
{
    const Hierarchy *hierarchy = writer->hierarchy;
    GString *out = writer->out;

    for (unsigned type = 0; type < hierarchy->class_count; type++) {
        const char *heading = "  contains\n";

        g_string_append(out, "  type");
        if (type > 0)
            g_string_append_printf(out, ", extends(t%u%s)", hierarchy->classes[type].parent,
                                   writer->mark);
        g_string_append_printf(out, " :: t%u%s\n%s", type, writer->mark,
                               type == 0 ? "    integer(4) :: f\n" : "");
        for (unsigned i = 0; i < hierarchy->method_count; i++) {
            const Method *method = &hierarchy->methods[i];

            if (!defines(method, type))
                continue;
            g_string_append_printf(out, "%s    procedure, %s :: m%u => m%u_t%u%s\n", heading,
                                   method->is_nopass     ? "nopass"
                                   : method->pass_at > 0 ? "pass(self)"
                                                         : "pass",
                                   i, i, type, writer->mark);
            heading = "";
        }
        g_string_append(out, "  end type\n");
    }
    g_string_append_printf(out,
                           "  abstract interface\n    subroutine visitor%1$s(x)\n"
                           "      import :: t%2$u%1$s\n      class(t%2$u%1$s) :: x\n"
                           "    end subroutine\n  end interface\n",
                           writer->mark, hierarchy->view);
}

static void write_dummies(GString *out, const Method *method)
{
    const char *comma = "";

    for (unsigned i = 0; i <= method->parameter_count; i++) {
        if (!method->is_nopass && i == method->pass_at) {
            APPEND(out, comma, "self");
            comma = ", ";
        }
        if (i < method->parameter_count)
            g_string_append_printf(out, "%sa%u", comma, i);
        comma = ", ";
    }
}

static void write_method(const Writer *writer, unsigned index, unsigned type)
{
    const Method *method = &writer->hierarchy->methods[index];
    MethodCells cells = method_cells(writer->hierarchy, index);
    const char *result = TYPES[method->result];
    GString *out = writer->out;

    g_string_append_printf(out, "%s m%u_t%u%s(", result ? "function" : "subroutine", index, type,
                           writer->mark);
    write_dummies(out, method);
    g_string_append(out,
                    result ? JOIN(writer->arena, ") result(r)\n  ", result, " :: r\n") : ")\n");
    if (!method->is_nopass)
        g_string_append_printf(out, "  class(t%u%s) :: self\n", type, writer->mark);
    for (unsigned i = 0; i < method->parameter_count; i++)
        g_string_append_printf(out, "  %s, %s :: a%u\n", TYPES[method->parameters[i]],
                               is_record(method->parameters[i]) ? "intent(in)" : "value", i);
    g_string_append_printf(out, "  trace(%u) = %u\n", cells.binding + 1, type);
    if (!method->is_nopass)
        g_string_append_printf(out, "  trace(%u) = self%%f\n", cells.self + 1);
    for (unsigned i = 0; i < method->parameter_count; i++)
        record_value(writer, arena_printf(writer->arena, "a%u", i), method->parameters[i],
                     cells.parameters[i]);
    for (unsigned i = 0; result != NULL && i < SORTS[method->result].leaf_count; i++)
        APPEND(out, "  ", leaf(writer->arena, "r", method->result, i), " = ",
               literal(writer->arena, method->result, cells.result + i), "\n");
    g_string_append(out, "end\n");
}

static void write_callee(const Writer *writer)
{
    const Hierarchy *hierarchy = writer->hierarchy;
    GString *out = writer->out;

    for (unsigned i = 0; i < hierarchy->method_count; i++)
        for (unsigned type = 0; type < hierarchy->class_count; type++)
            if (defines(&hierarchy->methods[i], type))
                write_method(writer, i, type);
    APPEND(out, "subroutine make", writer->own,
           "(wanted, visit)\n  integer(8), value :: wanted\n  procedure(visitor", writer->mark,
           ") :: visit\n");
    for (unsigned type = 0; type < hierarchy->class_count; type++)
        if (extends(hierarchy, type, hierarchy->view))
            g_string_append_printf(out, "  type(t%1$u%2$s), save :: o%1$u = t%1$u%2$s(f=%3$d)\n",
                                   type, writer->mark, member_value(type));
    for (unsigned type = 0; type < hierarchy->class_count; type++)
        if (extends(hierarchy, type, hierarchy->view))
            g_string_append_printf(out, "  if (wanted == %u) call visit(o%u)\n", type, type);
    g_string_append(out, "end\n");
}

static void write_call(const Writer *writer, unsigned index)
{
    const Method *method = &writer->hierarchy->methods[index];
    MethodCells cells = method_cells(writer->hierarchy, index);
    GString *out = writer->out;

    /* To assign a record could call the runtime library. */
    if (is_record(method->result))
        g_string_append_printf(out, "  call note_%s(%u, ", SORTS[method->result].name,
                               cells.result);
    else if (TYPES[method->result] != NULL)
        g_string_append_printf(out, "  trace(%u) = ", cells.result + 1);
    else
        g_string_append(out, "  call ");
    g_string_append_printf(out, "x%%m%u(", index);
    for (unsigned i = 0; i < method->parameter_count; i++) {
        Sort sort = method->parameters[i];

        APPEND(out,
               i == 0  ? ""
               : i % 2 ? ", "
                       : ", &\n    ",
               is_record(sort) ? JOIN(writer->arena, SORTS[sort].name, "(") : "");
        for (unsigned n = 0; n < SORTS[sort].leaf_count; n++)
            APPEND(out, n > 0 ? ", " : "", literal(writer->arena, sort, cells.parameters[i] + n));
        g_string_append(out, is_record(sort) ? ")" : "");
    }
    g_string_append(out, is_record(method->result) ? "))\n" : ")\n");
}

static void write_select(const Writer *writer)
{
    g_string_append_printf(writer->out, "  trace(%d) = 0\n  select type (x)\n", CELL_GUARD + 1);
    for (unsigned i = 0; i < writer->hierarchy->guard_count; i++) {
        const Guard *guard = &writer->hierarchy->guards[i];

        if (guard->kind == GUARD_DEFAULT)
            g_string_append(writer->out, "  class default\n");
        else
            g_string_append_printf(writer->out, "  %s is (t%u%s)\n",
                                   guard->kind == GUARD_TYPE_IS ? "type" : "class", guard->type,
                                   writer->mark);
        g_string_append_printf(writer->out, "    trace(%d) = %u\n", CELL_GUARD + 1, i + 1);
    }
    g_string_append(writer->out, "  end select\n");
}

static void write_visitor(const Writer *writer)
{
    g_string_append_printf(writer->out, "subroutine visit%s(x)\n  class(t%u%s) :: x\n", writer->own,
                           writer->hierarchy->view, writer->mark);
    for (unsigned i = 0; i < writer->hierarchy->method_count; i++)
        write_call(writer, i);
    if (writer->hierarchy->guard_count > 0)
        write_select(writer);
    g_string_append(writer->out, "end\n");
}

/* One caller serves all cases: it passes the case's visitor to the callee. */
static void write_caller(GString *out, unsigned side, unsigned count)
{
    g_string_append_printf(
        out,
        "module tables\n  use " BATCH_MODULE "\n" LINK_TO_CALLEE
        "  integer(4), bind(c, name=\"crosscall_case\") :: current\n"
        "  integer(c_intptr_t) :: visitors(0:%2$u) = 0\n"
        "contains\nsubroutine caller()\n"
        "  interface\n    subroutine maker(wanted, visit)\n      import :: c_intptr_t\n"
        "      integer(8), value :: wanted\n"
        "      integer(c_intptr_t), value :: visit\n"
        "    end subroutine\n  end interface\n"
        "  procedure(maker), pointer :: make\n"
        "  call c_f_procpointer(callee, make)\n"
        "  call make(wanted, visitors(current))\nend\n"
        "subroutine fill(side) bind(c, name=\"" SIDE_SYMBOL "%1$u\")\n"
        "  integer(c_intptr_t) :: side(4)\n"
        "  integer(c_intptr_t), target, save :: callers(0:%2$u) = 0, "
        "callees(0:%2$u) = 0\n"
        "  side(3) = loc(callers)\n  side(4) = loc(callees)\n",
        side, count);
}

void dispatch_emit_fortran(GString *out, const Script *opaque, const Part *part)
{
    const DispatchScript *script = (const DispatchScript *)opaque;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) procedures = g_string_new(NULL), tables = g_string_new(NULL);

    begin_module(out, BATCH_MODULE);
    for (unsigned i = 0; i < script->count; i++) {
        const char *mark = arena_printf(arena, "_" CASE_MARK "%u", i);
        Writer writer = {out, arena, hierarchy_of(script->cases[i]), mark,
                         JOIN(arena, arena_number(arena, part->side), mark)};

        if (!part->includes[i])
            continue;
        APPEND(out, "# 1 \"", mark, "\"\n");
        write_types(&writer);
        writer.out = procedures;
        APPEND(procedures, "# 1 \"", mark, "\"\n");
        write_callee(&writer);
        write_visitor(&writer);
        g_string_append_printf(tables,
                               "  callers(%1$u) = loc(caller)\n  callees(%1$u) = loc(make%2$s)\n"
                               "  visitors(%1$u) = loc(visit%2$s)\n",
                               i, writer.own);
    }
    begin_procedures(out, arena);
    APPEND(out, procedures->str, "end module\n# 1 \"tables\"\n");
    write_caller(out, part->side, script->count);
    APPEND(out, tables->str, "end\nend module\n");
}

/* A module file is of no use to another version, so each side compiles the module. */
void dispatch_fortran_file(GString *out, const Hierarchy *hierarchy, bool is_caller)
{
    g_autoptr(Arena) arena = arena_new();
    Writer writer = {out, arena, hierarchy, "", ""};

    if (is_caller)
        g_string_append(out, "! The module is here for its module file: callee.o is linked first, "
                             "and supplies its symbols.\n");
    begin_module(out, "hierarchy");
    write_types(&writer);
    begin_procedures(out, arena);
    write_callee(&writer);
    APPEND(out, "end module\n\nmodule ", is_caller ? "user" : "maker",
           "\n  use hierarchy\n" LINK_TO_CALLEE "contains\n");
    if (is_caller) {
        write_visitor(&writer);
        g_string_append(out,
                        "subroutine call_it() bind(c)\n  procedure(make), pointer :: theirs\n"
                        "  call c_f_procpointer(callee, theirs)\n  call theirs(wanted, visit)\n");
    } else {
        g_string_append(out, "subroutine make_it() bind(c)\n  callee = c_funloc(make)\n");
    }
    g_string_append(out, "end\nend module\n");
}
