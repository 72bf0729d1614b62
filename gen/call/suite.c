#include "gen/call/call.h"

#include "gen/call/traits.h"
#include "signature/print.h"

static const Signature UNDER_PRESSURE = {
    .name = PRESSURE_FUNCTION,
    .values = &(const Value){&VOID_TYPE, NULL},
    .value_count = 1,
    .first_variadic = 1,
};

static const Case *generate(Arena *arena, const Target *target, FeatureSet allowed, uint64_t seed,
                            uint64_t index)
{
    const Case *subject = call_generate(arena, target, allowed, seed, index);

    return case_of(signature_in_form(arena, signature_of(subject), form_in_rotation(index)));
}

static const Case *copy(Arena *arena, const Case *subject)
{
    return case_of(signature_copy(arena, signature_of(subject)));
}

static const Case *as_declared(Arena *arena, const Case *subject)
{
    return case_of(signature_in_form(arena, signature_of(subject), FORM_POINTER));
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

static unsigned hash_name(const void *parsed)
{
    return g_str_hash(((const ParsedCase *)parsed)->name);
}

static gboolean are_same(const void *a, const void *b)
{
    const ParsedCase *left = a, *right = b;

    return g_str_equal(left->name, right->name) && g_strcmp0(left->key, right->key) == 0 &&
           g_strcmp0(left->reason, right->reason) == 0;
}

static void refuse_foreign_convention(const Source *source, Declaration *read)
{
    const Target *target = target_find(source->triple);

    if (read->signature != NULL && read->signature->convention != CONVENTION_DEFAULT &&
        (target == NULL || !target_has_convention(target, read->signature->convention)))
        *read = (Declaration){read->name, NULL, UNKNOWN_CONVENTION};
}

static bool parse(Arena *arena, const Source *source, GArray *cases, GError **error)
{
    g_autoptr(GArray) declarations = g_array_new(FALSE, FALSE, sizeof(Declaration));
    g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(ParsedCase));
    /* The headers of a library include one another. */
    g_autoptr(GHashTable) known = g_hash_table_new(hash_name, are_same);

    if (!read_declarations(arena, source, declarations, error))
        return false;
    for (unsigned i = 0; i < cases->len; i++)
        g_hash_table_add(known, &g_array_index(cases, ParsedCase, i));
    for (unsigned i = 0; i < declarations->len; i++) {
        Declaration *read = &g_array_index(declarations, Declaration, i);

        refuse_foreign_convention(source, read);
        g_autofree char *key = read->signature ? print_nameless(read->signature) : NULL;
        ParsedCase parsed = {read->name, case_of(read->signature), read->reason,
                             .key = arena_strdup(arena, key)};

        /* Its types choose its turn, so that no edit elsewhere in the header changes its form. */
        if (source->varies_forms && declarations->len > 1 && key != NULL && !read->has_form)
            parsed.subject = case_of(
                signature_in_form(arena, read->signature, form_in_rotation(g_str_hash(key))));
        else if (read->has_form && key != NULL)
            parsed.key = JOIN(arena, key, form_name(read->signature->form));
        if (!g_hash_table_contains(known, &parsed))
            g_array_append_val(added, parsed);
    }
    g_array_append_vals(cases, added->data, added->len);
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
    .suffix = ".h",
    .fence = "c",
    .shape_names = SHAPE_NAMES,
    .stress_case = (const Case *)&UNDER_PRESSURE,
    .generate = generate,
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
    .emitter = call_emitter,
    .emit_engine = call_emit_engine,
    .shrink = call_shrink,
    .with_canonical_names = call_with_canonical_names,
    .as_declared = as_declared,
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
    .standalone = call_standalone,
};
