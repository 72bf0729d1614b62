/* A compiler's side of a batch. Compiling is the cost of a run, so this is as lean as it can be:
 * no values, no comparisons, no strings, and layout as a table. */
#include "gen/call/forms.h"
#include "gen/call/script.h"

enum { CALLS_PER_CALLER = 16 };

/* gcc copies a struct word by word, and each word costs as much to compile as an argument. */
static const char GNU_HEAD[] =
    "#define LDBL_MANT_DIG __LDBL_MANT_DIG__\n"
    "static __attribute__((noinline, unused)) void copy(void *to, const void *from, unsigned "
    "size)\n"
    "{ while (size-- > 0) ((volatile char *)to)[size] = ((const char *)from)[size]; }\n";

typedef struct {
    GString *out;
    Arena *arena;
    Printer *printer;
    const Script *script;
    const Part *part;
    bool *has_type;
    GHashTable *objects;  /* the names of those, and of the shared readers, so far */
    CallText *calls;      /* by case */
    const char **callers; /* by case */
    const char **called;  /* by case: what its caller calls, or NULL for a pointer to the callee */
} Writer;

/* An object of the type at this place. Where it can be declared, it compiles faster than a cast. */
static const char *in_buffer(Writer *writer, const char *type, const char *buffer, uint64_t slot)
{
    Arena *arena = writer->arena;
    const char *offset = arena_number(arena, slot);

    if (writer->part->syntax != SYNTAX_GNU)
        return JOIN(arena, "(*(", type, " *)(crosscall_", buffer, " + ", offset, "))");
    char *name = g_strdelimit((char *)JOIN(arena, buffer, offset, "_", type), " *()", '_');

    if (g_hash_table_add(writer->objects, name))
        APPEND(writer->out, "extern ", type, " ", name, " __asm__(\"crosscall_", buffer, "_",
               offset, "\");\n");
    return name;
}

static bool is_ordinary(const Type *type)
{
    return !(type->features & ~ORDINARY_FEATURES);
}

static bool is_plain_scalar(const Type *type)
{
    return type->kind == TYPE_SCALAR && is_ordinary(type);
}

/* An optimiser finds no better way to fetch an ordinary value or to store a plain scalar, and on a
 * volatile object it does not spend time looking. */
static const char *settled(const Writer *writer, const char *type)
{
    return writer->part->is_optimized && writer->part->syntax == SYNTAX_GNU
               ? JOIN(writer->arena, type, " volatile")
               : type;
}

/* va_arg is much code. Unless it is optimised, that of a plain scalar is the same everywhere. */
static const char *shared_reader(Writer *writer, const VarargSpellings *varargs,
                                 Convention convention, TypeId id)
{
    const Type *type = writer->script->types[id - 1].type;

    if (writer->part->syntax != SYNTAX_GNU || writer->part->is_optimized ||
        writer->part->keeps_cases_apart || !is_plain_scalar(type))
        return NULL;
    const char *spelling = printer_type(writer->printer, type);
    const char *name =
        JOIN(writer->arena, "next", arena_number(writer->arena, id), convention_name(convention));

    if (g_hash_table_add(writer->objects, (void *)name))
        g_string_append_printf(writer->out, "static %s %s(%s *more) { return %s(*more, %s); }\n",
                               spelling, name, varargs->list, varargs->arg, spelling);
    return name;
}

static CallText prepare_call(Writer *writer, const ScriptCase *subject)
{
    const Signature *signature = subject->signature;
    const VarargSpellings *varargs =
        call_varargs(writer->script->target, signature, writer->part->syntax);
    Operands *operands = ARENA_NEW(writer->arena, Operands, signature->value_count);

    for (unsigned i = 0; i < signature->value_count; i++) {
        const ScriptValue *value = &subject->values[i];
        const Narrow *narrow = operands[i].narrow = &value->narrow;
        const Type *type = signature->values[i].type;
        const char *name = printer_type(writer->printer, type);

        if (value->type != 0) {
            operands[i].sent = in_buffer(writer, is_ordinary(type) ? settled(writer, name) : name,
                                         "in", value->slot);
            operands[i].received = in_buffer(
                writer, is_plain_scalar(type) ? settled(writer, name) : name, "out", value->slot);
        }
        if (narrow->narrowing != NARROW_NONE) {
            operands[i].wide_sent = in_buffer(writer, narrow->wide_type, "in", value->wide_slot);
            operands[i].wide_received =
                in_buffer(writer, settled(writer, narrow->wide_type), "out", value->wide_slot);
        }
        if (i >= signature->first_variadic)
            operands[i].reader = shared_reader(writer, varargs, signature->convention, value->type);
        else if (value->is_bulky && writer->part->syntax == SYNTAX_GNU)
            operands[i].copier = "copy";
    }
    if (subject->result != NULL)
        operands[RESULT].sent = subject->result;
    return (CallText){writer->out, writer->arena, writer->printer, NAMES_OURS,
                      varargs,     signature,     operands};
}

static const char *field_name(Writer *writer, const ScriptType *record, unsigned field)
{
    return print_field_name(writer->arena, NAMES_OURS, record->fields.items[field].member, field);
}

static bool is_as_engine(const Writer *writer, const ScriptType *type)
{
    return writer->part->as_engine != NULL &&
           g_hash_table_contains(writer->part->as_engine, type->type);
}

static void emit_type(Writer *writer, TypeId id)
{
    const ScriptType *type = &writer->script->types[id - 1];
    const char *name = printer_declaration(writer->printer, type->type, "");

    /* A compiler that only warns that it ignores the attribute must refuse the case instead. */
    if (type->type->is_transparent && type->fields.count > 0)
        g_string_append_printf(writer->out,
                               "int needs_transparent_union_%s(%s); enum { shows_%s = sizeof "
                               "needs_transparent_union_%s(((%s *)0)->a) };\n",
                               name, name, name, name, name);
    if (!type->has_bit_fields || is_as_engine(writer, type))
        return;
    g_string_append_printf(writer->out, "static const %s masks%u[] = {", name, id);
    for (unsigned i = 0; i < type->fields.count; i++)
        if (type->field_types[i] == 0)
            g_string_append_printf(writer->out, "{.%s = -1}, ", field_name(writer, type, i));
    g_string_append(writer->out, "};\n");
}

static void mark_case(Writer *writer, unsigned index)
{
    g_string_append_printf(writer->out, "#line 1 \"" CASE_MARK "%u\"\n", index);
}

static const char *callee_name(Writer *writer, unsigned index)
{
    return JOIN(writer->arena, CASE_MARK, arena_number(writer->arena, index), "_callee");
}

static void emit_callee(Writer *writer, unsigned index)
{
    g_autoptr(GArray) new_types = g_array_new(FALSE, FALSE, sizeof(TypeId));

    mark_case(writer, index);
    script_mark_types(writer->script, index, writer->has_type, new_types);
    for (unsigned i = 0; i < new_types->len; i++)
        emit_type(writer, g_array_index(new_types, TypeId, i));
    writer->calls[index] = prepare_call(writer, &writer->script->cases[index]);
    g_string_append(writer->out, "static ");
    append_callee(&writer->calls[index], callee_name(writer, index));
}

/* A side makes a call through a pointer where it cannot make it in the case's own form. */
static Form form_of(const Writer *writer, unsigned index)
{
    Form form = writer->script->cases[index].signature->form;

    if (form == FORM_DIRECT ? writer->script->target->abi == NULL
                            : form_is_tail(form) && !writer->part->is_optimized)
        return FORM_POINTER;
    return form;
}

/* The expression `pointer`, with the type of the case's function. */
static const char *typed(Writer *writer, unsigned index, const char *pointer)
{
    const char *type =
        writer->part->syntax == SYNTAX_GNU
            ? JOIN(writer->arena, "__typeof__(&", callee_name(writer, index), ")")
            : printer_function(writer->printer, writer->calls[index].signature, "(*)");

    return JOIN(writer->arena, "((", type, ")", pointer, ")");
}

/* Appends what the form needs outside the caller. */
static void prepare_form(Writer *writer, unsigned index)
{
    Arena *arena = writer->arena;
    CallText *call = &writer->calls[index];
    const char *number = arena_number(arena, index);

    if (form_of(writer, index) == FORM_DIRECT) {
        const char *name = writer->called[index] = JOIN(arena, CALL_SYMBOL, number);
        const char *declaration =
            writer->part->syntax == SYNTAX_GNU
                ? JOIN(arena, "__typeof__(", callee_name(writer, index), ") ", name)
                : printer_function(writer->printer, call->signature, name);

        APPEND(writer->out, declaration, ";\n");
    } else if (form_is_tail(form_of(writer, index))) {
        const char *name = JOIN(arena, CASE_MARK, number, CALLER_MARK "_tail");

        APPEND(writer->out, "#line 1 \"", name, "\"\n");
        Tail tail = begin_tail(call, writer->script->target, name);

        end_tail(&tail, typed(writer, index, "crosscall_callee"));
        *call = tail.outer;
        writer->called[index] = tail.callee;
    }
}

/* Only calls that find their callee alike share a caller. */
static Form form_of_caller(const Writer *writer, unsigned index)
{
    return form_is_callback(form_of(writer, index)) ? form_of(writer, index) : FORM_POINTER;
}

/* Its name has the mark of each of its cases, or of the first where C11 5.2.4.1 limits names. */
static const char *caller_name(Writer *writer, const unsigned *cases, unsigned count)
{
    g_autoptr(GString) marks = g_string_new(NULL);

    for (unsigned i = 0; i < (writer->part->syntax == SYNTAX_GNU ? count : 1); i++)
        g_string_append_printf(marks, CASE_MARK "%u_", cases[i]);
    return arena_printf(writer->arena, "%scaller", marks->str);
}

static void emit_call(Writer *writer, unsigned index, const char *pointer)
{
    append_call(&writer->calls[index],
                writer->called[index] ? writer->called[index] : typed(writer, index, pointer));
}

static void emit_switch(Writer *writer, const unsigned *cases, unsigned count, const char *pointer)
{
    g_string_append(writer->out, "switch (crosscall_case) {\n");
    for (unsigned i = 0; i < count; i++) {
        mark_case(writer, cases[i]);
        g_string_append_printf(writer->out, "case %u: {\n", cases[i]);
        emit_call(writer, cases[i], pointer);
        g_string_append(writer->out, "break; }\n");
    }
    g_string_append(writer->out, "}\n");
}

static void emit_caller(Writer *writer, const unsigned *cases, unsigned count)
{
    Form form = form_of_caller(writer, cases[0]);
    const char *name = caller_name(writer, cases, count), *pointer = "crosscall_callee";
    const char *head = JOIN(writer->arena, "static void ", name, "(void)"),
               *receiver = JOIN(writer->arena, name, "_back");

    if (writer->part->keeps_cases_apart)
        APPEND(writer->out, "#line 1 \"", name, "\"\n");
    if (form_is_callback(form))
        pointer = begin_receiver(writer->out, form, "Function", receiver);
    else
        APPEND(writer->out, head, "\n{\n");
    /* A selector might give up on a switch. */
    if (writer->part->keeps_cases_apart)
        emit_call(writer, cases[0], pointer);
    else
        emit_switch(writer, cases, count, pointer);
    g_string_append(writer->out, "}\n");
    if (form_is_callback(form))
        g_string_append_printf(
            writer->out,
            "%s\n{\n((void (*)(%s *))(crosscall_givers ? crosscall_givers : givers)[%d])(%s);\n}\n",
            head, receiver_type(form), (int)(form - FORM_CALLBACK), receiver);
    for (unsigned i = 0; i < count; i++)
        writer->callers[cases[i]] = name;
}

static bool has_form(const Writer *writer, Form form)
{
    for (unsigned i = 0; i < writer->script->case_count; i++)
        if (writer->part->includes[i] && form_of(writer, i) == form)
            return true;
    return false;
}

static void emit_givers(Writer *writer)
{
    g_autoptr(GString) table = g_string_new(NULL);

    g_string_append(writer->out, "#line 1 \"givers\"\n");
    for (Form form = FORM_CALLBACK; form <= FORM_MEMBER; form++) {
        const char *name =
            has_form(writer, form) ? JOIN(writer->arena, "give_", form_name(form)) : NULL;

        APPEND(table, "(Function *)", name ? name : "0", ", ");
        if (name == NULL)
            continue;
        define_receiver_type(writer->out, form, "Function");
        g_string_append(writer->out, "static ");
        append_giver(writer->out, form, name, "crosscall_callee");
    }
    APPEND(writer->out, "static Function *const givers[] = {", table->str, "};\n");
}

static void emit_callers(Writer *writer, Form form)
{
    unsigned waiting[CALLS_PER_CALLER], count = 0;

    for (unsigned i = 0; i < writer->script->case_count; i++) {
        if (!writer->part->includes[i] || form_of_caller(writer, i) != form)
            continue;
        prepare_form(writer, i);
        if (writer->part->keeps_cases_apart || writer->script->cases[i].needs_own_caller)
            emit_caller(writer, &i, 1);
        else
            waiting[count++] = i;
        if (count == CALLS_PER_CALLER) {
            emit_caller(writer, waiting, count);
            count = 0;
        }
    }
    if (count > 0)
        emit_caller(writer, waiting, count);
}

/* C11 6.7.2.1 leaves a compiler no choice here, so it need not be asked. */
static bool starts_record(const Field *field)
{
    return field->via == NULL && (field->index == 0 || field->owner->kind == TYPE_UNION);
}

static void emit_facts(Writer *writer, const ScriptType *type)
{
    bool is_gnu = writer->part->syntax == SYNTAX_GNU;
    const char *name = printer_type(writer->printer, type->type);

    APPEND(
        writer->out, "sizeof(", name, "),",
        alignment_of(writer->arena, writer->script->target, type->type, name, writer->part->syntax),
        ",");
    if (type->kind == PLAN_LONG_DOUBLE)
        g_string_append(writer->out, LONG_DOUBLE_VALUE_BYTES ",");
    for (unsigned i = 0; i < type->fields.count; i++) {
        if (type->field_types[i] == 0)
            continue;
        if (starts_record(&type->fields.items[i]))
            g_string_append(writer->out, "0,");
        else
            APPEND(writer->out, is_gnu ? "__builtin_" : "", "offsetof(", name, ",",
                   field_name(writer, type, i), "),");
    }
}

/* Each table ends in a spare entry, so that none is empty. */
static void emit_tables(Writer *writer)
{
    const Script *script = writer->script;
    GString *out = writer->out;

    g_string_append(out, "#line 1 \"tables\"\nstatic const unsigned facts[] = {\n");
    for (unsigned i = 0; i < script->type_count; i++) {
        const ScriptType *type = &script->types[i];
        bool is_known = is_as_engine(writer, type);

        if (writer->has_type[i] && type->kind != PLAN_ARRAY && !is_known)
            emit_facts(writer, type);
        else
            for (unsigned n = 0, count = script_fact_count(type); n < count; n++)
                g_string_append(out,
                                n == 0 && is_known ? G_STRINGIFY(LAID_OUT_AS_ENGINE) "," : "0,");
        g_string_append_c(out, '\n');
    }
    g_string_append(out, "0};\nstatic const void *const masks[] = {\n");
    for (unsigned i = 0; i < script->type_count; i++)
        if (script->types[i].has_bit_fields)
            g_string_append_printf(out,
                                   writer->has_type[i] && !is_as_engine(writer, &script->types[i])
                                       ? "masks%u,\n"
                                       : "0, /* %u */\n",
                                   i + 1);
    g_string_append(out, "0};\nstatic Function *const callers[] = {\n");
    for (unsigned i = 0; i < script->case_count; i++)
        g_string_append_printf(out, "%s,\n", writer->callers[i] ? writer->callers[i] : "0");
    g_string_append(out, "0};\nstatic Function *const callees[] = {\n");
    for (unsigned i = 0; i < script->case_count; i++)
        g_string_append_printf(
            out, writer->callers[i] ? "(Function *)" CASE_MARK "%u_callee,\n" : "0, /* %u */\n", i);
    g_string_append_printf(out,
                           "0};\nconst void *const " SIDE_SYMBOL
                           "%u[] = {facts, masks, callers, callees, givers};\n",
                           writer->part->side);
}

void call_emit_source(GString *out, const Script *script, const Part *part)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Printer) printer = printer_new(out, NAMES_OURS);
    g_autoptr(GHashTable) objects = g_hash_table_new(g_str_hash, g_str_equal);
    Writer writer = {out,
                     arena,
                     printer,
                     script,
                     part,
                     ARENA_NEW(arena, bool, script->type_count),
                     objects,
                     ARENA_NEW(arena, CallText, script->case_count),
                     ARENA_NEW(arena, const char *, script->case_count),
                     ARENA_NEW(arena, const char *, script->case_count)};

    if (part->syntax == SYNTAX_STANDARD)
        g_string_append(out, "#include <float.h>\n#include <stdarg.h>\n#include <stddef.h>\n");
    else
        g_string_append(out, GNU_HEAD);
    g_string_append(out, "typedef void Function(void);\n"
                         "extern Function *crosscall_callee, *const *crosscall_givers;\n"
                         "extern unsigned crosscall_case, crosscall_faults;\n"
                         "extern char crosscall_in[], crosscall_out[];\n");
    for (unsigned i = 0; i < script->case_count; i++)
        if (part->includes[i])
            emit_callee(&writer, i);
    emit_givers(&writer);
    for (Form form = 0; form < FORM_COUNT; form++)
        emit_callers(&writer, form);
    emit_tables(&writer);
}
