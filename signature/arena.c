#include "signature/arena.h"

#include <string.h>

/* Most arenas hold little, so blocks start small. */
enum { FIRST_BLOCK_BYTES = 1000, MAX_BLOCK_BYTES = 64 * 1024, GRAIN_BYTES = 16 };

struct Arena {
    GSList *blocks, *children;
    char *next;
    size_t left_bytes, held_bytes;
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

static void *take(Arena *arena, size_t size_bytes)
{
    size_t taken = (size_bytes / GRAIN_BYTES + 1) * GRAIN_BYTES;

    if (taken > arena->left_bytes) {
        arena->left_bytes =
            MAX(taken, CLAMP(4 * arena->held_bytes, FIRST_BLOCK_BYTES, MAX_BLOCK_BYTES));
        arena->held_bytes += arena->left_bytes;
        arena->next = g_malloc(arena->left_bytes);
        arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    }
    arena->next += taken;
    arena->left_bytes -= taken;
    return arena->next - taken;
}

void *arena_alloc(Arena *arena, size_t size_bytes)
{
    return memset(take(arena, size_bytes), 0, size_bytes);
}

void *arena_memdup(Arena *arena, const void *data, size_t size_bytes)
{
    void *copy = take(arena, size_bytes);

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

const char *arena_join(Arena *arena, const char *const *texts, size_t count)
{
    size_t length = 0;

    for (size_t i = 0; i < count; i++)
        length += strlen(texts[i]);
    char *joined = take(arena, length + 1), *end = joined;

    for (size_t i = 0; i < count; i++)
        end = g_stpcpy(end, texts[i]);
    return joined;
}

const char *arena_number(Arena *arena, uint64_t number)
{
    char digits[sizeof "18446744073709551615"] = "", *first = digits + sizeof digits - 1;

    do
        *--first = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    return arena_strdup(arena, first);
}

void append_texts(GString *out, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_string_append(out, texts[i]);
}
