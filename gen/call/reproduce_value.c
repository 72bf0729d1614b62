/* The statements that make one value of a readable test, and compare it after the call. */
#include <inttypes.h>

#include "gen/call/reproduce.h"

/* `path` has an @ where the variable goes. */
static const char *in(const Reproducer *reproducer, const char *path, const char *variable)
{
    g_autoptr(GString) text = g_string_new(path);

    g_string_replace(text, "@", variable, 0);
    return arena_strdup(reproducer->arena, text->str);
}

static void expect_bits(const Reproducer *reproducer, const Operands *operands, const char *path,
                        uint64_t first, uint64_t count)
{
    g_string_append_printf(reproducer->checks,
                           "        EXPECT(SAME_BITS(%s, %s, %" PRIu64 ", %" PRIu64 "));\n",
                           in(reproducer, path, operands->sent),
                           in(reproducer, path, operands->received), first, count);
}

/* For a scalar, complex number or vector with bits that hold no value. */
static void expect_lanes(const Reproducer *reproducer, const Operands *operands, const char *path,
                         const Type *type)
{
    Layouts *layouts = reproducer->layouts;
    const Type *lane = type->element ? type->element : type;
    unsigned lanes = type_is_vector(type)         ? layout_lanes(layouts, type)
                     : type->kind == TYPE_COMPLEX ? 2
                                                  : 1;
    uint64_t step = type_is_scalar(lane, SCALAR_BOOL) ? 1 : 8 * layout_size(layouts, lane);
    uint64_t bits = type_is_integer(lane) ? layout_value_bits(layouts, lane) : step;

    if (type_is_scalar(lane, SCALAR_LONG_DOUBLE))
        bits = 8 * (uint64_t)layouts_target(layouts)->long_double_value_bytes;
    if (bits == step)
        expect_bits(reproducer, operands, path, 0, lanes * step);
    for (unsigned i = 0; bits != step && i < lanes; i++)
        expect_bits(reproducer, operands, path, i * step, bits);
}

/* Adds what makes each part valid, and what compares it. */
static void visit(const Reproducer *reproducer, const Operands *operands, const char *path,
                  const Type *type)
{
    Arena *arena = reproducer->arena;
    const char *sent = in(reproducer, path, operands->sent),
               *received = in(reproducer, path, operands->received);
    Fields fields = type_is_record(type) ? record_fields(arena, type) : (Fields){NULL, 0};
    bool has_gaps =
        layout_has_padding(reproducer->layouts, type) || type->features & HAS(BOOL_VECTORS);

    if (type->kind == TYPE_ALIGNED) {
        visit(reproducer, operands, path, type->element);
    } else if (type->kind == TYPE_ATOMIC) {
        visit(reproducer, operands,
              arena_printf(arena, "(*(%s *)&%s)", printer_type(reproducer->printer, type->element),
                           path),
              type->element);
    } else if (type->kind == TYPE_ARRAY &&
               (has_gaps || type->count == 0 || type->features & (HAS(BOOL) | HAS(UNIONS)))) {
        for (unsigned i = 0; i < type->count; i++)
            visit(reproducer, operands, arena_printf(arena, "%s[%u]", path, i), type->element);
    } else if (!type_is_record(type) && has_gaps) {
        expect_lanes(reproducer, operands, path, type);
    } else if (!type_is_record(type)) {
        if (type_is_boolean(type))
            g_string_append_printf(reproducer->setup, "        *(unsigned char *)&%s &= 1;\n",
                                   sent);
        g_string_append_printf(reproducer->checks, "        EXPECT(SAME(%s, %s));\n", sent,
                               received);
    }
    for (unsigned i = 0; i < fields.count; i++) {
        const Member *member = fields.items[i].member;
        const char *name = print_field_name(arena, reproducer->naming, member, i);

        if (member->is_bit_field)
            g_string_append_printf(reproducer->checks, "        EXPECT(%s.%s == %s.%s);\n", sent,
                                   name, received, name);
        else
            visit(reproducer, operands, arena_printf(arena, "%s.%s", path, name), member->type);
    }
}

/* Whether char and enums are signed is up to each side. */
static void expect_either_extension(const Reproducer *reproducer, const Operands *operands)
{
    uint64_t size_bytes = layout_size(reproducer->layouts, operands->narrow->type);
    const char *type = size_bytes == 1 ? "char" : size_bytes == 2 ? "short" : "int";

    g_string_append_printf(reproducer->checks,
                           "        EXPECT(%s == (signed %s)%s || %s == (unsigned %s)%s);\n",
                           operands->wide_received, type, operands->wide_sent,
                           operands->wide_received, type, operands->wide_sent);
}

/* Its low bytes are the narrow integer's, so that a side may send either. */
static void make_wide_value(const Reproducer *reproducer, const Operands *operands,
                            const char *narrow_type)
{
    const char *low_bytes = layouts_target(reproducer->layouts)->is_big_endian
                                ? JOIN(reproducer->arena, "(unsigned char *)(&",
                                       operands->wide_sent, " + 1) - sizeof(", narrow_type, ")")
                                : JOIN(reproducer->arena, "(void *)&", operands->wide_sent);

    g_string_append_printf(
        reproducer->setup,
        "        FILL(%s);\n        copy_bytes(%s, (void *)&%s%s, sizeof(%s));\n",
        operands->wide_sent, low_bytes, operands->sent, operands->narrow->path, narrow_type);
}

void reproduce_value(const Reproducer *reproducer, unsigned value, bool is_received_plainly)
{
    const Operands *operands = &reproducer->operands[value];
    const Narrow *narrow = operands->narrow;
    bool is_widened = narrow->narrowing != NARROW_NONE && !is_received_plainly;
    size_t checked = reproducer->checks->len;

    g_string_append_printf(reproducer->setup, "        FILL(%s);\n        FILL(%s);\n",
                           operands->sent, operands->received);
    visit(reproducer, operands, "@", reproducer->signature->values[value].type);
    if (narrow->narrowing == NARROW_NONE)
        return;
    const char *type = printer_type(reproducer->printer, narrow->type);
    Language sender = value == RESULT ? reproducer->showing->callee_language
                                      : reproducer->showing->caller_language;
    Narrowing narrowing =
        sent_narrowing(narrow->narrowing, narrow->depth, call_emitter(sender)->manners);

    make_wide_value(reproducer, operands, type);
    if (is_widened && narrow->depth == 0)
        g_string_truncate(reproducer->checks, checked);
    if (is_widened && type_is_boolean(narrow->type))
        g_string_append_printf(reproducer->checks, "        EXPECT(%s == %s);\n",
                               operands->wide_received, operands->sent);
    else if (is_widened && narrowing == NARROW_EITHER)
        expect_either_extension(reproducer, operands);
    else if (is_widened)
        g_string_append_printf(reproducer->checks, "        EXPECT(%s == (%s)(%s)%s);\n",
                               operands->wide_received, narrow->wide_type, type,
                               operands->wide_sent);
}
