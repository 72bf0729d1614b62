/* The interoperable form of each C type (Fortran 2018, 18.3), and its layout. */
#include <inttypes.h>

#include "gen/call/fortran/fortran.h"

/* Fortran has no unsigned kinds: 18.3.1 pairs such a type with the signed kind of its size. */
static const struct {
    const char *type, *kind;
} SCALARS[SCALAR_COUNT] = {
    [SCALAR_LONG] = {"integer", "c_long"},
    [SCALAR_DOUBLE] = {"real", "c_double"},
    [SCALAR_INT] = {"integer", "c_int"},
    [SCALAR_FLOAT] = {"real", "c_float"},
    [SCALAR_CHAR] = {"character", "kind=c_char"},
    [SCALAR_SHORT] = {"integer", "c_short"},
    [SCALAR_SIGNED_CHAR] = {"integer", "c_signed_char"},
    [SCALAR_UNSIGNED_CHAR] = {"integer", "c_signed_char"},
    [SCALAR_UNSIGNED_SHORT] = {"integer", "c_short"},
    [SCALAR_UNSIGNED_INT] = {"integer", "c_int"},
    [SCALAR_UNSIGNED_LONG] = {"integer", "c_long"},
    [SCALAR_LONG_LONG] = {"integer", "c_long_long"},
    [SCALAR_UNSIGNED_LONG_LONG] = {"integer", "c_long_long"},
    [SCALAR_POINTER] = {"type", "c_ptr"},
    [SCALAR_FUNCTION_POINTER] = {"type", "c_funptr"},
    [SCALAR_BOOL] = {"logical", "c_bool"},
    [SCALAR_LONG_DOUBLE] = {"real", "c_long_double"},
    [SCALAR_INT128] = {"integer", "c_int128_t"},
    [SCALAR_UNSIGNED_INT128] = {"integer", "c_int128_t"},
    [SCALAR_FLOAT128] = {"real", "c_float128"},
};

const char *fortran_intrinsic_type(Arena *arena, const Type *type)
{
    if (type->kind == TYPE_COMPLEX)
        return JOIN(arena, "complex(", SCALARS[type->element->scalar].kind, ")");
    return JOIN(arena, SCALARS[type->scalar].type, "(", SCALARS[type->scalar].kind, ")");
}

const char *fortran_type(const Fortran *fortran, TypeId id)
{
    const ScriptType *type = &fortran->script->types[id - 1];

    switch (type->type->kind) {
    case TYPE_ARRAY:
        return fortran_type(fortran, type->element);
    case TYPE_STRUCT:
        return arena_printf(fortran->arena, "type(t%u)", id);
    case TYPE_ENUM:
        return arena_printf(fortran->arena, "integer(kind(highest%u))", id);
    default:
        return fortran_intrinsic_type(fortran->arena, type->type);
    }
}

/* Fortran lists an array's dimensions in the reverse of C's order. */
static const char *dimensions(Arena *arena, const Type *array)
{
    const char *count = arena_number(arena, array->count);

    return array->element->kind == TYPE_ARRAY
               ? JOIN(arena, dimensions(arena, array->element), ", ", count)
               : count;
}

static void define_record(const Fortran *fortran, TypeId id)
{
    const ScriptType *record = &fortran->script->types[id - 1];

    g_string_append_printf(fortran->out, "  type, bind(c) :: t%u\n", id);
    for (unsigned i = 0; i < record->fields.count; i++) {
        const Type *type = record->fields.items[i].member->type;

        g_string_append_printf(fortran->out, "    %s :: m%u",
                               fortran_type(fortran, record->field_types[i]), i);
        if (type->kind == TYPE_ARRAY)
            APPEND(fortran->out, "(", dimensions(fortran->arena, type), ")");
        g_string_append_c(fortran->out, '\n');
    }
    g_string_append(fortran->out, "  end type\n");
}

/* The range leaves the compiler its choice of kind. No literal is beyond 32 signed bits. */
static void define_enum(const Fortran *fortran, TypeId id)
{
    const Type *type = fortran->script->types[id - 1].type;

    g_string_append_printf(fortran->out,
                           "  enum, bind(c)\n    enumerator :: lowest%u = %" PRId64
                           ", highest%u = %" PRIu64 "\n  end enum\n",
                           id, MAX(type->lowest, -INT32_MAX), id, MIN(type->highest, INT32_MAX));
}

void fortran_define_types(const Fortran *fortran, unsigned index, bool *marked)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(TypeId));

    script_mark_types(fortran->script, index, marked, found);
    for (unsigned i = 0; i < found->len; i++) {
        TypeId id = g_array_index(found, TypeId, i);
        TypeKind kind = fortran->script->types[id - 1].type->kind;

        if (kind == TYPE_STRUCT)
            define_record(fortran, id);
        else if (kind == TYPE_ENUM)
            define_enum(fortran, id);
    }
}

static void store_type_facts(const Fortran *fortran, TypeId id, unsigned first)
{
    const ScriptType *type = &fortran->script->types[id - 1];
    const char *object = arena_printf(fortran->arena, "x%u", id);
    GString *out = fortran->out;

    g_string_append_printf(out, "  facts(%u) = c_sizeof(%s)\n  facts(%u) = loc(%s) - loc(byte%u)\n",
                           first, object, first + 1, object, id);
    if (type->kind == PLAN_LONG_DOUBLE)
        g_string_append_printf(out, "  facts(%u) = merge(10_c_int, facts(%u), digits(%s) == 64)\n",
                               first + 2, first, object);
    for (unsigned i = 0; i < type->fields.count; i++)
        if (i == 0)
            g_string_append_printf(out, "  facts(%u) = 0\n", first + 2);
        else
            g_string_append_printf(out, "  facts(%u) = loc(%s%%m%u) - loc(%s)\n", first + 2 + i,
                                   object, i, object);
}

/* A type's alignment is its offset after one byte. A BIND(C) common block is laid out as a struct,
 * and compiles much faster than one more derived type. */
void fortran_store_facts(const Fortran *fortran, const bool *marked)
{
    const Script *script = fortran->script;

    for (TypeId id = 1; id <= script->type_count; id++)
        if (marked[id - 1] && script->types[id - 1].kind != PLAN_ARRAY)
            g_string_append_printf(fortran->out,
                                   "  integer(c_signed_char) :: byte%2$u; %1$s :: x%2$u\n"
                                   "  common /pair%2$u/ byte%2$u, x%2$u; bind(c) /pair%2$u/\n",
                                   fortran_type(fortran, id), id);
    for (unsigned i = 0, first = 1; i < script->type_count; i++) {
        if (marked[i] && script->types[i].kind != PLAN_ARRAY)
            store_type_facts(fortran, i + 1, first);
        first += script_fact_count(&script->types[i]);
    }
}
