#include "reports/explanation.h"

#include "reports/text.h"
#include "signature/print.h"

typedef struct {
    Arena *arena;
    const Abi *abi;
    GArray *rows;
    GPtrArray *notes; /* the rules, in the order of first use */
} Explanation;

static const char *footnotes(Explanation *explanation, RuleSet rules)
{
    g_autoptr(GString) marks = g_string_new(NULL);

    for (unsigned rule = explanation->abi->rules->placement_count; rule-- > 0;) {
        const char *text = explanation->abi->rules->placement[rule];
        unsigned index = explanation->notes->len;

        if (!(rules & RULE_BIT(rule)))
            continue;
        if (!g_ptr_array_find(explanation->notes, text, &index))
            g_ptr_array_add(explanation->notes, (void *)text);
        g_string_append_printf(marks, "[%u]", index + 1);
    }
    return arena_strdup(explanation->arena, marks->str);
}

static void add_row(Explanation *explanation, const char *label, const char *place,
                    const char *rules)
{
    const char *cells[] = {place, rules};
    Row row = {label, arena_memdup(explanation->arena, cells, sizeof cells), NULL};

    g_array_append_val(explanation->rows, row);
}

static void add_value(Explanation *explanation, const char *name, const ValuePlacement *value)
{
    Arena *arena = explanation->arena;
    const char *rules = footnotes(explanation, value->rules);

    if (value->piece_count == 0)
        add_row(explanation, name, "nowhere", rules);
    for (unsigned i = 0; i < value->piece_count; i++) {
        const Piece *piece = &value->pieces[i];
        bool is_whole = value->is_by_reference || piece->size_bytes == value->size_bytes;

        add_row(explanation,
                is_whole ? name : bytes_name(arena, name, piece->offset_bytes, piece->size_bytes),
                place_name(arena, piece->reg, piece->stack_offset, piece->size_bytes,
                           value->is_by_reference),
                i == 0 ? rules : "");
    }
}

void append_explanation(GString *out, Scope scope, const Signature *signature)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Layouts) layouts = layouts_new(scope.target);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    Explanation explanation = {arena, target_abi(scope.target, signature->convention), rows, notes};
    const Placement *placement = abi_place(arena, layouts, scope.variant, signature);
    const char *unsettled = NULL;

    for (unsigned i = 0; i < signature->value_count; i++) {
        const char *name = print_value_name(arena, NAMES_USERS, signature, i);

        /* What comes after an unsettled value depends on it. */
        if (unsettled == NULL && placement->values[i].silence != NULL)
            unsettled = name;
        if (unsettled != NULL)
            add_row(&explanation, name, "?", "");
        else if (signature->values[i].type->kind != TYPE_VOID)
            add_value(&explanation, name, &placement->values[i]);
    }
    const char *heading =
        scope.target->variant_count > 1
            ? arena_printf(arena, "%s (%s)", explanation.abi->name, scope.variant->name)
            : explanation.abi->name;

    append_table(out,
                 &(Table){(const char *const[]){heading, "rules"}, 2,
                          (const Row *)(void *)rows->data, rows->len},
                 "    ");
    g_string_append_c(out, '\n');
    for (unsigned i = 0; i < notes->len; i++)
        g_string_append_printf(out, "    [%u] %s\n", i + 1, (const char *)notes->pdata[i]);
    if (unsettled != NULL)
        g_string_append_printf(out, "    The ABI is silent on %s: %s.\n", unsettled,
                               placement->silence);
}
