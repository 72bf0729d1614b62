#include "gen/call/rust/types.h"

#include <inttypes.h>

const char RUST_HEAD[] = "#![no_std]\n"
                         "#![crate_type = \"lib\"]\n"
                         "#![allow(warnings)]\n"
                         "use core::{ffi::*, mem::*};\n\n";

/* clang-format off */
static const char *const SCALARS[SCALAR_COUNT] = {
    [SCALAR_CHAR] = "c_char",          [SCALAR_BOOL] = "bool",
    [SCALAR_SIGNED_CHAR] = "c_schar",  [SCALAR_UNSIGNED_CHAR] = "c_uchar",
    [SCALAR_SHORT] = "c_short",        [SCALAR_UNSIGNED_SHORT] = "c_ushort",
    [SCALAR_INT] = "c_int",            [SCALAR_UNSIGNED_INT] = "c_uint",
    [SCALAR_LONG] = "c_long",          [SCALAR_UNSIGNED_LONG] = "c_ulong",
    [SCALAR_LONG_LONG] = "c_longlong", [SCALAR_UNSIGNED_LONG_LONG] = "c_ulonglong",
    [SCALAR_INT128] = "i128",          [SCALAR_UNSIGNED_INT128] = "u128",
    [SCALAR_FLOAT] = "f32",            [SCALAR_DOUBLE] = "f64",
    [SCALAR_POINTER] = "*mut c_void",  [SCALAR_FUNCTION_POINTER] = "Option<extern \"C\" fn()>",
};
/* clang-format on */

static unsigned packing_bytes(const Type *record)
{
    return record->is_packed ? 1 : record->pack_bytes;
}

const char *rust_type_obstacle(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return rust_type_obstacle(type->element);
    if (type->kind == TYPE_UNION && type->member_count == 0)
        return "Rust has no empty union";
    if (type_is_record(type) && packing_bytes(type) > 0 && type->features & HAS(ALIGNED))
        return "Rust has no packed type that is aligned, or holds one that is";
    for (unsigned i = 0; i < type->member_count; i++) {
        const Member *member = &type->members[i];
        const char *obstacle = rust_type_obstacle(member->type);

        if (member->align_bytes > 0 || (member->is_packed && !type->is_packed))
            return "Rust cannot align or pack a single member";
        if (obstacle != NULL)
            return obstacle;
    }
    return NULL;
}

static const char *define(Definitions *types, const char *repr, const char *keyword,
                          const char *body)
{
    const char *text = JOIN(types->arena, repr, keyword, body);
    const char *name = g_hash_table_lookup(types->by_text, text);

    if (name != NULL)
        return name;
    name = JOIN(types->arena, "T", arena_number(types->arena, g_hash_table_size(types->by_text)));
    g_hash_table_insert(types->by_text, (void *)text, (void *)name);
    APPEND(types->out, "#[repr(", repr, ")]\n#[derive(Clone, Copy)]\npub ", keyword, " ", name,
           " {", body, " }\n\n");
    return name;
}

const char *rust_enum_bits(Definitions *types, const Type *type)
{
    /* These have no `repr`, and stand as their underlying types. */
    if (type->kind != TYPE_ENUM || type_is_boolean(type) || type->features & HAS(INT128))
        return NULL;
    return JOIN(types->arena, type_is_unsigned(type) ? "u" : "i",
                arena_number(types->arena, 8 * layout_size(types->layouts, type)));
}

/* C's enums take any bits, and Rust's only their variants. MaybeUninit keeps the ABI. */
static const char *define_enum(Definitions *types, const Type *type)
{
    Arena *arena = types->arena;
    const char *bits = rust_enum_bits(types, type);

    if (bits == NULL)
        return rust_type(types, type->element);
    const char *body = arena_printf(arena, " Highest = %" PRIu64, type->highest);

    if (type->lowest < 0)
        body = arena_printf(arena, " Lowest = %" PRId64 ",%s", type->lowest, body);
    /* With one variant, an enum need have no tag. */
    else
        body = JOIN(arena, " Lowest = 0,", type->highest > 0 ? body : " Highest = 1");
    return JOIN(arena, "MaybeUninit<",
                define(types, type->features == HAS(ENUMS) ? "C" : bits, "enum", body), ">");
}

static const char *member_name(Definitions *types, const Type *record, unsigned index)
{
    return print_field_name(types->arena, NAMES_OURS, &record->members[index], index);
}

static const char *define_record(Definitions *types, const Type *type)
{
    g_autoptr(GString) body = g_string_new(NULL);
    const char *repr = "C";

    for (unsigned i = 0; i < type->member_count; i++) {
        const char *member = rust_type(types, type->members[i].type);

        APPEND(body, i > 0 ? ", " : " ", member_name(types, type, i), ": ", member);
    }
    if (packing_bytes(type) > 0)
        repr = arena_printf(types->arena, "C, packed(%u)", packing_bytes(type));
    else if (type->align_bytes > 0)
        repr = arena_printf(types->arena, "C, align(%u)", type->align_bytes);
    return define(types, repr, type->kind == TYPE_UNION ? "union" : "struct", body->str);
}

const char *rust_type(Definitions *types, const Type *type)
{
    const char *name = type->kind == TYPE_SCALAR ? SCALARS[type->scalar]
                                                 : g_hash_table_lookup(types->by_type, type);

    if (name != NULL)
        return name;
    if (type->kind == TYPE_ARRAY)
        name = arena_printf(types->arena, "[%s; %u]", rust_type(types, type->element), type->count);
    else
        name = type->kind == TYPE_ENUM ? define_enum(types, type) : define_record(types, type);
    g_hash_table_insert(types->by_type, (void *)type, (void *)name);
    return name;
}

static void append_type_facts(GString *list, Definitions *types, const ScriptType *type)
{
    const char *name = rust_type(types, type->type);

    APPEND(list, " size_of::<", name, ">() as u32, align_of::<", name, ">() as u32,");
    for (unsigned i = 0; i < type->fields.count; i++) {
        for (const Field *field = &type->fields.items[i]; field != NULL; field = field->via) {
            const char *owner = rust_type(types, field->owner);

            APPEND(list, " offset_of!(", owner, ", ",
                   member_name(types, field->owner, field->index), ") as u32",
                   field->via ? " +" : ",");
        }
    }
}

void rust_append_facts(Definitions *types, const Script *script, const bool *wanted)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned total = 0;

    for (unsigned i = 0; i < script->type_count; i++) {
        unsigned count = script_fact_count(&script->types[i]);

        if (count == 0)
            continue;
        g_string_append(list, "   ");
        if (wanted == NULL || wanted[i])
            append_type_facts(list, types, &script->types[i]);
        else
            for (unsigned n = 0; n < count; n++)
                g_string_append(list, " 0,");
        g_string_append_c(list, '\n');
        total += count;
    }
    g_string_append_printf(types->out,
                           "const FACT_COUNT: usize = %u;\n"
                           "static FACTS: [u32; FACT_COUNT] = [\n%s];\n",
                           total, list->str);
}
