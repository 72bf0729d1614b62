/* Random signatures, with their arguments aimed at the edges of register assignment. */
#include "gen/call/draft.h"
#include "gen/call/generator.h"

enum { CASES_PER_MIX = 16, MAX_GENERATED_ARGUMENTS = 64 };

FeatureSet choose_mix(Random random, FeatureSet allowed)
{
    static const unsigned DENSITIES[] = {6, 10, 10, 15, 15, 25, 40};
    static const FeatureSet STAPLES = HAS(STRUCTS) | HAS(FLOATS);
    static const FeatureSet FAVOURITES = HAS(UNIONS) | HAS(ARRAYS) | HAS(VARARGS) |
                                         HAS(TYPED_BIT_FIELDS) | HAS(VECTORS) | HAS(PACKED) |
                                         HAS(ALIGNED);
    unsigned density = RANDOM_PICK(&random, DENSITIES);
    FeatureSet mix = 0;

    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        FeatureSet bit = FEATURE_BIT(feature);

        if (random_chance(&random, bit & STAPLES ? 90 : bit & FAVOURITES ? density + 15 : density))
            mix |= bit & allowed;
    }
    return (mix | features_foundations(mix)) & allowed;
}

/* None, a few, the last free registers, or up to an odd or even stack slot. */
static unsigned edge(Generator *generator, unsigned registers)
{
    switch (random_below(&generator->random, 5)) {
    case 0:
    case 1:
        return 0;
    case 2:
        return random_between(&generator->random, 1, 3);
    default:
        return random_between(&generator->random, MAX(registers, 2) - 2, registers + 1);
    }
}

/* Scalars up to an edge, a few types of interest, then scalars that expose a wasted register. */
static unsigned aim_arguments(Generator *generator, Draft *draft)
{
    Cursor registers =
        abi_argument_registers(layouts_target(generator->layouts), draft->convention);
    bool has_floats = generator->allowed & HAS(FLOATS);

    if (random_chance(&generator->random, 55)) {
        draft_add(draft, type_scalar(SCALAR_LONG), edge(generator, registers.general));
        draft_add(draft, type_scalar(SCALAR_DOUBLE),
                  has_floats ? edge(generator, registers.vector) : 0);
    }
    unsigned first = draft->count;

    for (unsigned n = random_between(&generator->random, 1, 3); n > 0; n--) {
        const Type *type = generate_type(generator);

        draft_add(draft, type, random_chance(&generator->random, 10) ? 2 : 1);
    }
    draft_add(draft, type_scalar(SCALAR_LONG), 1);
    draft_add(draft, type_scalar(SCALAR_DOUBLE), has_floats);
    return first;
}

static unsigned scatter_arguments(Generator *generator, Draft *draft)
{
    unsigned most = random_chance(&generator->random, 3) ? MAX_GENERATED_ARGUMENTS : 12;

    for (unsigned n = random_between(&generator->random, 0, most); n > 0; n--)
        draft_add(draft,
                  random_chance(&generator->random, 35) ? generate_type(generator)
                                                        : generate_plain_type(generator),
                  1);
    return random_between(&generator->random, FIRST_ARGUMENT, draft->count);
}

const Case *call_generate(Arena *arena, const Target *target, FeatureSet allowed, uint64_t seed,
                          uint64_t index)
{
    g_autoptr(Layouts) layouts = layouts_new(target);
    Generator generator = {arena, layouts, random_stream(seed, 2 * index), allowed & ~target->lacks,
                           0};
    Draft draft = {.convention = features_convention(allowed)};

    generator.mix =
        choose_mix(random_stream(seed, 2 * (index / CASES_PER_MIX) + 1), generator.allowed);
    draft_add(&draft, random_chance(&generator.random, 25) ? &VOID_TYPE : generate_type(&generator),
              1);
    unsigned of_interest = random_chance(&generator.random, 85)
                               ? aim_arguments(&generator, &draft)
                               : scatter_arguments(&generator, &draft);

    if (draft.count > FIRST_ARGUMENT && generator_wants(&generator, FEATURE_VARARGS, 70)) {
        unsigned first = of_interest + random_below(&generator.random, 2);

        draft.first_variadic = CLAMP(first, FIRST_ARGUMENT + 1, draft.count);
    }
    return case_of(draft_finish(arena, &draft, JOIN(arena, "f", arena_number(arena, index))));
}
