/* A batch. The driver sees each leaf as an argument of its own, and knows only scalar types. */
#include "gen/ir/calls.h"
#include "gen/ir/ir.h"
#include "gen/plan.h"

typedef struct {
    const Target *target;
    const Case *const *cases;
    unsigned count;
    const IrLeaf **leaves; /* by case */
    unsigned most_leaves;
    const IrType *types[IR_MAX_BITS + IR_VECTOR]; /* each scalar once */
    unsigned type_count;
} IrScript;

static const IrScript *script_of(const Script *script)
{
    return (const IrScript *)script;
}

/* `type_count` if it is not there. */
static unsigned type_index(const IrScript *script, const IrType *type)
{
    unsigned index = 0;

    while (index < script->type_count &&
           (script->types[index]->kind != type->kind || script->types[index]->bits != type->bits))
        index++;
    return index;
}

const Script *ir_script(Arena *arena, const Target *target, const Case *const *cases,
                        unsigned count)
{
    IrScript script = {target, cases, count, ARENA_NEW(arena, const IrLeaf *, count)};

    for (unsigned i = 0; i < count; i++) {
        unsigned leaf_count = ir_leaf_count(function_of(cases[i]));
        const IrLeaf *leaves = script.leaves[i] = ir_leaves(arena, function_of(cases[i]));

        script.most_leaves = MAX(script.most_leaves, leaf_count);
        for (const IrLeaf *leaf = leaves; leaf < leaves + leaf_count; leaf++)
            if (type_index(&script, leaf->type) == script.type_count)
                script.types[script.type_count++] = leaf->type;
    }
    return (const Script *)ARENA_DUP(arena, IrScript, &script, 1);
}

static void plan_case(GString *out, const IrScript *script, unsigned index)
{
    unsigned leaf_count = ir_leaf_count(function_of(script->cases[index]));
    g_autofree PlanValue *values = g_new0(PlanValue, FIRST_ARGUMENT + leaf_count);

    for (unsigned i = 0; i < leaf_count; i++) {
        const IrLeaf *leaf = &script->leaves[index][i];
        Narrowing narrowing = leaf->is_signed ? NARROW_SIGNED : NARROW_UNSIGNED;
        uint64_t slot = (uint64_t)i * CELL_BYTES;

        values[FIRST_ARGUMENT + i] =
            (PlanValue){type_index(script, leaf->type) + 1, slot, slot + WIDE_OFFSET_BYTES,
                        ir_is_narrow(leaf->type) ? narrowing : NARROW_NONE};
    }
    plan_append_case(out, (PlanCase){values, FIRST_ARGUMENT + leaf_count});
}

Buffers ir_emit_plan(GString *out, const Script *opaque)
{
    const IrScript *script = script_of(opaque);

    plan_append_count(out, script->type_count);
    for (unsigned i = 0; i < script->type_count; i++) {
        const IrType *type = script->types[i];
        PlanKind kind = ir_is_floating(type) ? PLAN_FLOAT : PLAN_BYTES;

        plan_append_type(out, (PlanType){ir_is_narrow(type) ? PLAN_BITS : kind, type->bits});
    }
    plan_append_count(out, script->count);
    for (unsigned i = 0; i < script->count; i++)
        plan_case(out, script, i);
    return (Buffers){(uint64_t)script->most_leaves * CELL_BYTES};
}

/* Each table ends in a spare entry, so that none is empty. */
static void emit_functions(GString *out, const IrScript *script, const Part *part, const char *role)
{
    g_string_append_printf(out, "@%ss = private constant [%u x ptr] [", role, script->count + 1);
    for (unsigned i = 0; i < script->count; i++) {
        if (part->includes[i])
            g_string_append_printf(out, "ptr @side%u_" CASE_MARK "%u_%s, ", part->side, i, role);
        else
            g_string_append(out, "ptr null, ");
    }
    g_string_append(out, "ptr null]\n");
}

void ir_emit_source(GString *out, const Script *opaque, const Part *part)
{
    g_autoptr(Arena) arena = arena_new();
    const IrScript *script = script_of(opaque);

    g_string_append(out, IR_PRELUDE);
    for (unsigned i = 0; i < script->count; i++) {
        const char *mark = arena_printf(arena, "side%u_" CASE_MARK "%u", part->side, i);

        if (!part->includes[i])
            continue;
        ir_append_callee(out, function_of(script->cases[i]), JOIN(arena, mark, "_callee"));
        ir_append_caller(out, function_of(script->cases[i]), JOIN(arena, mark, "_caller"));
    }
    g_string_append_printf(out, "@facts = private constant [%u x i32] [",
                           2 * script->type_count + 1);
    for (unsigned i = 0; i < script->type_count; i++)
        g_string_append_printf(out, "i32 %u, i32 1, ",
                               ir_leaf_bytes(script->target, script->types[i]));
    g_string_append(out, "i32 0]\n");
    emit_functions(out, script, part, "caller");
    emit_functions(out, script, part, "callee");
    g_string_append_printf(
        out,
        "@" SIDE_SYMBOL
        "%u = constant [4 x ptr] [ptr @facts, ptr null, ptr @callers, ptr @callees]\n",
        part->side);
}

const char *ir_describe(Arena *arena, const Case *subject, const Failure *failure)
{
    g_auto(GStrv) words = g_strsplit(failure->detail, " ", 0);
    unsigned leaf = failure->value - FIRST_ARGUMENT;

    if (g_strv_length(words) < 2 || leaf >= ir_leaf_count(function_of(subject)))
        return arena_strdup(arena, failure->detail);
    const char *outcome = failure->symptom == SYMPTOM_UPPER_BITS ? "which the receiver widened to"
                          : failure->symptom == SYMPTOM_OWN_COPY
                              ? "and the call changed the sender's own copy to"
                              : "received";

    return arena_printf(arena, "%s: sent %s, %s %s",
                        ir_leaves(arena, function_of(subject))[leaf].name, words[0], outcome,
                        words[1]);
}
