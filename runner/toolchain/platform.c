#include "runner/toolchain/platform.h"

#include <string.h>
#include <sys/utsname.h>

#include "runner/toolchain/lone.h"
#include "runner/toolchain/probe.h"
#include "runner/toolchain/runtime.h"
#include "runner/toolchain/selector.h"
#include "runner/toolchain/unlisted.h"
#include "runner/toolchain/words.h"

enum { DEFAULT_TARGET_COUNT = 2, QUESTION_TIMEOUT_S = 60 };

bool target_is_native(const Target *target)
{
    struct utsname system;

    return uname(&system) == 0 && g_pattern_match_simple(target->machine, system.machine);
}

static bool is_default(unsigned index)
{
    return index < DEFAULT_TARGET_COUNT || target_is_native(TARGETS[index]);
}

/* An unlisted triple may share the host's processor and not its C library. */
static bool is_hosts_own(const Target *target)
{
    return target->is_spirv || (target_is_native(target) && target_find(target->name) != NULL);
}

/* The name of the gcc that compiles for the target, or of the clang where there is none. */
static const char *target_gcc(Arena *arena, const Target *target)
{
    if (target->is_spirv)
        return newest_program(arena, "clang");
    return is_hosts_own(target) ? "gcc" : arena_printf(arena, "%s-gcc", target->triple);
}

/* The name that reports use; NULL if it is no target's. */
static const char *canonical_name(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    const Target *found = target_find(name);

    if (found != NULL || is_triple(name))
        return found ? found->name : name;
    for (const Target *const *target = TARGETS; *target != NULL; target++)
        g_string_append_printf(known, "%s, ", (*target)->name);
    (void)FAIL(error, ERROR_INPUT,
               "unknown target '%s' (the targets are %sand any triple such as mipsel-linux-gnu)",
               name, known->str);
    return NULL;
}

static bool is_named(const char *const *names, const char *target)
{
    while (names != NULL && *names != NULL && g_strcmp0(canonical_name(*names, NULL), target) != 0)
        names++;
    return names != NULL && *names != NULL;
}

int platform_engine_of(const Platform *platform, unsigned side)
{
    for (unsigned i = platform->compiler_count; i < platform->side_count; i++)
        if (platform->sides[i].variant == platform->sides[side].variant)
            return (int)i;
    return -1;
}

SideSet platform_sides_named(const Platform *platform, const char *name)
{
    SideSet sides = 0;

    for (unsigned i = 0; i < platform->side_count; i++)
        sides |= g_str_equal(platform->sides[i].name, name) ? SIDE_BIT(i) : 0;
    return sides;
}

/* Leaves `command` alone unless one of `choices` is for the target. */
static bool read_choice(Arena *arena, const char *const *choices, const char *target,
                        const char *const **command, GError **error)
{
    for (; choices != NULL && *choices != NULL; choices++) {
        SideSpec spec = {NULL, NULL};

        if (!side_parse(arena, *choices, &spec, error))
            return false;
        if (g_str_equal(spec.name, *choices))
            return FAIL(error, ERROR_INPUT, "'%s' should be TARGET=COMMAND", *choices);
        const char *name = canonical_name(spec.name, error);

        if (name == NULL)
            return false;
        if (g_str_equal(name, target))
            *command = spec.words;
    }
    return true;
}

static bool choose_tools(Arena *arena, const Wishes *wishes, Platform *platform, GError **error)
{
    const Target *target = platform->target;
    /* A static program runs wherever the target's own libraries are not installed. */
    const char *link[] = {target_gcc(arena, target), is_hosts_own(target) ? "-no-pie" : "-static",
                          NULL};
    const char *run[] = {target_is_native(target) ? NULL : target->emulator, NULL};

    platform->link = arena_memdup(arena, link, sizeof link);
    platform->run = arena_memdup(arena, run, sizeof run);
    return read_choice(arena, wishes->links, target->name, &platform->link, error) &&
           read_choice(arena, wishes->runs, target->name, &platform->run, error);
}

static bool require_tools(const Platform *platform, GError **error)
{
    if (require_program(platform->link[0], error) &&
        (platform->run[0] == NULL || require_program(platform->run[0], error)))
        return true;
    g_prefix_error(error, "cannot run %s tests: ", platform->target->name);
    return false;
}

typedef struct {
    Platform *platform;
    const char *const *runtimes;
    SideSpec specs[MAX_COMPILERS];
    Arena *arenas[MAX_COMPILERS]; /* one for each thread */
    unsigned count;
} Survey;

static bool add_spec(Arena *arena, Survey *survey, const char *text, GError **error)
{
    if (survey->count == MAX_COMPILERS)
        return FAIL(error, ERROR_INPUT, "at most %d compilers can take part", MAX_COMPILERS);
    SideSpec *spec = &survey->specs[survey->count];

    if (!side_parse(arena, text, spec, error))
        return false;
    for (const SideSpec *other = survey->specs; other < spec; other++)
        if (g_str_equal(other->name, spec->name))
            return FAIL(error, ERROR_INPUT,
                        "two sides are named '%s' (tell them apart with NAME=COMMAND)", spec->name);
    survey->arenas[survey->count++] = arena_child(arena);
    return true;
}

static bool identify_one(void *context, unsigned index, GError **error)
{
    Survey *survey = context;
    Platform *platform = survey->platform;

    return side_identify(platform->host, survey->arenas[index], &survey->specs[index],
                         (Setting){platform->target, platform->suite, platform->link},
                         &platform->sides[index], error) &&
           runtime_choose(platform->host, survey->arenas[index], survey->runtimes,
                          &platform->sides[index], error);
}

/* Except in C, it is not missed if another of its family, built for the target, is there. */
static void find_lacks(Arena *arena, const Survey *survey)
{
    Platform *platform = survey->platform;
    const Side *sides = platform->sides;

    for (unsigned i = 0; i < survey->count; i++) {
        bool is_missed = true;

        if (sides[i].lack == NULL)
            continue;
        platform->lacks[i] =
            arena_printf(arena, "'%s' cannot take part on %s: %s", survey->specs[i].name,
                         platform->target->name, sides[i].lack);
        for (const Side *other = sides; other < sides + survey->count; other++)
            is_missed &= other->name == NULL || other->family != sides[i].family ||
                         other->family->language == LANGUAGE_C;
        platform->missed |= is_missed ? SIDE_BIT(i) : 0;
    }
}

/* Marks in `served` the compilers that compile for the target. */
static bool find_compilers(Arena *arena, const Wishes *wishes, Platform *platform, SideSet *served,
                           GError **error)
{
    const char *gcc = target_gcc(arena, platform->target);
    const char *const *defaults =
        ARGV(arena_printf(arena, "%s -O0", gcc), arena_printf(arena, "%s -O2", gcc),
             platform->target->is_spirv ? NULL : "clang -O0", "clang -O2");
    Survey survey = {platform, wishes->runtimes};
    g_autoptr(GArray) sides = g_array_new(FALSE, FALSE, sizeof(Side));

    if (wishes->compilers == NULL && wishes->suite->default_sides != NULL)
        defaults = wishes->suite->default_sides(arena, platform->target);
    for (const char *const *text = wishes->compilers ? wishes->compilers : defaults; *text != NULL;
         text++)
        if (!add_spec(arena, &survey, *text, error))
            return false;
    if (!host_for_each(platform->host, survey.count, identify_one, &survey, error))
        return false;
    find_lacks(arena, &survey);
    if (platform->missed != 0 && wishes->targets != NULL)
        return FAIL(error, ERROR_ENVIRONMENT, "%s",
                    platform->lacks[__builtin_ctzll(platform->missed)]);
    for (unsigned i = 0; i < survey.count; i++) {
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

static bool has_own_compiler(const Platform *platform)
{
    for (unsigned i = 0; i < platform->compiler_count; i++)
        if (!platform->sides[i].is_multi_target)
            return true;
    return false;
}

/* `-c gcc -c clang` asks for a comparison of the two, not for clang alone on another target. */
static void drop_unasked(GPtrArray *platforms, GPtrArray *notes)
{
    bool any_has = false;

    for (unsigned i = 0; i < platforms->len; i++)
        any_has |= has_own_compiler(platforms->pdata[i]);
    for (unsigned i = platforms->len; i-- > 0;) {
        const Platform *platform = platforms->pdata[i];
        bool is_asked = !any_has || has_own_compiler(platform);

        for (unsigned n = 0; is_asked && n < MAX_COMPILERS; n++)
            if (platform->missed & SIDE_BIT(n))
                g_ptr_array_add(notes, (void *)platform->lacks[n]);
        if (platform->compiler_count == 0 || !is_asked)
            g_ptr_array_remove_index(platforms, i);
    }
}

/* A default target whose tools are missing is left out, unless the user's compilers are for it. */
static bool keep_runnable(Arena *arena, const Wishes *wishes, GPtrArray *platforms,
                          GPtrArray *notes, GError **error)
{
    for (unsigned i = platforms->len; i-- > 0;) {
        g_autoptr(GError) cause = NULL;

        if (require_tools(platforms->pdata[i], &cause))
            continue;
        if (wishes->targets != NULL || platforms->len == 1 ||
            (wishes->compilers != NULL && has_own_compiler(platforms->pdata[i])))
            return FAIL(error, ERROR_ENVIRONMENT, "%s", cause->message);
        g_ptr_array_add(notes, (void *)arena_strdup(arena, cause->message));
        g_ptr_array_remove_index(platforms, i);
    }
    return true;
}

/* The compiler that links is the one that is sure to be for the target. */
static bool add_unlisted(Host *host, const Wishes *wishes, const char *triple, GPtrArray *targets,
                         GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *const *compiler = ARGV(arena_printf(arena, "%s-gcc", triple));
    g_autoptr(Host) own_host = host ? NULL : host_new(1, (Limits){QUESTION_TIMEOUT_S}, error);

    if ((host == NULL && own_host == NULL) ||
        !read_choice(arena, wishes->links, triple, &compiler, error))
        return false;
    const Target *target = unlisted_target(host ? host : own_host, triple, compiler, error);

    if (target != NULL)
        g_ptr_array_add(targets, (void *)target);
    return target != NULL;
}

/* `host` may be NULL. */
static bool add_targets(Host *host, const Wishes *wishes, GPtrArray *targets, GError **error)
{
    for (unsigned i = 0; TARGETS[i] != NULL; i++)
        if (wishes->targets ? is_named(wishes->targets, TARGETS[i]->name) : is_default(i))
            g_ptr_array_add(targets, (void *)TARGETS[i]);
    for (const char *const *name = wishes->targets; name != NULL && *name != NULL; name++) {
        if (canonical_name(*name, error) == NULL)
            return false;
        if (target_find(*name) == NULL && !is_named(name + 1, *name) &&
            !add_unlisted(host, wishes, *name, targets, error))
            return false;
    }
    return true;
}

bool targets_wished(const Wishes *wishes, GPtrArray *targets, GError **error)
{
    return add_targets(NULL, wishes, targets, error);
}

/* NULL on failure. */
static Platform *add_platform(Host *host, Arena *arena, const Wishes *wishes, const Target *target,
                              GPtrArray *platforms, GError **error)
{
    Platform *platform = ARENA_NEW(arena, Platform, 1);

    platform->host = host;
    platform->target = target;
    platform->suite = wishes->suite;
    g_ptr_array_add(platforms, platform);
    return choose_tools(arena, wishes, platform, error) ? platform : NULL;
}

static bool add_platforms(Host *host, Arena *arena, const Wishes *wishes, GPtrArray *platforms,
                          GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();

    if (!add_targets(host, wishes, targets, error))
        return false;
    for (unsigned i = 0; i < targets->len; i++)
        if (add_platform(host, arena, wishes, targets->pdata[i], platforms, error) == NULL)
            return false;
    return true;
}

/* A compiler for none of the default targets asks for its own. */
static bool serve_the_rest(Host *host, Arena *arena, const Wishes *wishes, GPtrArray *platforms,
                           SideSet *served, GError **error)
{
    if (wishes->targets != NULL || wishes->compilers == NULL)
        return true;
    SideSet all = SIDE_BIT(g_strv_length((char **)wishes->compilers)) - 1;

    for (unsigned i = 0; TARGETS[i] != NULL && *served != all; i++) {
        if (is_default(i))
            continue;
        Platform *platform = add_platform(host, arena, wishes, TARGETS[i], platforms, error);

        if (platform == NULL || !find_compilers(arena, wishes, platform, served, error))
            return false;
    }
    return true;
}

static bool check_served(const Wishes *wishes, const GPtrArray *platforms, SideSet served,
                         GError **error)
{
    for (unsigned i = 0; i < platforms->len * MAX_COMPILERS; i++) {
        const Platform *platform = platforms->pdata[i / MAX_COMPILERS];
        const char *lack = platform->lacks[i % MAX_COMPILERS];

        if (lack != NULL && !(served & SIDE_BIT(i % MAX_COMPILERS)))
            return FAIL(error, ERROR_ENVIRONMENT, "%s", lack);
    }
    for (unsigned i = 0; wishes->compilers != NULL && wishes->compilers[i] != NULL; i++)
        if (!(served & SIDE_BIT(i)))
            return FAIL(error, ERROR_INPUT, "'%s' does not compile for %s", wishes->compilers[i],
                        platforms->len == 1 ? ((Platform *)platforms->pdata[0])->target->name
                        : wishes->targets
                            ? "any of the targets"
                            : "any of the targets that are listed: name its triple with --target");
    for (unsigned i = 0; i < platforms->len && wishes->targets != NULL; i++)
        if (((Platform *)platforms->pdata[i])->compiler_count == 0)
            return FAIL(error, ERROR_INPUT, "none of the compilers compiles for %s",
                        ((Platform *)platforms->pdata[i])->target->name);
    return true;
}

static bool check_selectors(const Wishes *wishes, const GPtrArray *platforms, GError **error)
{
    for (unsigned i = 0; i < platforms->len; i++) {
        const Platform *platform = platforms->pdata[i];

        for (unsigned side = 0; side < platform->compiler_count; side++)
            if (platform->sides[side].selector != NULL)
                return true;
    }
    return !wishes->expands_selectors ||
           FAIL(error, ERROR_INPUT,
                "--selectors: no side has instruction selectors (clang and llc do, for x86_64 and "
                "aarch64)");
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

bool platforms_set_up(Host *host, Arena *arena, const Wishes *wishes, GPtrArray *platforms,
                      GPtrArray *notes, GError **error)
{
    SideSet served = 0;

    if (!runtimes_check(arena, wishes->runtimes, wishes->compilers, error) ||
        !add_platforms(host, arena, wishes, platforms, error))
        return false;
    /* The default sides include each target's gcc, so those without one must go first. */
    if (wishes->compilers == NULL && !keep_runnable(arena, wishes, platforms, notes, error))
        return false;
    for (unsigned i = 0; i < platforms->len; i++)
        if (!find_compilers(arena, wishes, platforms->pdata[i], &served, error))
            return false;
    if (!serve_the_rest(host, arena, wishes, platforms, &served, error) ||
        !check_served(wishes, platforms, served, error))
        return false;
    if (wishes->targets == NULL)
        drop_unasked(platforms, notes);
    if (!keep_runnable(arena, wishes, platforms, notes, error) ||
        !check_selectors(wishes, platforms, error))
        return false;
    for (unsigned i = 0; i < platforms->len; i++) {
        Platform *platform = platforms->pdata[i];

        if (!choose_reference(platform, wishes->against, error) ||
            !host_for_each(host, platform->compiler_count, probe_one, &(Probing){platform, wishes},
                           error))
            return false;
        add_engines(platform);
        note_lone_compilers(arena, wishes, platform, notes);
    }
    return true;
}

void platform_close(void *data)
{
    Platform *platform = data;

    for (unsigned i = 0; i < platform->compiler_count; i++)
        g_clear_pointer(&platform->sides[i].as_engine, g_hash_table_unref);
}
