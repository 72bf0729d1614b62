#include "gen/call/libffi/types.h"

enum { MAX_ELEMENTS = 4096 };

const char LIBFFI_HEAD[] = "#include <ffi.h>\n#include <float.h>\n#include <limits.h>\n"
                           "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\n";

/* A refusal leaves zeros, which no other side has. */
static const char FACTS[] =
    "enum { SIZE = -1, ALIGNMENT = -2, VALUE_BYTES = -3 }; /* or else an element's offset */\n"
    "\n"
    "static size_t measure(ffi_type *type, int what)\n"
    "{\n"
    "    size_t count = 0;\n"
    "\n"
    "    while (type->type == FFI_TYPE_STRUCT && type->elements[count] != NULL)\n"
    "        count++;\n"
    "    size_t offsets[count + 1];\n"
    "\n"
    "    if (count > 0 && ffi_get_struct_offsets(FFI_DEFAULT_ABI, type, offsets) != FFI_OK)\n"
    "        return 0;\n"
    "    if (what == VALUE_BYTES && LDBL_MANT_DIG == 64)\n"
    "        return 10;\n"
    "    return what >= 0 ? offsets[what] : what == ALIGNMENT ? type->alignment : type->size;\n"
    "}\n"
    "\n"
    "/* The member of an anonymous struct takes several terms. */\n"
    "static const struct { unsigned fact; ffi_type *type; int what; } terms[] = {\n"
    "%s    {0}};\n"
    "enum { FACT_COUNT = %u };\n"
    "\n"
    "static void store_facts(unsigned *facts)\n"
    "{\n"
    "    memset(facts, 0, FACT_COUNT * sizeof *facts);\n"
    "    for (unsigned i = 0; terms[i].type != NULL; i++)\n"
    "        facts[terms[i].fact] += measure(terms[i].type, terms[i].what);\n"
    "}\n";

/* libffi has no arrays: a member is as many elements as it holds values. */
static uint64_t repeats(const Type *type)
{
    return type->kind == TYPE_ARRAY ? type->count * repeats(type->element) : 1;
}

static const Type *repeated(const Type *type)
{
    return type->kind == TYPE_ARRAY ? repeated(type->element) : type;
}

static uint64_t elements_before(const Type *record, unsigned member)
{
    uint64_t count = 0;

    for (unsigned i = 0; i < member; i++)
        count += repeats(record->members[i].type);
    return count;
}

const char *libffi_type_obstacle(const Type *type)
{
    const char *obstacle = NULL;

    if (elements_before(type, type->member_count) > MAX_ELEMENTS)
        return "libffi has no arrays, and this one is too long to spell out";
    for (unsigned i = 0; i < type->member_count && obstacle == NULL; i++)
        obstacle = libffi_type_obstacle(repeated(type->members[i].type));
    return obstacle;
}

static const char *define_struct(Definitions *types, const Type *type)
{
    g_autoptr(GString) elements = g_string_new(NULL);

    for (const Member *member = type->members; member < type->members + type->member_count;
         member++) {
        const char *element = libffi_type(types, repeated(member->type));

        for (uint64_t left = repeats(member->type); left > 0; left--)
            APPEND(elements, element, ", ");
    }
    const char *address = g_hash_table_lookup(types->by_text, elements->str);

    if (address == NULL) {
        address = arena_printf(types->arena, "&struct%u", g_hash_table_size(types->by_text));
        g_hash_table_insert(types->by_text, (void *)arena_strdup(types->arena, elements->str),
                            (void *)address);
        APPEND(types->out, "static ffi_type ", address + 1,
               " = {0, 0, FFI_TYPE_STRUCT, (ffi_type *[]){", elements->str, "NULL}};\n");
    }
    g_hash_table_insert(types->by_type, (void *)type, (void *)address);
    return address;
}

static const char *floating_name(const Type *type)
{
    return type->scalar == SCALAR_FLOAT    ? "float"
           : type->scalar == SCALAR_DOUBLE ? "double"
                                           : "longdouble";
}

const char *libffi_type(Definitions *types, const Type *type)
{
    Arena *arena = types->arena;

    if (type->kind == TYPE_STRUCT) {
        const char *known = g_hash_table_lookup(types->by_type, type);

        return known ? known : define_struct(types, type);
    }
    if (type->kind == TYPE_VOID)
        return "&ffi_type_void";
    if (type->kind == TYPE_COMPLEX)
        return JOIN(arena, "&ffi_type_complex_", floating_name(type->element));
    if (type_is_floating(type))
        return JOIN(arena, "&ffi_type_", floating_name(type));
    if (type_is_pointer(type))
        return "&ffi_type_pointer";
    if (type_is_scalar(type, SCALAR_CHAR))
        return "CHAR_MIN < 0 ? &ffi_type_schar : &ffi_type_uchar";
    return JOIN(arena, type_is_unsigned(type) ? "&ffi_type_uint" : "&ffi_type_sint",
                arena_number(arena, 8 * layout_size(types->layouts, type)));
}

static void add_term(GString *terms, Definitions *types, unsigned fact, const Type *type,
                     const char *what)
{
    APPEND(terms, "    {", arena_number(types->arena, fact), ", ", libffi_type(types, type), ", ",
           what, "},\n");
}

static void add_terms(GString *terms, Definitions *types, unsigned fact, const ScriptType *type)
{
    add_term(terms, types, fact++, type->type, "SIZE");
    add_term(terms, types, fact++, type->type, "ALIGNMENT");
    if (type->kind == PLAN_LONG_DOUBLE)
        add_term(terms, types, fact++, type->type, "VALUE_BYTES");
    for (unsigned i = 0; i < type->fields.count; i++)
        for (const Field *field = &type->fields.items[i]; field != NULL; field = field->via)
            add_term(terms, types, fact + i, field->owner,
                     arena_number(types->arena, elements_before(field->owner, field->index)));
}

void libffi_append_facts(Definitions *types, const Script *script, const bool *wanted)
{
    g_autoptr(GString) terms = g_string_new(NULL);
    unsigned total = 0;

    for (unsigned i = 0; i < script->type_count; i++) {
        if (script->types[i].kind != PLAN_ARRAY && (wanted == NULL || wanted[i]))
            add_terms(terms, types, total, &script->types[i]);
        total += script_fact_count(&script->types[i]);
    }
    g_string_append_printf(g_string_append_c(types->out, '\n'), FACTS, terms->str, total);
}
