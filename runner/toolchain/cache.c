#include "runner/toolchain/cache.h"

#include <glib/gstdio.h>

/* They change a compiler's flags, its headers, or the programs and libraries that it is made of. */
static const char *const VARIABLES[] = {
    "CCC_OVERRIDE_OPTIONS", "CLANG_NO_DEFAULT_CONFIG", "CPATH",           "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",   "COMPILER_PATH",           "GCC_EXEC_PREFIX", "LD_LIBRARY_PATH",
};

char *cache_key(const char *const *command, const char *question)
{
    g_autoptr(GString) text = g_string_new(question);

    for (size_t i = 0; i < G_N_ELEMENTS(VARIABLES); i++)
        if (g_getenv(VARIABLES[i]) != NULL)
            g_string_append_printf(text, "\n%s=%s", VARIABLES[i], g_getenv(VARIABLES[i]));
    for (const char *const *word = command; *word != NULL; word++) {
        g_autofree char *program = g_find_program_in_path(*word);
        GStatBuf status = {0};

        g_stat(program ? program : *word, &status);
        g_string_append_printf(text, "\n%s %lld %lld.%ld", program ? program : *word,
                               (long long)status.st_size, (long long)status.st_mtim.tv_sec,
                               status.st_mtim.tv_nsec);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
}

static char *path_of(const char *key)
{
    return g_build_filename(g_get_user_cache_dir(), "crosscall", key, NULL);
}

GBytes *cache_get(const char *key)
{
    g_autofree char *path = path_of(key);
    char *data = NULL;
    size_t size = 0;

    return g_file_get_contents(path, &data, &size, NULL) ? g_bytes_new_take(data, size) : NULL;
}

void cache_put(const char *key, const char *data, size_t size)
{
    g_autofree char *path = path_of(key);
    g_autofree char *folder = g_path_get_dirname(path);

    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents_full(path, data, (gssize)size,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600,
                             NULL);
}
