/* Memory that is released all at once. An arena belongs to one thread at a time. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* An arena for another thread, which is freed with its parent. */
Arena *arena_child(Arena *parent);

/* The memory is zeroed. */
void *arena_alloc(Arena *arena, size_t size_bytes);
void *arena_memdup(Arena *arena, const void *data, size_t size_bytes);
/* NULL stays NULL. */
const char *arena_strdup(Arena *arena, const char *text);
/* As UTF-8, for a message that may quote a path in any encoding. */
const char *arena_valid_text(Arena *arena, const char *text);
const char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

#define ARENA_NEW(arena, T, count) ((T *)arena_alloc((arena), sizeof(T) * (count)))
#define ARENA_DUP(arena, T, items, count) ((T *)arena_memdup((arena), (items), sizeof(T) * (count)))

/* Source is written by the megabyte, and these take a fraction of printf's time. */
const char *arena_number(Arena *arena, uint64_t number);
const char *arena_join(Arena *arena, const char *const *texts, size_t count);
void append_texts(GString *out, const char *const *texts, size_t count);

#define TEXTS(...)                                                                                 \
    (const char *const[]){__VA_ARGS__}, G_N_ELEMENTS(((const char *const[]){__VA_ARGS__}))
#define JOIN(arena, ...) arena_join((arena), TEXTS(__VA_ARGS__))
#define APPEND(out, ...) append_texts((out), TEXTS(__VA_ARGS__))
