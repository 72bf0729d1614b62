#include "runner/toolchain/setup.h"

#include "runner/toolchain/roster.h"
#include "runner/toolchain/runtime.h"

static bool require_tools(const Platform *platform, GError **error)
{
    if (require_program(platform->link[0], error) &&
        (platform->run[0] == NULL || require_program(platform->run[0], error)))
        return true;
    g_prefix_error(error, "cannot run %s tests: ", platform->target->name);
    return false;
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

/* NULL on failure. */
static Platform *add_platform(Host *host, Arena *arena, const Wishes *wishes, const Target *target,
                              GPtrArray *platforms, GError **error)
{
    Platform *platform = ARENA_NEW(arena, Platform, 1);

    platform->host = host;
    platform->target = target;
    platform->suite = wishes->suite;
    g_ptr_array_add(platforms, platform);
    return tools_wished(arena, wishes, target, &platform->link, &platform->run, error) ? platform
                                                                                       : NULL;
}

static bool add_platforms(Host *host, Arena *arena, const Wishes *wishes, GPtrArray *platforms,
                          GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();

    if (!targets_wished_on(host, wishes, targets, error))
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
        if (target_is_default(TARGETS[i]))
            continue;
        Platform *platform = add_platform(host, arena, wishes, TARGETS[i], platforms, error);

        if (platform == NULL || !roster_find(arena, wishes, platform, served, error))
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
        if (!roster_find(arena, wishes, platforms->pdata[i], &served, error))
            return false;
    if (!serve_the_rest(host, arena, wishes, platforms, &served, error) ||
        !check_served(wishes, platforms, served, error))
        return false;
    if (wishes->targets == NULL)
        drop_unasked(platforms, notes);
    if (!keep_runnable(arena, wishes, platforms, notes, error) ||
        !check_selectors(wishes, platforms, error))
        return false;
    wishes_note_surprises(arena, wishes, notes);
    for (unsigned i = 0; i < platforms->len; i++)
        if (!roster_complete(arena, wishes, platforms->pdata[i], notes, error))
            return false;
    return true;
}
