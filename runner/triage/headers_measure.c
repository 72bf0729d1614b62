/* What precedes the calls: each side measures each header. */
#include "runner/triage/headers.h"

static void withhold_calls(TargetRun *results, const Comparison *comparison, const Entity *type,
                           unsigned side, GHashTable *withheld)
{
    g_autoptr(GPtrArray) passers = functions_reaching(comparison->outline, type, true);
    const char *reason = arena_printf(
        results->arena, "it lays out %s in the header otherwise than in our print of it",
        type->location.name);

    for (unsigned i = 0; i < passers->len; i++) {
        SideSet *sides = g_hash_table_lookup(withheld, passers->pdata[i]);

        if (sides == NULL)
            g_hash_table_insert(withheld, passers->pdata[i],
                                sides = ARENA_NEW(results->arena, SideSet, 1));
        if (!(*sides & SIDE_BIT(side)))
            target_run_add_skip(results, passers->pdata[i], comparison->platform->sides[side].name,
                                reason, 1, false);
        *sides |= SIDE_BIT(side);
    }
}

typedef struct {
    const Headers *headers;
    Arena **arenas; /* by header, then side */
} Measuring;

static bool measure_side(void *context, unsigned index, GError **error)
{
    const Measuring *measuring = context;
    const Platform *platform = measuring->headers->platform;
    Comparison *comparison = &measuring->headers->comparisons[index / platform->compiler_count];
    unsigned side = index % platform->compiler_count;

    return measure_header(measuring->arenas[index], platform, &platform->sides[side],
                          comparison->outline, &comparison->measures[side], error);
}

bool headers_measure(Headers *headers, GHashTable *withheld, GError **error)
{
    const Platform *platform = headers->platform;
    TargetRun *results = headers->results;
    unsigned count = headers->outlines->len * platform->compiler_count;
    Measuring measuring = {headers, ARENA_NEW(results->arena, Arena *, count)};
    g_autoptr(Layouts) layouts = layouts_new(platform->target);

    headers->comparisons = ARENA_NEW(results->arena, Comparison, headers->outlines->len);
    for (unsigned i = 0; i < headers->outlines->len; i++)
        headers->comparisons[i] =
            (Comparison){platform, &g_array_index(headers->outlines, Outline, i)};
    for (unsigned i = 0; i < count; i++)
        measuring.arenas[i] = arena_child(results->arena);
    if (!host_for_each(platform->host, count, measure_side, &measuring, error))
        return false;
    for (unsigned i = 0; i < count; i++) {
        const Comparison *comparison = &headers->comparisons[i / platform->compiler_count];
        unsigned side = i % platform->compiler_count;

        for (unsigned n = 0; n < comparison->outline->count; n++)
            if (comparison->measures[side].prints[n] == PRINT_IS_FALSE)
                withhold_calls(results, comparison, comparison->outline->entities[n], side,
                               withheld);
        if (platform->sides[side].as_engine != NULL)
            measures_confirm(&comparison->measures[side], comparison->outline, layouts,
                             platform->sides[side].as_engine);
    }
    return true;
}
