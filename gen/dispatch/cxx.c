/* Hierarchies in C++. */
#include <inttypes.h>

#include "gen/dispatch/dispatch.h"
#include "gen/dispatch/trace.h"

typedef struct {
    GString *out;
    const Hierarchy *hierarchy;
    /* In a batch the caller's file has definitions too, which the callee's replace. They are weak,
     * so that no optimiser relies on them. */
    const char *linkage;
} Writer;

static const char *const TYPES[SORT_COUNT] = {[SORT_LONG] = "long long"};

static void write_prelude(GString *out)
{
    g_string_append_printf(
        out,
        "extern \"C\" {\nextern long long crosscall_in[], crosscall_out[];\n"
        "extern void (*crosscall_callee)();\n}\n"
        "#define trace crosscall_out\n"
        "struct pair { long long a; double b; };\n"
        "struct big { long long a, b, c; };\n"
        "struct owner { long long a; ~owner() {} };\n"
        "struct object {\n"
        "    long long a;\n"
        "    const object *home;\n"
        "    object(long long value) : a(value), home(this) { trace[%1$d]++; }\n"
        "    object(const object &other) : a(other.read()), home(this) { trace[%1$d]++; }\n"
        "    ~object() { trace[%1$d]--; }\n"
        "    long long read() const { return home == this ? a : -1; } // -1 if moved as bytes\n"
        "};\n"
        "template <int> struct mixin { long long filler = 0; virtual void spare() {} };\n",
        CELL_ALIVE);
}

static void write_type(GString *out, Sort sort, unsigned type)
{
    if (sort == SORT_THIS)
        g_string_append_printf(out, "t%u *", type);
    else
        APPEND(out, TYPES[sort] ? TYPES[sort] : SORTS[sort].name, " ");
}

static void write_declarator(GString *out, const Method *method, unsigned index)
{
    g_string_append_printf(out, "m%u(", index);
    for (unsigned i = 0; i < method->parameter_count; i++) {
        write_type(g_string_append(out, i > 0 ? ", " : ""), method->parameters[i], 0);
        g_string_append_printf(out, "a%u", i);
    }
    g_string_append_c(out, ')');
}

static void write_value(GString *out, Sort sort, unsigned cell)
{
    if (is_record(sort))
        APPEND(out, SORTS[sort].name, "{");
    for (unsigned i = 0; i < SORTS[sort].leaf_count; i++)
        g_string_append_printf(out, "%s%" PRId64, i > 0 ? ", " : "", sent_value(sort, cell + i));
    g_string_append(out, is_record(sort) ? "}" : "");
}

static void record_value(GString *out, const char *name, Sort sort, unsigned cell)
{
    static const char *const MEMBERS[] = {".a", ".b", ".c"};

    for (unsigned i = 0; i < MIN(SORTS[sort].leaf_count, G_N_ELEMENTS(MEMBERS)); i++)
        g_string_append_printf(out, "    trace[%u] = %s%s;\n", cell + i, name,
                               sort == SORT_THIS     ? "->f0"
                               : sort == SORT_OBJECT ? ".read()"
                               : is_record(sort)     ? MEMBERS[i]
                                                     : "");
}

static void write_classes(const Writer *writer)
{
    const Hierarchy *hierarchy = writer->hierarchy;
    GString *out = writer->out;

    for (unsigned type = 0; type < hierarchy->class_count; type++) {
        const Class *each = &hierarchy->classes[type];

        g_string_append_printf(out, "struct t%u%s", type, type > 0 ? " : " : "");
        if (each->is_mixed)
            g_string_append_printf(out, "mixin<%u>, ", type);
        if (type > 0)
            g_string_append_printf(out, "%st%u", each->is_virtual ? "virtual " : "", each->parent);
        g_string_append_printf(out, " {\n    int f%u = %d;\n", type, member_value(type));
        for (unsigned i = 0; i < hierarchy->method_count; i++) {
            if (!defines(&hierarchy->methods[i], type))
                continue;
            APPEND(out, "    ", writer->linkage, "virtual ");
            write_type(out, hierarchy->methods[i].result, type);
            write_declarator(out, &hierarchy->methods[i], i);
            g_string_append(out, ";\n");
        }
        g_string_append(out, "};\n");
    }
    g_string_append(out, "struct element");
    if (hierarchy->element_count > 0)
        g_string_append_printf(out,
                               " : t%1$u {\n    long long filler[2];\n"
                               "    %2$selement();\n    %2$s~element();\n"
                               "    %2$sstatic void *operator new[](__SIZE_TYPE__);\n"
                               "    static void operator delete[](void *) {}\n}",
                               hierarchy->view, writer->linkage);
    g_string_append_printf(out, ";\ntypedef void visitor(t%u *, element *);\n", hierarchy->view);
}

static void write_method(const Writer *writer, unsigned index, unsigned type)
{
    const Method *method = &writer->hierarchy->methods[index];
    MethodCells cells = method_cells(writer->hierarchy, index);
    GString *out = writer->out;

    write_type(out, method->result, type);
    g_string_append_printf(out, "t%u::", type);
    write_declarator(out, method, index);
    g_string_append_printf(out, " {\n    trace[%u] = %u;\n    trace[%u] = f%u;\n", cells.binding,
                           type, cells.self, type);
    for (unsigned i = 0; i < method->parameter_count; i++) {
        g_autofree char *name = g_strdup_printf("a%u", i);

        record_value(out, name, method->parameters[i], cells.parameters[i]);
    }
    g_string_append(out, "    return ");
    if (method->result == SORT_THIS)
        g_string_append(out, "this");
    else
        write_value(out, method->result, cells.result);
    g_string_append(out, ";\n}\n");
}

/* An element is larger than the array's cookie, so its place in the storage gives its number. */
static void write_element(GString *out)
{
    g_string_append_printf(
        out,
        "alignas(16) static char storage[%d * sizeof(element)];\n"
        "static void note(long long &order, element *at) {\n"
        "    order = 10 * order + ((char *)at - storage) / (int)sizeof(element) + 1;\n}\n"
        "void *element::operator new[](__SIZE_TYPE__) { return storage; }\n"
        "element::element() { note(trace[%d], this); }\n"
        "element::~element() { note(trace[%d], this); }\n",
        MAX_ELEMENTS + 1, CELL_BUILT, CELL_DESTROYED);
}

static void write_callee(const Writer *writer)
{
    const Hierarchy *hierarchy = writer->hierarchy;
    GString *out = writer->out;

    for (unsigned i = 0; i < hierarchy->method_count; i++)
        for (unsigned type = 0; type < hierarchy->class_count; type++)
            if (defines(&hierarchy->methods[i], type))
                write_method(writer, i, type);
    if (hierarchy->element_count > 0)
        write_element(out);
    g_string_append_printf(out, "static void make(visitor *visit) {\n    trace[%d] = 0;\n",
                           CELL_ALIVE);
    if (hierarchy->element_count > 0)
        g_string_append_printf(out,
                               "    trace[%d] = trace[%d] = 0;\n"
                               "    element *array = new element[%u];\n",
                               CELL_BUILT, CELL_DESTROYED, hierarchy->element_count);
    for (unsigned type = 0; type < hierarchy->class_count; type++)
        if (extends(hierarchy, type, hierarchy->view))
            g_string_append_printf(out, "    if (*crosscall_in == %u) { t%u x; visit(&x, %s); }\n",
                                   type, type, hierarchy->element_count > 0 ? "array" : "nullptr");
    g_string_append(out, "}\n");
}

static void write_caller(const Writer *writer)
{
    const Hierarchy *hierarchy = writer->hierarchy;
    GString *out = writer->out;

    g_string_append_printf(out, "static void visit(t%u *x, element *array) {\n", hierarchy->view);
    for (unsigned i = 0; i < hierarchy->method_count; i++) {
        const Method *method = &hierarchy->methods[i];
        MethodCells cells = method_cells(hierarchy, i);
        g_autofree char *name = g_strdup_printf("r%u", i);

        g_string_append(out, "    ");
        if (method->result != SORT_VOID)
            APPEND(out, "auto ", name, " = ");
        g_string_append_printf(out, "x->m%u(", i);
        for (unsigned n = 0; n < method->parameter_count; n++)
            write_value(g_string_append(out, n > 0 ? ", " : ""), method->parameters[n],
                        cells.parameters[n]);
        record_value(g_string_append(out, ");\n"), name, method->result, cells.result);
    }
    APPEND(out, hierarchy->element_count > 0 ? "    delete[] array;\n" : "",
           "}\nstatic void call() { ((void (*)(visitor *))crosscall_callee)(visit); }\n");
}

static void write_table(GString *out, const Part *part, unsigned count, const char *function)
{
    APPEND(out, "static void (*const ", function, "s[])() = {\n");
    for (unsigned i = 0; i < count; i++) {
        if (part->includes[i])
            g_string_append_printf(out, "(void (*)())" CASE_MARK "%u_::%s,\n", i, function);
        else
            g_string_append(out, "nullptr,\n");
    }
    g_string_append(out, "nullptr};\n");
}

void dispatch_emit_cxx(GString *out, const Script *opaque, const Part *part)
{
    const DispatchScript *script = (const DispatchScript *)opaque;

    write_prelude(out);
    for (unsigned i = 0; i < script->count; i++) {
        Writer writer = {out, hierarchy_of(script->cases[i]), "__attribute__((weak)) "};

        if (!part->includes[i])
            continue;
        g_string_append_printf(
            out, "#line 1 \"" CASE_MARK "%1$u\"\nnamespace " CASE_MARK "%1$u_ {\n", i);
        write_classes(&writer);
        write_callee(&writer);
        write_caller(&writer);
        g_string_append(out, "}\n");
    }
    g_string_append(out, "#line 1 \"tables\"\n");
    write_table(out, part, script->count, "call");
    write_table(out, part, script->count, "make");
    g_string_append_printf(
        out, "extern \"C\" const void *const " SIDE_SYMBOL "%u[] = {0, 0, calls, makes};\n",
        part->side);
}

void dispatch_cxx_file(GString *out, const Hierarchy *hierarchy, bool is_caller)
{
    Writer writer = {out, hierarchy, ""};

    write_prelude(out);
    write_classes(&writer);
    (is_caller ? write_caller : write_callee)(&writer);
    APPEND(out, "extern \"C\" void ",
           is_caller ? "call_it() { call(); }\n"
                     : "make_it() { crosscall_callee = (void (*)())make; }\n");
}
