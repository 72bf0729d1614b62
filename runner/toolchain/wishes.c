#include "runner/toolchain/wishes.h"

#include <string.h>

#include "runner/toolchain/side.h"
#include "runner/toolchain/unlisted.h"

enum { QUESTION_TIMEOUT_S = 60 };

bool target_is_default(const Target *target)
{
    return target == TARGETS[0] || target == TARGETS[1] || target_is_native(target);
}

/* An unlisted triple may share the host's processor and not its C library. */
static bool is_hosts_own(const Target *target)
{
    return target->is_spirv || (target_is_native(target) && target_find(target->name) != NULL);
}

const char *target_gcc(Arena *arena, const Target *target)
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

bool tools_wished(Arena *arena, const Wishes *wishes, const Target *target,
                  const char *const **link, const char *const **run, GError **error)
{
    /* A static program runs wherever the target's own libraries are not installed. */
    const char *linker[] = {target_gcc(arena, target), is_hosts_own(target) ? "-no-pie" : "-static",
                            NULL};
    const char *emulator[] = {target_is_native(target) ? NULL : target->emulator, NULL};

    *link = arena_memdup(arena, linker, sizeof linker);
    *run = arena_memdup(arena, emulator, sizeof emulator);
    return read_choice(arena, wishes->links, target->name, link, error) &&
           read_choice(arena, wishes->runs, target->name, run, error);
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

bool targets_wished_on(Host *host, const Wishes *wishes, GPtrArray *targets, GError **error)
{
    for (unsigned i = 0; TARGETS[i] != NULL; i++)
        if (wishes->targets ? is_named(wishes->targets, TARGETS[i]->name)
                            : target_is_default(TARGETS[i]))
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
    return targets_wished_on(NULL, wishes, targets, error);
}

/* "x86-64" has the form of a triple, and so is not refused as an unknown target. */
static void note_unused(Arena *arena, const Wishes *wishes, const char *const *choices,
                        GPtrArray *notes)
{
    for (; choices != NULL && *choices != NULL; choices++) {
        const char *name = arena_printf(arena, "%.*s", (int)strcspn(*choices, "="), *choices);

        if (target_find(name) == NULL && !is_named(wishes->targets, name))
            g_ptr_array_add(notes, (void *)JOIN(arena, "'", *choices, "' is not used: ", name,
                                                " is not among the targets"));
    }
}

void wishes_note_surprises(Arena *arena, const Wishes *wishes, GPtrArray *notes)
{
    const char *override = g_getenv("CCC_OVERRIDE_OPTIONS");

    note_unused(arena, wishes, wishes->links, notes);
    note_unused(arena, wishes, wishes->runs, notes);
    if (override != NULL && *override != '\0')
        g_ptr_array_add(notes, "CCC_OVERRIDE_OPTIONS changes every clang's flags, which findings "
                               "and reproducers will not show");
}
