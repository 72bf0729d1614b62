/* The types of a header by their names, where they are declared, and what uses them. Each compiler
 * is asked for their layouts, on the header itself. */
#pragma once

#include <stdbool.h>

#include "signature/type.h"

typedef struct {
    const char *name, *file;
    unsigned line;
} Location;

/* libclang's layout. It judges nobody, and only tells where a side is worth a closer look. */
typedef struct {
    uint64_t offset_bits, size_bits, align_bytes;
} Reading;

typedef enum { MEMBER_PLAIN, MEMBER_BIT_FIELD, MEMBER_FLEXIBLE } MemberForm;

typedef struct {
    const char *path; /* as offsetof takes it: "a", or "inner[0].b" in a type with no name */
    MemberForm form;
    Reading reading;
    const Type *type; /* NULL if it cannot be read */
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
    const char *excess;   /* the limit that it is past, or NULL; if so its members are left out */
    const char *text;     /* its declaration, as the user wrote it */
    bool is_own;          /* declared in a selected file, and not just reached */
    const Type *type;     /* NULL if it has no layout, or cannot be read */
    Reading reading;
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
    bool is_joint; /* the files of -include are the user's as much as `path` is */
} Outline;

/* The names of the functions that reach a type, in the header's order. The caller frees the array.
 */
GPtrArray *functions_reaching(const Outline *outline, const Entity *type, bool by_value);
