#include "tests/support/engine.h"

#include <inttypes.h>

const Signature *parse_one(Arena *arena, const char *target, const char *text)
{
    g_autoptr(GArray) declarations = g_array_new(FALSE, FALSE, sizeof(Declaration));
    g_autoptr(GError) error = NULL;

    if (!read_declarations(arena, &(Source){"test.h", text, target_find(target)->triple},
                           declarations, &error))
        fail_msg("%s\n%s", error->message, text);
    assert_int_equal(declarations->len, 1);
    assert_non_null(g_array_index(declarations, Declaration, 0).signature);
    return g_array_index(declarations, Declaration, 0).signature;
}

static void append_value(Arena *arena, GString *out, const ValuePlacement *value)
{
    if (value->silence != NULL || value->piece_count == 0) {
        g_string_append(out, value->silence ? "?" : "-");
        return;
    }
    for (const Piece *piece = value->pieces; piece < value->pieces + value->piece_count; piece++)
        g_string_append_printf(out, "%s%s", piece > value->pieces ? ":" : "",
                               place_name(arena, piece->reg, piece->stack_offset, piece->size_bytes,
                                          value->is_by_reference));
}

void assert_placement(const char *target, const char *text, const char *expected)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(GStrv) names = g_strsplit(target, "/", 2);
    const Signature *signature = parse_one(arena, names[0], text);
    g_autoptr(Layouts) layouts = layouts_new(target_find(names[0]));
    const Variant *variant = layouts_target(layouts)->variants;
    g_autoptr(GString) found = g_string_new(NULL);

    while (names[1] != NULL && !g_str_equal(variant->name, names[1]))
        variant++;
    const Placement *placement = abi_place(arena, layouts, variant, signature);

    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++)
        append_value(arena, g_string_append(found, i > FIRST_ARGUMENT ? ", " : ""),
                     &placement->values[i]);
    if (signature->values[RESULT].type->kind != TYPE_VOID)
        append_value(arena, g_string_append(found, found->len > 0 ? " -> " : "-> "),
                     &placement->values[RESULT]);
    assert_string_equal(found->str, expected);
}

void assert_layout(const char *target, const char *text, const char *expected)
{
    g_autoptr(Arena) arena = arena_new();
    const Type *type = parse_one(arena, target, text)->values[FIRST_ARGUMENT].type;
    g_autoptr(Layouts) layouts = layouts_new(target_find(target));
    const Layout *layout = layout_of(layouts, type);
    Fields fields = record_fields(arena, type);
    g_autoptr(GString) found = g_string_new(NULL);

    g_string_printf(found, "%" PRIu64 "/%u", layout->size_bytes, layout->align_bytes);
    for (unsigned i = 0; i < fields.count; i++)
        g_string_append_printf(found, " %" PRIu64,
                               layout_field_offset_bits(layouts, &fields.items[i]));
    assert_string_equal(layout->silence ? "?" : found->str, expected);
}
