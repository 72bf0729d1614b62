#include "signature/arena.h"

#include <string.h>

enum { BLOCK_BYTES = 16 * 1024, GRAIN_BYTES = 16 };

struct Arena {
    GSList *blocks, *children;
    char *next;
    size_t left_bytes;
};

Arena *arena_new(void)
{
    return g_new0(Arena, 1);
}

void arena_free(Arena *arena)
{
    g_slist_free_full(arena->children, (GDestroyNotify)arena_free);
    g_slist_free_full(arena->blocks, g_free);
    g_free(arena);
}

Arena *arena_child(Arena *parent)
{
    parent->children = g_slist_prepend(parent->children, arena_new());
    return parent->children->data;
}

void *arena_alloc(Arena *arena, size_t size_bytes)
{
    size_t taken = (size_bytes / GRAIN_BYTES + 1) * GRAIN_BYTES;

    if (taken > arena->left_bytes) {
        arena->left_bytes = MAX(taken, BLOCK_BYTES);
        arena->next = g_malloc0(arena->left_bytes);
        arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    }
    arena->next += taken;
    arena->left_bytes -= taken;
    return arena->next - taken;
}

void *arena_memdup(Arena *arena, const void *data, size_t size_bytes)
{
    void *copy = arena_alloc(arena, size_bytes);

    return size_bytes == 0 ? copy : memcpy(copy, data, size_bytes);
}

const char *arena_strdup(Arena *arena, const char *text)
{
    return text == NULL ? NULL : arena_memdup(arena, text, strlen(text) + 1);
}

const char *arena_valid_text(Arena *arena, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    return arena_strdup(arena, valid);
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_strdup(arena, text);
}
