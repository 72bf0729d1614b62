#include "gen/call/call.h"

#include "gen/call/traits.h"
#include "signature/print.h"

static const Signature UNDER_PRESSURE = {
    .name = PRESSURE_FUNCTION,
    .values = &(const Value){&VOID_TYPE, NULL},
    .value_count = 1,
    .first_variadic = 1,
};

static const Case *copy(Arena *arena, const Case *subject)
{
    return case_of(signature_copy(arena, signature_of(subject)));
}

static const char *name_of(const Case *subject)
{
    return signature_of(subject)->name;
}

static FeatureSet features(const Case *subject)
{
    return signature_features(signature_of(subject));
}

static char *print(const Case *subject)
{
    return print_header(signature_of(subject));
}

static bool parse(Arena *arena, const Source *source, GArray *cases, GError **error)
{
    g_autoptr(GArray) declarations = g_array_new(FALSE, FALSE, sizeof(Declaration));

    if (!read_declarations(arena, source, declarations, error))
        return false;
    for (unsigned i = 0; i < declarations->len; i++) {
        const Declaration *read = &g_array_index(declarations, Declaration, i);
        ParsedCase parsed = {read->name, case_of(read->signature), read->reason};

        g_array_append_val(cases, parsed);
    }
    return true;
}

static Silence silence(Scope scope, const Case *subject)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Layouts) layouts = layouts_new(scope.target);

    const Signature *signature = signature_of(subject);
    Silence found = {NULL, abi_place(arena, layouts, scope.variant, signature)->silence};

    for (unsigned i = 0; i < signature->value_count && found.on_layout == NULL; i++)
        found.on_layout = layout_of(layouts, signature->values[i].type)->silence;
    return found;
}

const Suite CALL_SUITE = {
    .name = "call",
    .shape_names = SHAPE_NAMES,
    .stress_case = (const Case *)&UNDER_PRESSURE,
    .generate = call_generate,
    .mutate = call_mutate,
    .cover = call_cover,
    .count_rules = call_count_rules,
    .encode = call_encode,
    .decode = call_decode,
    .copy = copy,
    .name_of = name_of,
    .features = features,
    .print = print,
    .parse = parse,
    .script = call_script,
    .emit_plan = call_emit_plan,
    .emit_source = call_emit_source,
    .emit_engine = call_emit_engine,
    .shrink = call_shrink,
    .with_canonical_names = call_with_canonical_names,
    .profile = call_profile,
    .needs = call_needs,
    .essence = call_essence,
    .strip = call_strip,
    .silence = silence,
    .describe = call_describe,
    .tabulate = call_tabulate,
    .broken_rule = call_broken_rule,
    .behaviour = call_behaviour,
    .reproduce = call_reproduce,
};
