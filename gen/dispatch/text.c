/* A hierarchy as text:
 *
 *   hierarchy h
 *     class t0
 *     class t1 extends mixin, virtual t0
 *     method long m0(int, double) pass(1) in t0, t1
 *     seen as t0
 *     select class is(t0), type is(t1), default
 *     array of 3
 */
#include <string.h>

#include "gen/dispatch/dispatch.h"
#include "signature/error.h"

static const char *const GUARD_WORDS[] = {"type", "class", "default"};

static void print_method(GString *out, const Method *method, unsigned index)
{
    g_string_append_printf(out, "\n  method %s m%u(", SORTS[method->result].name, index);
    for (unsigned i = 0; i < method->parameter_count; i++)
        APPEND(out, i > 0 ? ", " : "", SORTS[method->parameters[i]].name);
    g_string_append(out, method->is_nopass ? ") nopass" : ")");
    if (method->pass_at > 0)
        g_string_append_printf(out, " pass(%u)", method->pass_at);
    for (unsigned type = 0; type < MAX_CLASSES; type++)
        if (defines(method, type))
            g_string_append_printf(out, "%s t%u", type == introducer(method) ? " in" : ",", type);
}

char *dispatch_print(const Case *subject)
{
    const Hierarchy *hierarchy = hierarchy_of(subject);
    GString *out = g_string_new(NULL);

    APPEND(out, "hierarchy ", hierarchy->name, "\n  class t0");
    for (unsigned type = 1; type < hierarchy->class_count; type++) {
        const Class *each = &hierarchy->classes[type];

        g_string_append_printf(out, "\n  class t%u extends %s%st%u", type,
                               each->is_mixed ? "mixin, " : "", each->is_virtual ? "virtual " : "",
                               each->parent);
    }
    for (unsigned i = 0; i < hierarchy->method_count; i++)
        print_method(out, &hierarchy->methods[i], i);
    g_string_append_printf(out, "\n  seen as t%u", hierarchy->view);
    for (unsigned i = 0; i < hierarchy->guard_count; i++) {
        APPEND(out, i > 0 ? ", " : "\n  select ", GUARD_WORDS[hierarchy->guards[i].kind]);
        if (hierarchy->guards[i].kind != GUARD_DEFAULT)
            g_string_append_printf(out, " is(t%u)", hierarchy->guards[i].type);
    }
    if (hierarchy->element_count > 0)
        g_string_append_printf(out, "\n  array of %u", hierarchy->element_count);
    return g_string_free(out, FALSE);
}

/* A reduced case has only the part that fails. */
const char *dispatch_topic(const char *declaration)
{
    if (strstr(declaration, "\n  method ") != NULL)
        return "a dispatched call";
    if (strstr(declaration, "\n  select ") != NULL)
        return "a SELECT TYPE";
    return strstr(declaration, "\n  array ") != NULL ? "an array of objects" : "a class hierarchy";
}

/* The words of a line that are still to be read. Punctuation only parts them. */
typedef struct {
    char **at;
} Line;

static const char *peek(Line *line)
{
    while (*line->at != NULL && **line->at == '\0')
        line->at++;
    return *line->at ? *line->at : "";
}

static bool take(Line *line, const char *word)
{
    bool is_there = g_str_equal(peek(line), word);

    line->at += is_there;
    return is_there;
}

static bool take_number(Line *line, const char *prefix, unsigned least, unsigned most,
                        unsigned *number)
{
    guint64 value = 0;

    if (!g_str_has_prefix(peek(line), prefix) ||
        !g_ascii_string_to_unsigned(peek(line) + strlen(prefix), 10, least, most, &value, NULL))
        return false;
    *number = (unsigned)value;
    line->at++;
    return true;
}

static bool take_class(Line *line, unsigned *type)
{
    return take_number(line, "t", 0, MAX_CLASSES - 1, type);
}

static bool take_sort(Line *line, Sort *sort)
{
    for (Sort each = 0; each < SORT_COUNT; each++) {
        if (take(line, SORTS[each].name)) {
            *sort = each;
            return true;
        }
    }
    return false;
}

static bool read_class(Line *line, Hierarchy *hierarchy)
{
    unsigned type = 0;

    if (!take_class(line, &type) || type != hierarchy->class_count++)
        return false;
    if (type == 0 || !take(line, "extends"))
        return type == 0;
    hierarchy->classes[type].is_mixed = take(line, "mixin");
    hierarchy->classes[type].is_virtual = take(line, "virtual");
    return take_class(line, &hierarchy->classes[type].parent);
}

static bool read_method(Line *line, Hierarchy *hierarchy)
{
    Method method = {SORT_VOID};
    unsigned index = 0, type = 0;

    if (!take_sort(line, &method.result) || !take_number(line, "m", 0, MAX_METHODS - 1, &index) ||
        index != hierarchy->method_count)
        return false;
    while (method.parameter_count < MAX_PARAMETERS &&
           take_sort(line, &method.parameters[method.parameter_count]))
        method.parameter_count++;
    method.is_nopass = take(line, "nopass");
    if ((take(line, "pass") && !take_number(line, "", 0, MAX_PARAMETERS, &method.pass_at)) ||
        !take(line, "in"))
        return false;
    while (take_class(line, &type))
        method.definers |= 1U << type;
    hierarchy->methods[hierarchy->method_count++] = method;
    return true;
}

static bool read_guards(Line *line, Hierarchy *hierarchy)
{
    while (*peek(line) != '\0' && hierarchy->guard_count < MAX_GUARDS) {
        Guard guard = {GUARD_TYPE_IS};

        while (guard.kind <= GUARD_DEFAULT && !take(line, GUARD_WORDS[guard.kind]))
            guard.kind++;
        if (guard.kind > GUARD_DEFAULT ||
            (guard.kind != GUARD_DEFAULT && !(take(line, "is") && take_class(line, &guard.type))))
            return false;
        hierarchy->guards[hierarchy->guard_count++] = guard;
    }
    return true;
}

static bool read_part(Line *line, Hierarchy *hierarchy)
{
    if (take(line, "class"))
        return read_class(line, hierarchy);
    if (take(line, "method"))
        return read_method(line, hierarchy);
    if (take(line, "select"))
        return read_guards(line, hierarchy);
    if (take(line, "seen"))
        return take(line, "as") && take_class(line, &hierarchy->view);
    return take(line, "array") && take(line, "of") &&
           take_number(line, "", 1, MAX_ELEMENTS, &hierarchy->element_count);
}

/* `open` is the hierarchy that earlier lines began, or NULL. */
static bool read_line(Arena *arena, const char *text, Hierarchy **open, GArray *cases)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \t\r,()", 0);
    Line line = {words};

    if (*peek(&line) == '\0' || *peek(&line) == '#')
        return true;
    if (take(&line, "hierarchy")) {
        const char *name = arena_strdup(arena, peek(&line));

        if (!g_regex_match_simple("^[A-Za-z0-9_]+$", name, G_REGEX_RAW, 0))
            return false;
        line.at++;
        *open = ARENA_DUP(arena, Hierarchy, &(Hierarchy){name}, 1);
        g_array_append_vals(cases, &(ParsedCase){name, (const Case *)*open}, 1);
    } else if (*open == NULL || !read_part(&line, *open)) {
        return false;
    }
    return *peek(&line) == '\0';
}

bool dispatch_parse(Arena *arena, const Source *source, GArray *cases, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(source->text, "\n", 0);
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(ParsedCase));
    Hierarchy *open = NULL;

    for (unsigned i = 0; lines[i] != NULL; i++)
        if (!read_line(arena, lines[i], &open, read))
            return FAIL(error, ERROR_INPUT, "%s:%u: not a line of a hierarchy", source->path,
                        i + 1);
    for (unsigned i = 0; i < read->len; i++) {
        const ParsedCase *parsed = &g_array_index(read, ParsedCase, i);

        if (!hierarchy_is_valid(hierarchy_of(parsed->subject)))
            return FAIL(error, ERROR_INPUT,
                        "%s: the classes, methods and guards of '%s' do not fit together",
                        source->path, parsed->name);
    }
    g_array_append_vals(cases, read->data, read->len);
    return true;
}
