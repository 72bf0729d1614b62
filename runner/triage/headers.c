#include "runner/triage/headers.h"

#include "reports/folder.h"
#include "runner/triage/deviation.h"
#include "runner/triage/reproduce.h"

/* A type that differs. */
typedef struct {
    const Comparison *comparison;
    const Entity *type;
    const GArray *deviations;
    const Finding *precedent; /* or NULL */
    unsigned order;
    Finding *call; /* that has shown it already, or NULL */
} Suspect;

typedef struct {
    Deviation deviation;
    Finding *finding;
} Explanation;

typedef struct {
    const Headers *headers;
    GHashTable *counted; /* the ids of the types that were compared, in any header */
    GHashTable *agreed;  /* by id of a finding of the baseline: its type's name, if it is fixed */
    GArray *suspects, *explanations;
} Review;

/* Each compiler has its own <stddef.h>, and the C library's names follow its feature macros. */
static bool is_private(const Entity *type, const OutlineMember *member)
{
    return !type->is_own && g_str_has_prefix(member->path, "__");
}

static void list_skips(TargetRun *results, const Comparison *comparison, unsigned side)
{
    const char *name = comparison->platform->sides[side].name;
    Arena *arena = results->arena;

    /* A file that only precedes this one has its own turn. */
    for (const Rejection *file = comparison->measures[side].rejections; file; file = file->next)
        if (comparison->outline->is_joint || g_str_equal(file->path, comparison->outline->path))
            target_run_add_skip(results, arena_printf(arena, "the layouts of %s", file->path), name,
                                file->reason, 1, false);
    for (unsigned i = 0; i < comparison->outline->count; i++) {
        const Entity *type = comparison->outline->entities[i];
        const Extent *extents = comparison_extents(comparison, side, type);

        if (side == 0 && type->excess != NULL && type->kind == ENTITY_DEFINITION)
            target_run_add_skip(results, JOIN(arena, "the members of ", type->location.name), NULL,
                                JOIN(arena, "it ", type->excess), 1, false);
        for (unsigned n = 0; n <= (extents->is_known ? type->member_count : 0); n++)
            if (extents[n].reason != NULL && !(n > 0 && is_private(type, &type->members[n - 1])))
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

/* A function may pass several types, each of which differs for its own reason. */
static bool may_be_of(const Finding *finding, const Type *type)
{
    FeatureSet records = HAS(STRUCTS) | HAS(UNIONS);

    return !finding->is_reduced || type == NULL ||
           (!(finding->features & records) == !(type->features & records) &&
            !(finding->features & ~(ORDINARY_FEATURES | type->features)));
}

/* The layout finding that a call has already given, by passing the type between the same sides. */
static Finding *shown_by_call(const Review *review, const Suspect *suspect)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    Finding draft = comparison_finding(arena, suspect->comparison, suspect->type, patterns);
    g_autoptr(GPtrArray) passers =
        functions_reaching(suspect->comparison->outline, suspect->type, true);
    const GPtrArray *findings = review->headers->results->findings;

    for (unsigned i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];

        if (finding->kind != KIND_LAYOUT || finding_is_of_header(finding) ||
            !has_pairs_of(finding, &draft) || !may_be_of(finding, suspect->type->type))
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

        if (finding->standing == STANDING_FIXED || finding->not_replayed != NULL)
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

/* Lists the type, and the functions that reach it. */
static void credit(const Review *review, const Suspect *suspect, Finding *finding)
{
    g_autoptr(GPtrArray) functions =
        functions_reaching(suspect->comparison->outline, suspect->type, false);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < finding->functions->len; i++)
        g_hash_table_add(listed, finding->functions->pdata[i]);
    for (unsigned i = 0; i < functions->len; i++)
        if (g_hash_table_add(listed, functions->pdata[i]))
            g_ptr_array_add(finding->functions, functions->pdata[i]);
    add_locations(review->headers->results->arena, finding, &suspect->type->location, 1);
    if (finding_is_of_header(finding))
        finding->occurrences = finding->functions->len;
}

static Finding *explanation_of(const Review *review, const Deviation *deviation)
{
    for (unsigned i = 0; i < review->explanations->len; i++) {
        const Explanation *known = &g_array_index(review->explanations, Explanation, i);

        if (deviation_explains(&known->deviation, deviation))
            return known->finding;
    }
    return NULL;
}

/* The type's own finding, or that of a call that passes it. NULL on error. */
static Finding *provide_finding(const Review *review, const Suspect *suspect, GError **error)
{
    const Headers *headers = review->headers;
    Arena *arena = headers->results->arena;
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    Finding draft = comparison_finding(arena, suspect->comparison, suspect->type, patterns);
    Finding *finding = target_run_finding(headers->results, draft.id);

    if (finding != NULL || suspect->call != NULL)
        return finding ? finding : suspect->call;
    draft.standing = is_known(suspect->precedent, &draft) ? STANDING_KNOWN : STANDING_NEW;
    draft.first_seen_s = run_elapsed_s(headers->run);
    finding = target_run_add_finding(headers->results, draft);
    if (!add_header_reproducer(arena, suspect->comparison, suspect->type, finding, error) ||
        !save_finding(headers->store, finding, error))
        return NULL;
    if (finding->standing == STANDING_NEW)
        progress_add_finding(headers->progress, finding);
    return finding;
}

/* A type joins the findings that explain it, and gets its own if they leave anything over. */
static bool report(const Review *review, const Suspect *suspect, GError **error)
{
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    g_autoptr(GArray) unexplained = g_array_new(FALSE, FALSE, sizeof(Deviation));

    for (unsigned i = 0; i < suspect->deviations->len; i++) {
        const Deviation *deviation = &g_array_index(suspect->deviations, Deviation, i);
        Finding *finding = explanation_of(review, deviation);

        if (finding == NULL)
            g_array_append_vals(unexplained, deviation, 1);
        else if (!g_ptr_array_find(findings, finding, NULL))
            g_ptr_array_add(findings, finding);
    }
    if (unexplained->len > 0 || findings->len == 0 || suspect->precedent != NULL) {
        Finding *own = provide_finding(review, suspect, error);

        if (own == NULL)
            return false;
        g_ptr_array_add(findings, own);
        for (unsigned i = 0; i < unexplained->len; i++) {
            Explanation explanation = {g_array_index(unexplained, Deviation, i), own};

            g_array_append_val(review->explanations, explanation);
        }
    }
    for (unsigned i = 0; i < findings->len; i++)
        credit(review, suspect, findings->pdata[i]);
    return true;
}

/* The first to show a cause gives it its name: one that the baseline has, or else the plainest. */
static int compare_suspects(const void *left, const void *right)
{
    const Suspect *pair[] = {left, right};
    int ranks[2][6];

    for (unsigned i = 0; i < 2; i++) {
        ranks[i][0] = pair[i]->precedent == NULL;
        ranks[i][1] = __builtin_popcountll(unusual_features(pair[i]->type->type));
        ranks[i][2] = (int)pair[i]->deviations->len;
        ranks[i][3] = pair[i]->call == NULL;
        ranks[i][4] = !pair[i]->type->is_own;
        ranks[i][5] = (int)pair[i]->order;
    }
    for (unsigned n = 0; n < G_N_ELEMENTS(ranks[0]); n++)
        if (ranks[0][n] != ranks[1][n])
            return ranks[0][n] - ranks[1][n];
    return 0;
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

static void review_type(const Review *review, const Comparison *comparison, const Entity *type,
                        const GArray *deviations)
{
    TargetRun *results = review->headers->results;
    unsigned measured = 0;

    for (unsigned side = 0; side < comparison->platform->compiler_count; side++)
        measured += comparison_extents(comparison, side, type)->is_known;
    if (measured < 2)
        return;
    const char *id = comparison_id(results->arena, comparison, type);
    const Finding *precedent = target_run_finding(review->headers->baseline, id);
    Suspect suspect = {comparison, type, deviations, precedent, review->suspects->len};

    results->types += g_hash_table_add(review->counted, (void *)id);
    if (!comparison_differs(comparison, type)) {
        if (precedent != NULL && was_compared(comparison, type, precedent))
            g_hash_table_insert(review->agreed, (void *)id, (void *)type->location.name);
    } else if (precedent != NULL || !(is_alias(comparison, type) || is_part(comparison, type))) {
        suspect.call = precedent ? NULL : shown_by_call(review, &suspect);
        g_array_append_val(review->suspects, suspect);
    }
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
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(Suspect)),
                      explanations = g_array_new(FALSE, FALSE, sizeof(Explanation));
    g_autoptr(GPtrArray) by_header =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Review review = {headers, counted, agreed, suspects, explanations};
    bool is_whole = true;

    for (unsigned i = 0; i < headers->outlines->len; i++) {
        const Comparison *comparison = &headers->comparisons[i];
        GPtrArray *deviations = deviations_of(comparison);

        g_ptr_array_add(by_header, deviations);
        for (unsigned side = 0; side < headers->platform->compiler_count; side++)
            list_skips(headers->results, comparison, side);
        for (unsigned n = 0; n < comparison->outline->count; n++)
            review_type(&review, comparison, comparison->outline->entities[n],
                        deviations->pdata[n]);
    }
    g_array_sort(suspects, compare_suspects);
    for (unsigned i = 0; is_whole && i < suspects->len; i++)
        is_whole = report(&review, &g_array_index(suspects, Suspect, i), error);
    settle_baseline(&review, is_whole);
    return is_whole;
}
