#include "runner/batch/link.h"

#include <string.h>

#include "runner/batch/driver_object.h"
#include "runner/toolchain/words.h"

struct Linker {
    const Platform *platform;
    Arena *arena;
    Folder folder;
    const char *driver;
    GMutex lock;
    GString *stand_ins; /* C for the helpers that compilers have called and no library has */
};

Linker *linker_new(const Platform *platform, GError **error)
{
    Linker *linker = g_new0(Linker, 1);

    linker->platform = platform;
    linker->arena = arena_new();
    linker->stand_ins = g_string_new(NULL);
    g_mutex_init(&linker->lock);
    if (host_make_folder(platform->host, &linker->folder, error))
        linker->driver = provide_driver(platform, linker->arena, &linker->folder, error);
    if (linker->driver == NULL)
        g_clear_pointer(&linker, linker_free);
    return linker;
}

void linker_free(Linker *linker)
{
    folder_remove(&linker->folder);
    g_mutex_clear(&linker->lock);
    g_string_free(linker->stand_ins, TRUE);
    arena_free(linker->arena);
    g_free(linker);
}

#define UNDEFINED "undefined (?:reference to .|symbol: )"

/* With a stand-in, only the calls that reach a missing helper are lost, and not the batch. */
static void add_stand_ins(Linker *linker, const char *log)
{
    /* If the driver lacks something too, a plain name is the C library's and no helper's. */
    g_autoptr(GRegex) pattern = g_regex_new(
        strstr(log, linker->driver) ? UNDEFINED "(_\\w+)" : UNDEFINED "(?!crosscall_)(\\w+)", 0, 0,
        NULL);
    g_autoptr(GMatchInfo) match = NULL;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&linker->lock);

    for (g_regex_match(pattern, log, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *line =
            g_strdup_printf("void %s(void) { crosscall_missing_helper(\"%s\"); }\n", name, name);

        if (strstr(linker->stand_ins->str, line) == NULL)
            g_string_append(linker->stand_ins, line);
    }
}

static const char *current_stand_ins(Linker *linker, Arena *arena)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&linker->lock);

    return arena_strdup(arena, linker->stand_ins->str);
}

static const char *explain_failure(Arena *arena, const Platform *platform, const Parts *parts,
                                   const Child *child)
{
    g_autoptr(GString) log = g_string_new(child->err);

    for (unsigned i = 0; i < platform->side_count; i++)
        if (parts->objects[i] != NULL)
            g_string_replace(log, parts->objects[i],
                             arena_printf(arena, "the object of '%s'", platform->sides[i].name), 0);
    return arena_printf(arena,
                        "%s cannot link the sides (--link chooses another command): %s\n%.1000s",
                        platform->link[0], child_ending(arena, child), log->str);
}

/* A runtime library may call libm, as compiler-rt's complex division does. */
static bool has_runtimes(const Platform *platform)
{
    for (unsigned i = 0; i < platform->compiler_count; i++)
        if (platform->sides[i].runtime != NULL)
            return true;
    return false;
}

bool linker_link(Linker *linker, Arena *arena, const Parts *parts, const char **program,
                 const char **complaint, GError **error)
{
    const Platform *platform = linker->platform;
    const char *stand_ins = current_stand_ins(linker, arena);
    g_autoptr(GString) plan = plan_source(platform, parts, stand_ins);
    const char *plan_path =
        folder_write(arena, parts->folder, "plan.c", plan->str, (gssize)plan->len, error);
    g_autoptr(Words) command = words_new(platform->link);
    Child child = {0};

    if (plan_path == NULL)
        return false;
    *program = folder_path(arena, parts->folder, "test");
    WORDS_ADD(command, "-w", "-o", *program, linker->driver, plan_path);
    for (unsigned i = 0; i < platform->side_count; i++)
        WORDS_ADD(command, parts->objects[i]);
    WORDS_ADD(command, has_runtimes(platform) ? "-lm" : NULL);
    if (!host_run(platform->host, arena, words_argv(WORDS_ADD(command, "-latomic")), &child, error))
        return false;
    if (child_succeeded(&child))
        return true;
    add_stand_ins(linker, child.err);
    if (!g_str_equal(stand_ins, current_stand_ins(linker, arena)))
        return linker_link(linker, arena, parts, program, complaint, error);
    *program = NULL;
    *complaint = explain_failure(arena, platform, parts, &child);
    return true;
}
