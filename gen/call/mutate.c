/* Mutants of a signature. Each is about one small type, so that a failure has one cause and
 * needs little reduction. */
#include "gen/call/draft.h"
#include "gen/call/generator.h"
#include "gen/call/order.h"

enum { MAX_PARTS = 10, MAX_VALUE_BYTES = 128, MAX_VALUES = 24 };

/* One of the signature's types of interest; NULL if it has none. */
static const Type *choose_type(Generator *generator, const Signature *signature)
{
    const Type *chosen = NULL;

    for (unsigned i = 0, seen = 0; signature != NULL && i < signature->value_count; i++)
        if (type_is_of_interest(signature->values[i].type) &&
            random_below(&generator->random, ++seen) == 0)
            chosen = signature->values[i].type;
    return chosen;
}

/* Fillers up to the last free register of one kind, or up to an even or odd stack slot. */
static void fill_to_edge(Generator *generator, Draft *draft)
{
    Cursor all = abi_argument_registers(layouts_target(generator->layouts), draft->convention);
    Random *random = &generator->random;
    bool of_vectors = generator->allowed & HAS(FLOATS) && random_chance(random, 50);
    unsigned registers = of_vectors ? all.vector : all.general;

    draft_add(draft, type_scalar(of_vectors ? SCALAR_DOUBLE : SCALAR_LONG),
              random_between(random, MAX(registers, 2) - 2, registers + 1));
}

/* A value that needs two registers, about where one is left: it shows a miscount of the others. */
static void end_at_last_register(Generator *generator, Draft *draft)
{
    unsigned registers =
        abi_argument_registers(layouts_target(generator->layouts), draft->convention).general;
    Member halves[] = {{.type = type_scalar(SCALAR_LONG)}, {.type = type_scalar(SCALAR_LONG)}};
    const Type *pair = generator_accept(
        generator, (Type){.kind = TYPE_STRUCT, .members = halves, .member_count = 2});

    if (pair == NULL || draft->count > registers)
        return;
    draft_add(draft, type_scalar(SCALAR_LONG), registers - draft->count);
    draft_add(draft, pair, 1);
}

/* The type as result and argument at once, and then scalars that expose a wasted register. */
static Draft aim(Generator *generator, const Type *type, const Type *other)
{
    Random *random = &generator->random;
    Draft draft = {{random_chance(random, 70) ? type : &VOID_TYPE},
                   .count = 1,
                   .convention = features_convention(generator->allowed)};
    bool is_variadic = generator->allowed & HAS(VARARGS) && random_chance(random, 35);

    if (other != NULL && random_chance(random, 25))
        draft_add(&draft, other, 1);
    if (random_chance(random, 45))
        fill_to_edge(generator, &draft);
    else
        draft_add(&draft, type_scalar(SCALAR_LONG), random_below(random, 2));
    if (is_variadic && random_chance(random, 70))
        draft_start_variadic(&draft);
    draft_add(&draft, type, random_chance(random, 90));
    if (is_variadic)
        draft_start_variadic(&draft);
    if (!is_variadic && random_chance(random, 15))
        end_at_last_register(generator, &draft);
    draft_add(&draft, type_scalar(SCALAR_LONG), 1);
    draft_add(&draft, type_scalar(SCALAR_DOUBLE), (generator->allowed & HAS(FLOATS)) != 0);
    return draft;
}

/* The signature with `to` wherever it has `from`. */
static Draft replace(Arena *arena, const Signature *signature, const Type *from, const Type *to)
{
    const char *key = type_key(arena, from);
    Draft draft = draft_of(signature);

    for (unsigned i = 0; i < draft.count; i++)
        if (draft.types[i]->features == from->features && draft.types[i]->kind == from->kind &&
            g_str_equal(type_key(arena, draft.types[i]), key))
            draft.types[i] = to;
    return draft;
}

const Case *call_mutate(Arena *arena, const Target *target, FeatureSet allowed, Random random,
                        const Case *parent, const Case *donor)
{
    g_autoptr(Layouts) layouts = layouts_new(target);
    Generator generator = {arena, layouts, random, allowed & ~target->lacks, 0};
    const Type *before = choose_type(&generator, signature_of(parent));
    const Type *other = choose_type(&generator, signature_of(donor)), *type = before;
    unsigned choice = random_below(&generator.random, 100);

    generator.mix = choose_mix((Random){random_next(&generator.random)}, generator.allowed);
    if (before == NULL || choice < 15)
        type = generate_type(&generator);
    else if (choice < 25)
        type = generate_qualified(&generator, generate_leaf(&generator, false));
    else if (choice < 80)
        type = mutate_type(&generator, before, other);
    if (type == NULL || type->features & ~generator.allowed || type_part_count(type) > MAX_PARTS ||
        layout_size(layouts, type) > MAX_VALUE_BYTES)
        return NULL;

    bool stays = before != NULL && type != before &&
                 signature_of(parent)->value_count < MAX_VALUES &&
                 random_chance(&generator.random, 30);
    Draft draft =
        stays ? replace(arena, signature_of(parent), before, type) : aim(&generator, type, other);

    draft.form = form_in_rotation(random_next(&generator.random));
    draft.convention = features_convention(allowed);
    const Signature *mutant = draft_finish(arena, &draft, "f");

    /* The parent and the donor may come from a corpus that has other features. */
    return mutant != NULL && !(signature_features(mutant) & ~allowed) ? case_of(mutant) : NULL;
}
