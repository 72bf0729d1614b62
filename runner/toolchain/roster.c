#include "runner/toolchain/roster.h"

#include <string.h>

#include "runner/toolchain/probe.h"
#include "runner/toolchain/runtime.h"
#include "runner/toolchain/selector.h"

typedef struct {
    Platform *platform;
    const char *const *runtimes;
    SideSpec specs[MAX_COMPILERS];
    Arena *arenas[MAX_COMPILERS]; /* one for each thread */
    unsigned count;
} Candidates;

static bool add_spec(Arena *arena, Candidates *candidates, const char *text, GError **error)
{
    if (candidates->count == MAX_COMPILERS)
        return FAIL(error, ERROR_INPUT, "at most %d compilers can take part", MAX_COMPILERS);
    SideSpec *spec = &candidates->specs[candidates->count];

    if (!side_parse(arena, text, spec, error))
        return false;
    for (const SideSpec *other = candidates->specs; other < spec; other++)
        if (g_str_equal(other->name, spec->name))
            return FAIL(error, ERROR_INPUT,
                        "two sides are named '%s' (tell them apart with NAME=COMMAND)", spec->name);
    candidates->arenas[candidates->count++] = arena_child(arena);
    return true;
}

static bool identify_one(void *context, unsigned index, GError **error)
{
    Candidates *candidates = context;
    Platform *platform = candidates->platform;

    return side_identify(platform->host, candidates->arenas[index], &candidates->specs[index],
                         (Setting){platform->target, platform->suite, platform->link},
                         &platform->sides[index], error) &&
           runtime_choose(platform->host, candidates->arenas[index], candidates->runtimes,
                          &platform->sides[index], error);
}

/* Except in C, it is not missed if another of its family, built for the target, is there. */
static void find_lacks(Arena *arena, const Candidates *candidates)
{
    Platform *platform = candidates->platform;
    const Side *sides = platform->sides;

    for (unsigned i = 0; i < candidates->count; i++) {
        bool is_missed = true;

        if (sides[i].lack == NULL)
            continue;
        platform->lacks[i] =
            arena_printf(arena, "'%s' cannot take part on %s: %s", candidates->specs[i].name,
                         platform->target->name, sides[i].lack);
        for (const Side *other = sides; other < sides + candidates->count; other++)
            is_missed &= other->name == NULL || other->family != sides[i].family ||
                         other->family->language == LANGUAGE_C;
        platform->missed |= is_missed ? SIDE_BIT(i) : 0;
    }
}

bool roster_find(Arena *arena, const Wishes *wishes, Platform *platform, SideSet *served,
                 GError **error)
{
    const char *gcc = target_gcc(arena, platform->target);
    const char *const *defaults =
        ARGV(arena_printf(arena, "%s -O0", gcc), arena_printf(arena, "%s -O2", gcc),
             platform->target->is_spirv ? NULL : "clang -O0", "clang -O2");
    Candidates candidates = {platform, wishes->runtimes};
    g_autoptr(GArray) sides = g_array_new(FALSE, FALSE, sizeof(Side));

    if (wishes->compilers == NULL && wishes->suite->default_sides != NULL)
        defaults = wishes->suite->default_sides(arena, platform->target);
    for (const char *const *text = wishes->compilers ? wishes->compilers : defaults; *text != NULL;
         text++)
        if (!add_spec(arena, &candidates, *text, error))
            return false;
    if (!host_for_each(platform->host, candidates.count, identify_one, &candidates, error))
        return false;
    find_lacks(arena, &candidates);
    if (platform->missed != 0 && wishes->targets != NULL)
        return FAIL(error, ERROR_ENVIRONMENT, "%s",
                    platform->lacks[__builtin_ctzll(platform->missed)]);
    for (unsigned i = 0; i < candidates.count; i++) {
        Side *side = &platform->sides[i];
        bool is_guess =
            side->is_guess && wishes->targets == NULL && !target_is_native(platform->target);

        if (side->name == NULL || is_guess)
            continue;
        *served |= SIDE_BIT(i);
        selector_recognise(arena, platform->target, side);
        if (wishes->expands_selectors ||
            (wishes->compilers == NULL && wishes->suite->expands_default_sides))
            selectors_expand(arena, platform->target, side, sides);
        else
            g_array_append_vals(sides, side, 1);
    }
    if (sides->len > MAX_COMPILERS)
        return FAIL(error, ERROR_INPUT, "--selectors makes %u sides, and at most %d can take part",
                    sides->len, MAX_COMPILERS);
    for (unsigned i = 0; i < sides->len; i++)
        platform->sides[platform->compiler_count++] = g_array_index(sides, Side, i);
    platform->side_count = platform->compiler_count;
    return true;
}

typedef struct {
    Platform *platform;
    const Wishes *wishes;
} Probing;

static bool probe_one(void *context, unsigned index, GError **error)
{
    const Probing *probing = context;

    return probe_features(probing->platform->host, probing->platform->target,
                          &probing->platform->sides[index],
                          probing->wishes->is_iso_only ? DIALECT_ISO : DIALECT_ALL,
                          probing->wishes->verifies_features, error);
}

static void add_engines(Platform *platform)
{
    for (unsigned i = 0; i < platform->compiler_count && platform_abi(platform) != NULL; i++) {
        platform->sides[i].as_engine = g_hash_table_new(NULL, NULL);
        if (platform_engine_of(platform, i) < 0)
            platform->sides[platform->side_count++] = (Side){.name = ENGINE_NAME,
                                                             .variant = platform->sides[i].variant,
                                                             .accepted = ~(FeatureSet)0};
    }
}

static bool choose_reference(Platform *platform, const char *name, GError **error)
{
    SideSet named = name ? platform_sides_named(platform, name) & platform_compilers(platform) : 0;

    platform->reference = named ? __builtin_ctzll(named) : -1;
    for (unsigned i = 0; name != NULL && named == 0 && i < platform->compiler_count; i++) {
        const Side *side = &platform->sides[i];

        if (side->fallback != 0 && g_str_has_prefix(side->name, name) &&
            side->name[strlen(name)] == '/')
            return FAIL(
                error, ERROR_INPUT,
                "--against: --selectors makes several sides of '%s' (name one, such as '%s')", name,
                platform->sides[side->fallback].name);
    }
    if (name != NULL && named == 0)
        return FAIL(error, ERROR_INPUT,
                    "--against: no compiler for %s is named '%s' (name one with -c NAME=COMMAND)",
                    platform->target->name, name);
    return name == NULL || platform->compiler_count > 1 ||
           FAIL(error, ERROR_INPUT,
                "--against: there is no other compiler for %s to compare with '%s'",
                platform->target->name, name);
}

/* Whoever gives `-c gcc -c 'gcc -m32'` may take a clean run to mean that the two agree. */
static void note_lone_compilers(Arena *arena, const Wishes *wishes, const Platform *platform,
                                GPtrArray *notes)
{
    if (platform->compiler_count == 1 && wishes->compilers != NULL && wishes->compilers[1] != NULL)
        g_ptr_array_add(
            notes, (void *)arena_printf(
                       arena, "'%s' is the only compiler for %s, so it is compared with no other",
                       platform->sides[0].name, platform->target->name));
    for (unsigned i = 0; platform->compiler_count > 1 && i < platform->compiler_count; i++) {
        unsigned partners = 0;

        for (unsigned other = 0; other < platform->compiler_count; other++)
            partners += other != i && sides_can_meet(&platform->sides[i], &platform->sides[other]);
        if (partners == 0)
            g_ptr_array_add(
                notes,
                (void *)arena_printf(
                    arena, "no other side for %s can be paired with '%s', so it only calls itself",
                    platform->target->name, platform->sides[i].name));
    }
}

bool roster_complete(Arena *arena, const Wishes *wishes, Platform *platform, GPtrArray *notes,
                     GError **error)
{
    if (!choose_reference(platform, wishes->against, error) ||
        !host_for_each(platform->host, platform->compiler_count, probe_one,
                       &(Probing){platform, wishes}, error))
        return false;
    add_engines(platform);
    note_lone_compilers(arena, wishes, platform, notes);
    return true;
}
