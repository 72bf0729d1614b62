#include "runner/batch/driver_object.h"

#include "runner/toolchain/cache.h"
#include "runner/toolchain/words.h"

#define OBJECT_NAME "driver.o"

/* Paths and texts in turn, then NULL. The build embeds them. */
extern const char *const DRIVER_FILES[];

/* Of the members of the driver's Probe, for every ABI's probe.s. */
static void emit_probe_offsets(GString *text)
{
    emit(text, ".set PROBE_CALLEE, 0");
    emit(text, ".set PROBE_HOOK, 8");
    emit(text, ".set PROBE_STACK, 16");
    emit(text, ".set PROBE_STACK_BYTES, 24");
    emit(text, ".set PROBE_PHASE, 32");
    emit(text, ".set PROBE_VECTOR_BYTES, 40");
    emit(text, ".set PROBE_TO_LOAD, 64");
    emit(text, ".set PROBE_SAVED, PROBE_TO_LOAD + %d", IMAGE_BYTES);
}

static char *runtime_assembly(const Target *target)
{
    GString *text = g_string_new(NULL);

    abi_emit_prelude(text);
    abi_emit_runtime(text, target, CONVENTION_FEATURES);
    emit_probe_offsets(text);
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

static bool add_sources(Words *command, Arena *arena, const Folder *folder, const char *runtime,
                        GError **error)
{
    for (const char *const *file = DRIVER_FILES; *file != NULL; file += 2) {
        const char *path = folder_write(arena, folder, file[0], file[1], -1, error);

        if (path == NULL)
            return false;
        if (g_str_has_suffix(path, ".c"))
            WORDS_ADD(command, path);
    }
    const char *assembly = folder_write(arena, folder, "runtime.s", runtime, -1, error);

    WORDS_ADD(command, "-I", folder->path, assembly);
    return assembly != NULL;
}

const char *provide_driver(const Platform *platform, Arena *arena, const Folder *folder,
                           GError **error)
{
    const Abi *abi = platform->target->abi;
    g_autoptr(Words) command = words_new(platform->link);
    g_autofree char *runtime = abi ? runtime_assembly(platform->target) : g_strdup("");
    g_autofree char *sources = g_strjoinv("\n", (char **)DRIVER_FILES);

    WORDS_ADD(command, "-O2", "-r", "-nostdlib", "-U_FORTIFY_SOURCE");
    if (abi != NULL)
        WORDS_ADD(
            command, "-DCROSSCALL_ENGINE",
            arena_printf(arena, "-DCROSSCALL_GENERAL_REGISTERS=%u", abi->general_register_count));
    g_autofree char *key = cache_key(words_argv(command), JOIN(arena, sources, runtime));
    g_autoptr(GBytes) cached = cache_get(key);

    if (cached != NULL)
        return folder_write(arena, folder, OBJECT_NAME, g_bytes_get_data(cached, NULL),
                            (gssize)g_bytes_get_size(cached), error);
    const char *path = folder_path(arena, folder, OBJECT_NAME);
    g_autofree char *object = NULL;
    size_t size = 0;
    Child child = {0};

    if (!add_sources(WORDS_ADD(command, "-o", path), arena, folder, runtime, error) ||
        !host_run_tool(platform->host, arena, words_argv(command),
                       JOIN(arena, "build the ", platform->target->name, " driver"), &child, error))
        return NULL;
    if (g_file_get_contents(path, &object, &size, NULL))
        cache_put(key, object, size);
    return path;
}
