/* The engine's side of a batch, as assembly. */
#include <inttypes.h>

#include "gen/call/script.h"

static void emit_functions(GString *out, Layouts *layouts, const Variant *variant,
                           const ScriptCase *subject, unsigned index)
{
    g_autoptr(Arena) arena = arena_new();
    const Abi *abi = target_abi(layouts_target(layouts), subject->signature->convention);
    const Placement *placement = abi_place(arena, layouts, variant, subject->signature);
    Slot *slots = ARENA_NEW(arena, Slot, placement->value_count);

    for (unsigned i = 0; i < placement->value_count; i++) {
        const char *offset = arena_number(arena, subject->values[i].slot);

        slots[i] =
            (Slot){JOIN(arena, "crosscall_in+", offset), JOIN(arena, "crosscall_out+", offset)};
    }
    if (placement->silence != NULL) {
        emit(out, ".set .Lcaller%u, 0", index);
        emit(out, ".set .Lcallee%u, crosscall_guard", index); /* any address: it is never called */
        return;
    }
    g_string_append_printf(out, ".Lcaller%u:\n", index);
    abi->emit_caller(out, placement, slots);
    g_string_append_printf(out, ".Lcallee%u:\n", index);
    abi->emit_callee(out, placement, slots);
}

static void emit_facts(GString *out, Layouts *layouts, const ScriptType *type)
{
    const Layout *layout = layout_of(layouts, type->type);

    g_string_append_printf(out, "\t.long %" PRIu64 ", %u", layout->size_bytes, layout->align_bytes);
    if (type->kind == PLAN_LONG_DOUBLE)
        g_string_append_printf(out, ", %u", layouts_target(layouts)->long_double_value_bytes);
    for (unsigned i = 0; i < type->fields.count; i++)
        if (type->field_types[i] != 0)
            g_string_append_printf(out, ", %" PRIu64,
                                   layout_field_offset_bits(layouts, &type->fields.items[i]) / 8);
    g_string_append_c(out, '\n');
}

/* The record with just this bit-field set. Every ABI of the engine is little-endian. */
static void emit_mask(GString *out, Layouts *layouts, const Type *record, const Field *field)
{
    uint64_t bit = layout_field_offset_bits(layouts, field), end = bit + field->member->width_bits;

    g_string_append_printf(out, "\t.fill %" PRIu64 "\n", bit / 8);
    for (; bit < end; bit = round_up(bit + 1, 8))
        emit(out, ".byte %u", ((1U << MIN(end - bit, 8)) - 1) << bit % 8 & 0xff);
    emit(out, ".fill %" PRIu64, layout_size(layouts, record) - bit / 8);
}

static void emit_layouts(GString *out, Layouts *layouts, const Script *script)
{
    g_string_append(out, ".Lfacts:\n");
    for (unsigned i = 0; i < script->type_count; i++)
        if (script->types[i].kind != PLAN_ARRAY)
            emit_facts(out, layouts, &script->types[i]);
    for (unsigned i = 0; i < script->type_count; i++) {
        const ScriptType *type = &script->types[i];

        if (type->has_bit_fields)
            g_string_append_printf(out, ".Lmasks%u:\n", i);
        for (unsigned field = 0; field < type->fields.count; field++)
            if (type->field_types[field] == 0)
                emit_mask(out, layouts, type->type, &type->fields.items[field]);
    }
    emit(out, ".balign 8");
    g_string_append(out, ".Lmasks:\n");
    for (unsigned i = 0; i < script->type_count; i++)
        if (script->types[i].has_bit_fields)
            emit(out, ".dc.a .Lmasks%u", i);
}

static void emit_entries(GString *out, const Script *script, const Part *part, const char *role)
{
    g_string_append_printf(out, ".L%ss:\n", role);
    for (unsigned i = 0; i < script->case_count; i++) {
        if (part->includes[i])
            emit(out, ".dc.a .L%s%u", role, i);
        else
            emit(out, ".dc.a 0");
    }
}

void call_emit_engine(GString *out, const Script *script, const Part *part, const Variant *variant)
{
    g_autoptr(Layouts) layouts = layouts_new(script->target);

    abi_emit_prelude(out);
    for (unsigned i = 0; i < script->case_count; i++)
        if (part->includes[i])
            emit_functions(out, layouts, variant, &script->cases[i], i);
    emit(out, ".section .data.rel.ro, \"aw\"");
    emit(out, ".balign 8");
    emit_layouts(out, layouts, script);
    emit_entries(out, script, part, "caller");
    emit_entries(out, script, part, "callee");
    emit(out, ".globl " SIDE_SYMBOL "%u", part->side);
    g_string_append_printf(out, SIDE_SYMBOL "%u:\n", part->side);
    emit(out, ".dc.a .Lfacts, .Lmasks, .Lcallers, .Lcallees");
}
