#include "runner/triage/headers.h"

#include "reports/folder.h"
#include "runner/triage/comparison.h"

typedef struct {
    const Headers *headers;
    Comparison comparison;
    Arena *arenas[MAX_COMPILERS];
    GHashTable *counted; /* the ids of the types that were compared, in any header */
    GHashTable *agreed;  /* by id of a finding of the baseline: its type's name, if it is fixed */
} Review;

static bool measure_side(void *context, unsigned side, GError **error)
{
    Review *review = context;
    Comparison *comparison = &review->comparison;

    return measure_header(review->arenas[side], comparison->platform,
                          &comparison->platform->sides[side], comparison->outline,
                          &comparison->measures[side], error);
}

static void list_skips(const Review *review, unsigned side)
{
    const Comparison *comparison = &review->comparison;
    const char *name = comparison->platform->sides[side].name;
    const char *rejection = comparison->measures[side].rejection;
    TargetRun *results = review->headers->results;
    Arena *arena = review->arenas[side];

    if (rejection != NULL)
        target_run_add_skip(results,
                            arena_printf(arena, "the layouts of %s", comparison->outline->path),
                            name, rejection, 1, false);
    for (unsigned i = 0; rejection == NULL && i < comparison->outline->count; i++) {
        const Entity *type = comparison->outline->entities[i];
        const Extent *extents = comparison_extents(comparison, side, type);

        for (unsigned n = 0; n <= (extents->is_known ? type->member_count : 0); n++)
            if (extents[n].reason != NULL)
                target_run_add_skip(
                    results,
                    arena_printf(arena, "%s%s%s", type->location.name, n > 0 ? "." : "",
                                 n > 0 ? type->members[n - 1].path : ""),
                    name, arena_printf(arena, "it cannot be measured: %s", extents[n].reason), 1,
                    false);
    }
}

/* Whether it is only another name for a type that has a finding of its own. */
static bool is_alias(const Comparison *comparison, const Entity *type)
{
    const Entity *named = type->aliased;

    return named != NULL && comparison_differs(comparison, named) &&
           (named->kind == ENTITY_DEFINITION || named->is_own || is_alias(comparison, named));
}

/* Whether it is someone else's type, such as time_t, that matters only as a part of types that
 * differ too. Those have the names that the user knows. */
static bool is_part(const Comparison *comparison, const Entity *type)
{
    for (const EntityUse *use = type->uses; use != NULL; use = use->next)
        if (!use->is_by_value || !comparison_differs(comparison, use->user) ||
            (is_alias(comparison, use->user) && !is_part(comparison, use->user)))
            return false;
    return !type->is_own && type->uses != NULL;
}

/* The names of the functions that reach a type, in the header's order. */
static GPtrArray *functions_reaching(const Outline *outline, const Entity *type, bool by_value)
{
    g_autofree bool *reaches = g_new0(bool, outline->count);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    GPtrArray *names = g_ptr_array_new();

    g_ptr_array_add(queue, (void *)type);
    for (unsigned i = 0; i < queue->len; i++) {
        for (const EntityUse *use = ((const Entity *)queue->pdata[i])->uses; use; use = use->next) {
            if (!reaches[use->user->index] && (use->is_by_value || !by_value)) {
                reaches[use->user->index] = true;
                g_ptr_array_add(queue, (void *)use->user);
            }
        }
    }
    for (unsigned i = 0; i < outline->count; i++)
        if (reaches[i] && outline->entities[i]->kind == ENTITY_FUNCTION)
            g_ptr_array_add(names, (void *)outline->entities[i]->location.name);
    return names;
}

static bool lists(GPtrArray *texts, const char *text)
{
    return g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL);
}

static bool has_pairs_of(const Finding *finding, const Finding *draft)
{
    for (unsigned i = 0; i < draft->pair_count; i++)
        if (!finding_has_pair(finding, draft->pairs[i].caller, draft->pairs[i].callee))
            return false;
    return true;
}

/* The layout finding that a call has already given, by passing the type between the same sides. */
static Finding *shown_by_call(const Review *review, const Entity *type, const Finding *draft)
{
    g_autoptr(GPtrArray) passers = functions_reaching(review->comparison.outline, type, true);
    const GPtrArray *findings = review->headers->results->findings;

    for (unsigned i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];

        if (finding->kind != KIND_LAYOUT || finding_is_of_header(finding) ||
            !has_pairs_of(finding, draft))
            continue;
        for (unsigned n = 0; n < passers->len; n++)
            if (lists(finding->functions, passers->pdata[n]))
                return finding;
    }
    return NULL;
}

static void add_locations(Arena *arena, Finding *finding, const Location *more, unsigned count)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Location));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < finding->location_count + count; i++) {
        const Location *location = i < finding->location_count ? &finding->locations[i]
                                                               : &more[i - finding->location_count];

        if (g_hash_table_add(names, (void *)location->name))
            g_array_append_vals(all, location, 1);
    }
    if (all->len > finding->location_count)
        finding->locations = ARENA_DUP(arena, Location, all->data, all->len);
    finding->location_count = all->len;
}

static void locate(const Headers *headers, Finding *finding)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Location));

    for (unsigned i = 0; i < finding->functions->len; i++)
        g_hash_table_add(wanted, finding->functions->pdata[i]);
    for (unsigned i = 0; i < headers->outlines->len; i++) {
        const Outline *outline = &g_array_index(headers->outlines, Outline, i);

        for (unsigned n = 0; n < outline->count; n++)
            if (outline->entities[n]->kind == ENTITY_FUNCTION &&
                g_hash_table_contains(wanted, outline->entities[n]->location.name))
                g_array_append_val(found, outline->entities[n]->location);
    }
    add_locations(headers->results->arena, finding, (const Location *)(void *)found->data,
                  found->len);
}

bool headers_locate(const Headers *headers, GError **error)
{
    for (unsigned i = 0; i < headers->results->findings->len; i++) {
        Finding *finding = headers->results->findings->pdata[i];

        if (finding_is_of_header(finding) || finding->standing == STANDING_FIXED ||
            finding->not_replayed != NULL)
            continue;
        locate(headers, finding);
        if (finding->location_count > 0 && !save_finding(headers->store, finding, error))
            return false;
    }
    return true;
}

/* On no other pair, and in no other member. */
static bool is_known(const Finding *precedent, const Finding *draft)
{
    for (unsigned i = 0; precedent != NULL && i < draft->patterns->len; i++)
        if (!lists(precedent->patterns, draft->patterns->pdata[i]))
            return false;
    return precedent != NULL && has_pairs_of(precedent, draft);
}

static bool report(const Review *review, const Entity *type, const Finding *precedent,
                   GError **error)
{
    const Headers *headers = review->headers;
    Arena *arena = headers->results->arena;
    g_autoptr(GPtrArray) patterns = g_ptr_array_new(),
                         functions = functions_reaching(review->comparison.outline, type, false);
    Finding draft = comparison_finding(arena, &review->comparison, type, patterns);
    Finding *finding = target_run_finding(headers->results, draft.id);

    if (finding == NULL && precedent == NULL)
        finding = shown_by_call(review, type, &draft);
    bool is_first = finding == NULL;

    draft.standing = is_known(precedent, &draft) ? STANDING_KNOWN : STANDING_NEW;
    draft.first_seen_s = run_elapsed_s(headers->run);
    if (is_first)
        finding = target_run_add_finding(headers->results, draft);
    for (unsigned i = 0; i < functions->len; i++)
        if (is_first || !lists(finding->functions, functions->pdata[i]))
            g_ptr_array_add(finding->functions, functions->pdata[i]);
    add_locations(arena, finding, &type->location, 1);
    if (!finding_is_of_header(finding))
        return true;
    finding->occurrences = finding->functions->len;
    locate(headers, finding);
    if (!save_finding(headers->store, finding, error))
        return false;
    if (is_first && finding->standing == STANDING_NEW)
        progress_add_finding(headers->progress, finding);
    return true;
}

/* Whether every pair of a finding was compared, in every member that it names. */
static bool was_compared(const Comparison *comparison, const Entity *type, const Finding *precedent)
{
    const Platform *platform = comparison->platform;

    for (unsigned i = 0; i < precedent->pair_count; i++) {
        SideSet one = platform_sides_named(platform, precedent->pairs[i].caller),
                other = platform_sides_named(platform, precedent->pairs[i].callee);

        if (one == 0 || other == 0 || (one | other) & ~platform_compilers(platform) ||
            (platform->reference >= 0 && !((one | other) & SIDE_BIT(platform->reference))))
            return false;
        const Extent *a = comparison_extents(comparison, (unsigned)__builtin_ctzll(one), type),
                     *b = comparison_extents(comparison, (unsigned)__builtin_ctzll(other), type);

        for (unsigned n = 0; n <= type->member_count; n++) {
            g_autofree char *name =
                n > 0 ? g_strconcat(".", type->members[n - 1].path, NULL) : NULL;

            if (!(a[n].is_known && b[n].is_known) && (n == 0 || lists(precedent->patterns, name)))
                return false;
        }
    }
    return true;
}

static bool review_type(const Review *review, const Entity *type, GError **error)
{
    const Comparison *comparison = &review->comparison;
    TargetRun *results = review->headers->results;
    unsigned measured = 0;

    for (unsigned side = 0; side < comparison->platform->compiler_count; side++)
        measured += comparison_extents(comparison, side, type)->is_known;
    if (measured < 2)
        return true;
    const char *id = comparison_id(results->arena, comparison, type);
    const Finding *precedent = target_run_finding(review->headers->baseline, id);

    results->types += g_hash_table_add(review->counted, (void *)id);
    if (comparison_differs(comparison, type))
        return (precedent == NULL && (is_alias(comparison, type) || is_part(comparison, type))) ||
               report(review, type, precedent, error);
    if (precedent != NULL && was_compared(comparison, type, precedent))
        g_hash_table_insert(review->agreed, (void *)id, (void *)type->location.name);
    return true;
}

static bool review_header(Review *review, const Outline *outline, GError **error)
{
    const Platform *platform = review->headers->platform;
    g_autoptr(Arena) arena = arena_new();

    review->comparison = (Comparison){platform, outline};
    for (unsigned side = 0; side < platform->compiler_count; side++)
        review->arenas[side] = arena_child(arena);
    if (!host_for_each(platform->host, platform->compiler_count, measure_side, review, error))
        return false;
    for (unsigned side = 0; side < platform->compiler_count; side++)
        list_skips(review, side);
    for (unsigned i = 0; i < outline->count; i++)
        if (!review_type(review, outline->entities[i], error))
            return false;
    return true;
}

/* The findings of the baseline that did not show. */
static void settle_baseline(const Review *review, bool is_whole)
{
    const TargetRun *baseline = review->headers->baseline;
    TargetRun *results = review->headers->results;

    for (unsigned i = 0; baseline != NULL && i < baseline->findings->len; i++) {
        Finding stored = *(const Finding *)baseline->findings->pdata[i];
        const char *name = is_whole ? g_hash_table_lookup(review->agreed, stored.id) : NULL;

        if (!finding_is_of_header(&stored) || stored.standing == STANDING_FIXED ||
            target_run_finding(results, stored.id) != NULL)
            continue;
        stored.standing = name ? STANDING_FIXED : STANDING_KNOWN;
        stored.not_replayed = name ? NULL : "its type was not compared between the same sides";
        if (name != NULL)
            stored.title = arena_printf(results->arena, "%s and %s disagreed on the layout of %s",
                                        stored.pairs->caller, stored.pairs->callee, name);
        target_run_add_finding(results, stored);
    }
}

bool headers_compare(const Headers *headers, GError **error)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(g_str_hash, g_str_equal),
                          agreed = g_hash_table_new(g_str_hash, g_str_equal);
    Review review = {.headers = headers, .counted = counted, .agreed = agreed};
    bool is_whole = true;

    for (unsigned i = 0;
         is_whole && headers->platform->compiler_count > 1 && i < headers->outlines->len; i++)
        is_whole = review_header(&review, &g_array_index(headers->outlines, Outline, i), error);
    settle_baseline(&review, is_whole);
    return is_whole;
}
