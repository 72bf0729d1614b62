#include "runner/batch/link.h"

#include <inttypes.h>
#include <string.h>

#include "runner/batch/isolate.h"
#include "runner/toolchain/cache.h"
#include "runner/toolchain/words.h"

/* Paths and texts in turn, then NULL. The build embeds them. */
extern const char *const DRIVER_FILES[];

struct Linker {
    const Platform *platform;
    Arena *arena;
    Folder folder;
    const char *driver;
    GMutex lock;
    GString *stand_ins; /* C for the helpers that compilers have called and no library has */
};

static char *runtime_assembly(const Target *target)
{
    GString *text = g_string_new(NULL);

    abi_emit_prelude(text);
    abi_emit_runtime(text, target, CONVENTION_FEATURES);
    for (Convention convention = 0; convention < CONVENTION_COUNT; convention++)
        if (target_has_convention(target, convention))
            g_string_append(text, target_abi(target, convention)->probe);
    emit(text, ".data");
    emit(text, ".balign 8");
    emit(text, ".globl crosscall_probe_callees");
    g_string_append(text, "crosscall_probe_callees:\n");
    for (Convention convention = 0; convention < CONVENTION_COUNT; convention++) {
        const Abi *other = target->other_abis[convention];

        emit(text, ".dc.a %s", other ? other->probe_callee : "crosscall_probe_callee");
    }
    return g_string_free(text, FALSE);
}

static bool build_driver(Linker *linker, Words *command, const char *runtime, GError **error)
{
    Arena *arena = linker->arena;
    Child child = {0};

    for (const char *const *file = DRIVER_FILES; *file != NULL; file += 2) {
        const char *path = folder_write(arena, &linker->folder, file[0], file[1], -1, error);

        if (path == NULL)
            return false;
        if (g_str_has_suffix(path, ".c"))
            WORDS_ADD(command, path);
    }
    const char *assembly = folder_write(arena, &linker->folder, "runtime.s", runtime, -1, error);

    WORDS_ADD(command, "-I", linker->folder.path, "-o", linker->driver, assembly);
    return assembly != NULL &&
           host_run_tool(linker->platform->host, arena, words_argv(command),
                         arena_printf(arena, "build the %s driver", linker->platform->target->name),
                         &child, error);
}

static bool provide_driver(Linker *linker, GError **error)
{
    const Abi *abi = linker->platform->target->abi;
    g_autoptr(Words) command = words_new(linker->platform->link);
    g_autofree char *runtime = abi ? runtime_assembly(linker->platform->target) : g_strdup("");
    g_autofree char *sources = g_strjoinv("\n", (char **)DRIVER_FILES);

    WORDS_ADD(command, "-O2", "-r", "-nostdlib", "-U_FORTIFY_SOURCE");
    if (abi != NULL)
        WORDS_ADD(command, "-DCROSSCALL_ENGINE",
                  arena_printf(linker->arena, "-DCROSSCALL_GENERAL_REGISTERS=%u",
                               abi->general_register_count));
    g_autofree char *key =
        cache_key(words_argv(command), arena_printf(linker->arena, "%s%s", sources, runtime));
    g_autoptr(GBytes) cached = cache_get(key);
    g_autofree char *object = NULL;
    size_t size = 0;

    linker->driver = folder_path(linker->arena, &linker->folder, "driver.o");
    if (cached != NULL)
        return folder_write(linker->arena, &linker->folder, "driver.o",
                            g_bytes_get_data(cached, NULL), (gssize)g_bytes_get_size(cached),
                            error) != NULL;
    if (!build_driver(linker, command, runtime, error))
        return false;
    if (g_file_get_contents(linker->driver, &object, &size, NULL))
        cache_put(key, object, size);
    return true;
}

Linker *linker_new(const Platform *platform, GError **error)
{
    Linker *linker = g_new0(Linker, 1);

    linker->platform = platform;
    linker->arena = arena_new();
    linker->stand_ins = g_string_new(NULL);
    g_mutex_init(&linker->lock);
    if (!host_make_folder(platform->host, &linker->folder, error) || !provide_driver(linker, error))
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

/* Only GNU C has a use for the names, or a way to define them. */
static void name_slots(GString *text, const Platform *platform, const Buffers *buffers)
{
    bool is_needed = false;

    for (unsigned i = 0; i < platform->compiler_count; i++)
        is_needed |= platform->sides[i].family->syntax != SYNTAX_STANDARD;
    for (unsigned i = 0; is_needed && i < 2 * buffers->slot_count; i++) {
        const char *buffer = i % 2 ? "crosscall_out" : "crosscall_in";
        uint64_t slot = buffers->slots[i / 2];

        g_string_append_printf(text,
                               "__asm__(\".globl %1$s_%2$" PRIu64 "\\n.set %1$s_%2$" PRIu64
                               ", %1$s + %2$" PRIu64 "\");\n",
                               buffer, slot);
    }
}

static void name_calls(GString *text, const Platform *platform, unsigned case_count)
{
    bool is_needed = false;

    for (unsigned i = 0; i < platform->compiler_count; i++)
        is_needed |= (platform->sides[i].emitter->manners & CALLS_BY_NAME) != 0;
    if (!is_needed || platform->target->abi == NULL)
        return;
    g_string_append(text, "__asm__(\".pushsection .text\\n.balign 16\\n\"\n");
    for (unsigned i = 0; i < case_count; i++)
        g_string_append_printf(text, "\".globl " CALL_SYMBOL "%u\\n" CALL_SYMBOL "%u:\\n\"\n", i,
                               i);
    APPEND(text, "\"", platform->target->abi->jump, "\\n.popsection\");\n");
}

/* The C file that holds the plan, the buffers and the list of sides. */
static GString *plan_source(const Platform *platform, const Parts *parts, const char *stand_ins)
{
    GString *text = g_string_new("void crosscall_missing_helper(const char *);\n");
    g_autofree char *plan = g_strdelimit(g_strdup(parts->plan), "\n", ' ');

    g_string_append_printf(text, "%sconst char crosscall_plan[] = \"%u ", stand_ins,
                           platform->side_count);
    for (const Side *side = platform->sides; side < platform->sides + platform->side_count; side++)
        g_string_append_printf(
            text, "%d %d %u %u ", side_is_engine(side),
            (int)(side->variant - platform->target->variants), side->variant->vector_bytes,
            side_is_engine(side) ? KEEPS_NARROW : side->emitter->manners | side->manners);
    g_string_append_printf(text, "%s\";\n", plan);
    for (unsigned i = 0; i < platform->side_count; i++)
        g_string_append_printf(text, "extern const void *const " SIDE_SYMBOL "%u[];\n", i);
    g_string_append(text, "const void *const crosscall_sides[] = {");
    for (unsigned i = 0; i < platform->side_count; i++)
        g_string_append_printf(text, parts->objects[i] ? SIDE_SYMBOL "%u, " : "0 /* %u */, ", i);
    list_copies(g_string_append(text, "};\n"), platform, parts->objects);
    /* A mismatched callee may write through the address of a buffer, or of its page, that a caller
     * left in a register. So the buffers have whole pages. */
    g_string_append_printf(
        text,
        "enum { PAGE = %d, SIZE = %" PRIu64 " };\n"
        "const unsigned crosscall_buffer_bytes = SIZE;\n"
        "_Alignas(PAGE) unsigned char crosscall_in[SIZE] = {0}, crosscall_out[SIZE] = {0};\n"
        "_Alignas(PAGE) void (*crosscall_callee)(void);\n"
        "_Alignas(PAGE) unsigned crosscall_case, crosscall_faults;\n",
        BUFFER_ALIGN_BYTES, round_up(parts->buffers.size_bytes + 1, BUFFER_ALIGN_BYTES));
    name_slots(text, platform, &parts->buffers);
    name_calls(text, platform, parts->case_count);
    return text;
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
