#include "signature/print.h"

#include <inttypes.h>

/* Stands for a type's own name until it is known whether the definition is new. */
#define OWN_NAME "@"

enum { LINE_BYTES = 500 };

struct Printer {
    GString *out;
    Naming naming;
    Arena *names;   /* lives as long as the printer */
    Arena *scratch; /* lives until printer_forget_types */
    GHashTable *by_type;
    GHashTable *by_definition;
    GHashTable *taken_names;     /* at file scope */
    GHashTable *parameter_names; /* which would hide a typedef */
    unsigned invented_names;
};

Printer *printer_new(GString *out, Naming naming)
{
    Printer *printer = g_new(Printer, 1);

    *printer = (Printer){
        .out = out,
        .naming = naming,
        .names = arena_new(),
        .scratch = arena_new(),
        .by_type = g_hash_table_new(NULL, NULL),
        .by_definition = g_hash_table_new(g_str_hash, g_str_equal),
        .taken_names = g_hash_table_new(g_str_hash, g_str_equal),
        .parameter_names = g_hash_table_new(g_str_hash, g_str_equal),
    };
    return printer;
}

void printer_free(Printer *printer)
{
    g_hash_table_unref(printer->by_type);
    g_hash_table_unref(printer->by_definition);
    g_hash_table_unref(printer->taken_names);
    g_hash_table_unref(printer->parameter_names);
    arena_free(printer->names);
    arena_free(printer->scratch);
    g_free(printer);
}

void printer_forget_types(Printer *printer)
{
    g_hash_table_remove_all(printer->by_type);
    arena_free(printer->scratch);
    printer->scratch = arena_new();
}

void printer_forget_definitions(Printer *printer)
{
    printer_forget_types(printer);
    g_hash_table_remove_all(printer->by_definition);
}

const char *print_field_name(Arena *arena, Naming naming, const Member *member, unsigned index)
{
    if (naming == NAMES_USERS && member->name != NULL)
        return member->name;
    return index < 26 ? arena_strdup(arena, (char[]){(char)('a' + index), '\0'})
                      : JOIN(arena, "m", arena_number(arena, index));
}

static bool has_value_named(const Signature *signature, const char *name)
{
    for (unsigned i = 0; i < signature->value_count; i++)
        if (g_strcmp0(signature->values[i].name, name) == 0)
            return true;
    return false;
}

const char *print_value_name(Arena *arena, Naming naming, const Signature *signature,
                             unsigned value)
{
    if (naming == NAMES_USERS && signature->values[value].name != NULL)
        return signature->values[value].name;
    const char *name =
        value == RESULT ? "result" : JOIN(arena, "a", arena_number(arena, value - FIRST_ARGUMENT));

    while (naming == NAMES_USERS && has_value_named(signature, name))
        name = arena_printf(arena, "%s_", name);
    return name;
}

static const char *aligned_attribute(Printer *printer, unsigned align_bytes)
{
    return align_bytes ? JOIN(printer->scratch, " __attribute__((aligned(",
                              arena_number(printer->scratch, align_bytes), ")))")
                       : "";
}

static void append_tag(Printer *printer, GString *text, const char *keyword, const Type *type)
{
    g_string_append(text, keyword);
    if (type->is_packed)
        g_string_append(text, " __attribute__((packed))");
    if (type->is_ms_struct)
        g_string_append(text, " __attribute__((ms_struct))");
    if (type->is_transparent)
        g_string_append(text, " __attribute__((transparent_union))");
    g_string_append(text, aligned_attribute(printer, type->align_bytes));
}

static void append_record(Printer *printer, GString *text, const Type *record,
                          unsigned *next_field);

static void append_member(Printer *printer, GString *text, const Type *record, const Member *member,
                          unsigned *next_field)
{
    const char *aligned = aligned_attribute(printer, member->align_bytes);
    const char *name = "";

    if (member->align_bytes > 0 && member->align_spelling == ALIGN_ALIGNAS)
        g_string_append_printf(text, "_Alignas(%u) ", member->align_bytes);
    if (member_is_anonymous(record, member)) {
        append_record(printer, text, member->type, next_field);
        return;
    }
    if (!(member->is_bit_field && member->is_unnamed))
        name = print_field_name(printer->scratch, printer->naming, member, (*next_field)++);
    if (member->align_spelling == ALIGN_AFTER_STAR)
        name = arena_printf(printer->scratch, "%s %s", aligned, name);
    g_string_append(text, printer_declaration(printer, member->type, name));
    if (member->is_bit_field)
        APPEND(text, " : ", arena_number(printer->scratch, member->width_bits));
    if (member->is_packed)
        g_string_append(text, " __attribute__((packed))");
    if (member->align_spelling == ALIGN_ATTRIBUTE)
        g_string_append(text, aligned);
}

static void append_record(Printer *printer, GString *text, const Type *record, unsigned *next_field)
{
    append_tag(printer, text, record->kind == TYPE_UNION ? "union" : "struct", record);
    g_string_append(text, " { ");
    for (unsigned i = 0; i < record->member_count; i++) {
        append_member(printer, text, record, &record->members[i], next_field);
        g_string_append(text, "; ");
    }
    g_string_append_c(text, '}');
}

static void append_enum(Printer *printer, GString *text, const Type *type)
{
    append_tag(printer, text, "enum", type);
    if (type->element != NULL)
        g_string_append_printf(text, " : %s", printer_type(printer, type->element));
    g_string_append(text, " { ");
    if (type->lowest == INT64_MIN) /* has no literal */
        g_string_append_printf(text, OWN_NAME "_min = %" PRId64 " - 1, ", type->lowest + 1);
    else if (type->lowest < 0)
        g_string_append_printf(text, OWN_NAME "_min = %" PRId64 ", ", type->lowest);
    g_string_append_printf(text, OWN_NAME "_max = %" PRIu64 "%s }", type->highest,
                           type->highest > INT64_MAX ? "u" : "");
}

/* What follows the keyword `typedef`. */
static void append_definition(Printer *printer, GString *text, const Type *type)
{
    unsigned next_field = 0;

    switch (type->kind) {
    case TYPE_STRUCT:
    case TYPE_UNION:
        append_record(printer, text, type, &next_field);
        g_string_append(text, " " OWN_NAME);
        break;
    case TYPE_ENUM:
        append_enum(printer, text, type);
        g_string_append(text, " " OWN_NAME);
        break;
    case TYPE_VECTOR:
    case TYPE_EXT_VECTOR:
        g_string_append_printf(text, "%s __attribute__((%s(%u)))",
                               printer_declaration(printer, type->element, OWN_NAME),
                               type->kind == TYPE_VECTOR ? "vector_size" : "ext_vector_type",
                               type->count);
        break;
    case TYPE_ALIGNED:
        g_string_append(text, printer_declaration(printer, type->element, OWN_NAME));
        g_string_append(text, aligned_attribute(printer, type->align_bytes));
        break;
    case TYPE_COMPLEX: /* the only spelling of complex __float128 that gcc and clang share */
        g_string_append(text, "_Complex float " OWN_NAME " __attribute__((mode(TC)))");
        break;
    case TYPE_ARRAY:
        g_string_append(text, printer_declaration(printer, type, OWN_NAME));
        break;
    default:
        g_assert(type_is_scalar(type, SCALAR_FUNCTION_POINTER));
        g_string_append(text, "void (*" OWN_NAME ")(void)");
    }
}

/* Takes the name and those of an enum's constants, or else none of them. */
static bool take_name(Printer *printer, const Type *type, const char *name)
{
    if (printer->naming == NAMES_OURS)
        return true;
    const char *names[] = {name, JOIN(printer->names, name, "_max"),
                           JOIN(printer->names, name, "_min")};
    unsigned count = type->kind != TYPE_ENUM ? 1 : type->lowest < 0 ? 3 : 2;
    bool is_free = !g_hash_table_contains(printer->parameter_names, name);

    for (unsigned i = 0; i < count; i++)
        is_free &= !g_hash_table_contains(printer->taken_names, names[i]);
    for (unsigned i = 0; is_free && i < count; i++)
        g_hash_table_add(printer->taken_names, (void *)names[i]);
    return is_free;
}

static const char *choose_name(Printer *printer, const Type *type, const char *wanted)
{
    const char *name = arena_strdup(printer->names, wanted);

    while (name == NULL || !take_name(printer, type, name))
        name = JOIN(printer->names, "T", arena_number(printer->scratch, ++printer->invented_names));
    return name;
}

static const char *define(Printer *printer, const Type *type)
{
    const char *wanted = printer->naming == NAMES_USERS ? type->name : NULL;
    g_autoptr(GString) text = g_string_sized_new(LINE_BYTES);

    if (type->pack_bytes > 0)
        g_string_append_printf(text, "#pragma pack(push, %u)\n", type->pack_bytes);
    g_string_append(text, "typedef ");
    append_definition(printer, text, type);
    g_string_append(text, type->pack_bytes > 0 ? ";\n#pragma pack(pop)\n" : ";\n");

    const char *key = wanted ? JOIN(printer->scratch, text->str, wanted) : text->str;
    const char *name = g_hash_table_lookup(printer->by_definition, key);

    if (name == NULL) {
        name = choose_name(printer, type, wanted);
        g_hash_table_insert(printer->by_definition, (void *)arena_strdup(printer->names, key),
                            (void *)name);
        g_string_replace(text, OWN_NAME, name, 0);
        g_string_append(printer->out, text->str);
    }
    return name;
}

static const char *spell(Printer *printer, const Type *type)
{
    if (type->kind == TYPE_BITINT)
        return arena_printf(printer->scratch, "%s_BitInt(%u)", type->is_unsigned ? "unsigned " : "",
                            type->count);
    if (type->kind == TYPE_ATOMIC)
        return arena_printf(printer->scratch, "_Atomic(%s)", printer_type(printer, type->element));
    if (type->kind == TYPE_COMPLEX && !(type->features & HAS(COMPLEX_FLOAT128)))
        return arena_printf(printer->scratch, "_Complex %s", printer_type(printer, type->element));
    return define(printer, type);
}

const char *printer_type(Printer *printer, const Type *type)
{
    if (type->kind == TYPE_VOID)
        return "void";
    if (type->kind == TYPE_SCALAR && type->scalar != SCALAR_FUNCTION_POINTER)
        return scalar_spelling(type->scalar);
    const char *name = g_hash_table_lookup(printer->by_type, type);

    if (name == NULL) {
        name = spell(printer, type);
        g_hash_table_insert(printer->by_type, (void *)type, (void *)name);
    }
    return name;
}

const char *printer_declaration(Printer *printer, const Type *type, const char *declarator)
{
    for (; type->kind == TYPE_ARRAY; type = type->element)
        declarator =
            JOIN(printer->scratch, declarator, "[",
                 type->is_flexible ? "" : arena_number(printer->scratch, type->count), "]");
    bool touches = *declarator == '\0' || type_is_scalar(type, SCALAR_POINTER);

    return JOIN(printer->scratch, printer_type(printer, type), touches ? "" : " ", declarator);
}

/* "(int a0, long a1" for the values from `first` up to `end`. */
static GString *parameters(Printer *printer, const Signature *signature, unsigned first,
                           unsigned end)
{
    GString *text = g_string_append(g_string_sized_new(LINE_BYTES), first == end ? "(void" : "(");

    for (unsigned i = first; i < end; i++) {
        const char *name = print_value_name(printer->scratch, printer->naming, signature, i);

        g_string_append(text, i > first ? ", " : "");
        g_string_append(text, printer_declaration(printer, signature->values[i].type, name));
    }
    return text;
}

const char *printer_function(Printer *printer, const Signature *signature, const char *declarator)
{
    g_autoptr(GString) text =
        parameters(printer, signature, FIRST_ARGUMENT, signature->first_variadic);

    g_string_prepend(text, declarator);
    g_string_append(text, signature->is_variadic ? ", ...)" : ")");
    return JOIN(printer->scratch, convention_attribute(signature->convention),
                printer_declaration(printer, signature->values[RESULT].type, text->str));
}

void printer_signature(Printer *printer, const Signature *signature)
{
    g_autoptr(GString) variadic =
        signature->is_variadic
            ? parameters(printer, signature, signature->first_variadic, signature->value_count)
            : NULL;
    const char *prototype = printer_function(printer, signature, signature->name);

    APPEND(printer->out, prototype, ";\n");
    if (variadic != NULL)
        APPEND(printer->out, "void ", VARARGS_PREFIX, signature->name, variadic->str, ");\n");
    if (signature->form != FORM_POINTER)
        APPEND(printer->out, "void " FORM_PREFIX, form_name(signature->form), "_", signature->name,
               "(void);\n");
}

char *print_nameless(const Signature *signature)
{
    GString *text = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(text, NAMES_OURS);
    Signature nameless = *signature;

    /* That one name changes the code. */
    nameless.name = signature_is_under_pressure(signature) ? PRESSURE_FUNCTION : "f";
    printer_signature(printer, &nameless);
    return g_string_free(text, FALSE);
}

char *print_header(const Signature *signature)
{
    GString *header = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(header, NAMES_USERS);

    /* In C a function may share its name with a struct, but not with our typedef of it. */
    g_hash_table_add(printer->taken_names, (void *)signature->name);
    for (unsigned i = FIRST_ARGUMENT; i < signature->value_count; i++)
        g_hash_table_add(printer->parameter_names,
                         (void *)print_value_name(printer->names, NAMES_USERS, signature, i));
    printer_signature(printer, signature);
    return g_string_free(header, FALSE);
}
