/* A command line under construction. It borrows its words, and always ends in NULL. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef GPtrArray Words;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Words, g_ptr_array_unref)

static inline Words *words_extend(Words *words, const char *const *more)
{
    for (; *more != NULL; more++)
        g_ptr_array_add(words, (void *)*more);
    return words;
}

static inline Words *words_new(const char *const *first)
{
    return words_extend(g_ptr_array_new_null_terminated(16, NULL, TRUE), first);
}

static inline const char *const *words_argv(const Words *words)
{
    return (const char *const *)words->pdata;
}

static inline bool any_word_has(const char *const *words, const char *text)
{
    while (*words != NULL && strstr(*words, text) == NULL)
        words++;
    return *words != NULL;
}

/* As clang, flang and rustc spell it. */
static inline bool words_name_target(const char *const *words)
{
    while (*words != NULL && !g_regex_match_simple("^--?target(=|$)", *words, G_REGEX_RAW, 0))
        words++;
    return *words != NULL;
}

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})
#define WORDS_ADD(words, ...) words_extend((words), ARGV(__VA_ARGS__))
