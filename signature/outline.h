/* The types of a header by their names, where they are declared, and what uses them. It holds no
 * sizes: each compiler is asked for those, on the header itself. */
#pragma once

#include <stdbool.h>

#include "signature/arena.h"
#include "signature/feature.h"

typedef struct {
    const char *name, *file;
    unsigned line;
} Location;

typedef enum { MEMBER_PLAIN, MEMBER_BIT_FIELD, MEMBER_FLEXIBLE } MemberForm;

typedef struct {
    const char *path; /* as offsetof takes it: "a", or "inner[0].b" in a type with no name */
    MemberForm form;
} OutlineMember;

typedef enum {
    ENTITY_FUNCTION,
    ENTITY_DEFINITION, /* of a struct, union or enum; by its typedef, if it has no tag */
    ENTITY_TYPEDEF,
} EntityKind;

typedef struct Entity Entity;

typedef struct EntityUse {
    const Entity *user;
    bool is_by_value;
    const struct EntityUse *next;
} EntityUse;

struct Entity {
    EntityKind kind;
    unsigned index;
    Location location;
    const char *spelling; /* as sizeof takes it; NULL if it has no layout */
    const char *text;     /* its declaration, as the user wrote it */
    bool is_own;          /* declared in a selected file, and not just reached */
    FeatureSet features;  /* that its layout rests on, as far as they can be read */
    const OutlineMember *members;
    unsigned member_count;
    const Entity *aliased; /* what a typedef names, or has an array of; or NULL */
    const EntityUse *uses;
};

typedef struct {
    const char *path;
    const char *const *flags; /* -I, -D and -include, as it was read; each is one word */
    const Entity *const *entities;
    unsigned count;
} Outline;
