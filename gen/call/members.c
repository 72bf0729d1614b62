#include "gen/call/members.h"

#include <stdlib.h>

#include "signature/print.h"

enum { MAX_SPANS = 64, MAX_EXPANDED_ELEMENTS = 8 };

typedef struct {
    Arena *arena;
    Printer *printer;
    const GArray *facts;
    unsigned value;
    const char *value_name, *row;
    GArray *spans;
    unsigned end; /* of the spans that this value may add */
} Painter;

static unsigned fact_of(const Painter *painter, Fact fact, const char *path)
{
    for (unsigned i = 0; i < painter->facts->len; i++) {
        const SeenFact *seen = &g_array_index(painter->facts, SeenFact, i);

        if (seen->value == painter->value && seen->fact == fact && g_str_equal(seen->path, path))
            return (unsigned)strtoul(seen->number, NULL, 10);
    }
    return 0;
}

static void add_span(const Painter *painter, unsigned offset_bits, unsigned size_bits,
                     const char *text)
{
    Span span = {painter->value_name, painter->row, offset_bits, size_bits, text};

    if (size_bits > 0)
        g_array_append_val(painter->spans, span);
}

static void paint(const Painter *painter, const Type *type, const char *path, const char *name,
                  unsigned offset_bits);

static void paint_fields(const Painter *painter, const Type *record, const char *path,
                         const char *name, unsigned offset_bits)
{
    Arena *arena = painter->arena;
    Fields fields = record_fields(arena, record);

    for (unsigned i = 0; i < fields.count && painter->spans->len < painter->end; i++) {
        const Member *member = fields.items[i].member;
        const char *own_path = arena_printf(arena, "%s%u ", path, i);
        const char *own_name =
            arena_printf(arena, "%s.%s", name, print_field_name(arena, NAMES_USERS, member, i));

        if (member->is_bit_field)
            add_span(painter, offset_bits + fact_of(painter, FACT_BIT_OFFSET, own_path),
                     fact_of(painter, FACT_BITS, own_path),
                     arena_printf(arena, "%s : %u", own_name, member->width_bits));
        else
            paint(painter, member->type, own_path, own_name,
                  offset_bits + 8 * fact_of(painter, FACT_OFFSET, own_path));
    }
}

static void paint(const Painter *painter, const Type *type, const char *path, const char *name,
                  unsigned offset_bits)
{
    Arena *arena = painter->arena;
    const char *inner = arena_printf(arena, "%s0 ", path);

    if (type_is_record(type)) {
        paint_fields(painter, type, path, name, offset_bits);
    } else if (type_bare(type) != type) {
        paint(painter, type->element, inner, name, offset_bits);
    } else if (type->kind == TYPE_ARRAY && type->count <= MAX_EXPANDED_ELEMENTS) {
        unsigned step_bits = 8 * fact_of(painter, FACT_SIZE, inner);

        /* Empty elements add no span, so nothing else would stop nested arrays of them. */
        for (unsigned i = 0; i < type->count && step_bits > 0 && painter->spans->len < painter->end;
             i++)
            paint(painter, type->element, inner, arena_printf(arena, "%s[%u]", name, i),
                  offset_bits + i * step_bits);
    } else if (type->kind == TYPE_ARRAY) {
        add_span(painter, offset_bits, 8 * fact_of(painter, FACT_SIZE, path),
                 arena_printf(arena, "%s[0..%u]", name, type->count - 1));
    } else {
        const char *text = type->kind == TYPE_SCALAR
                               ? printer_declaration(painter->printer, type, name)
                           : *name != '\0'        ? name
                           : type_is_vector(type) ? "vector"
                                                  : "value";

        add_span(painter, offset_bits, 8 * fact_of(painter, FACT_SIZE, path),
                 arena_strdup(arena, text));
    }
}

void append_member_spans(Arena *arena, const Signature *signature, unsigned value,
                         const SeenSide *side, const char *row, GArray *spans)
{
    g_autoptr(GString) unused = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(unused, NAMES_USERS);
    Painter painter = {arena,
                       printer,
                       side->facts,
                       value,
                       print_value_name(arena, NAMES_USERS, signature, value),
                       row,
                       spans,
                       spans->len + MAX_SPANS};
    unsigned size_bits = 8 * fact_of(&painter, FACT_SIZE, "");

    add_span(&painter, 0, size_bits, "");
    paint(&painter, signature->values[value].type, "", "", 0);
    if (spans->len >= painter.end) {
        /* Members that were left out must not pass for padding. */
        const Span *last = &g_array_index(spans, Span, spans->len - 1);
        unsigned end_bits = MIN(last->offset_bits + last->size_bits, size_bits);

        add_span(&painter, end_bits, size_bits - end_bits, "...");
    }
}
