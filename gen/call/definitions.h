/* The types that a file in another language has defined so far. */
#pragma once

#include "gen/call/script.h"

typedef struct {
    GString *out; /* the file */
    Arena *arena;
    Layouts *layouts;
    /* Their names. Types that are written alike share one definition. */
    GHashTable *by_type, *by_text;
} Definitions;

/* Begins the file with `head`. */
Definitions definitions_new(GString *out, Arena *arena, const Target *target, const char *head);
void definitions_clear(Definitions *types);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Definitions, definitions_clear)

/* The first reason that `obstacle` gives against the type of a value, or NULL. */
const char *first_obstacle(const Signature *signature, const char *(*obstacle)(const Type *type));
