/* C's types in Rust, and their layout as rustc has it. */
#pragma once

#include "gen/call/script.h"

typedef struct {
    GString *out; /* takes the definitions */
    Arena *arena;
    Layouts *layouts;
    GHashTable *by_type, *by_text; /* the names that were given */
} RustTypes;

/* Begins a file in `out`. */
RustTypes rust_types_new(GString *out, Arena *arena, const Target *target);
void rust_types_clear(RustTypes *types);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RustTypes, rust_types_clear)

/* Appends the definitions that are still missing, and returns the type's name. */
const char *rust_type(RustTypes *types, const Type *type);
/* The integer that holds the bits of a type which is `MaybeUninit` of an enum; else NULL. */
const char *rust_enum_bits(RustTypes *types, const Type *type);
/* Why Rust cannot say it, or NULL. */
const char *rust_type_obstacle(const Type *type);
/* Appends the static FACTS, with zeros for the types that are not `wanted`. NULL wants all. */
void rust_append_facts(RustTypes *types, const Script *script, const bool *wanted);
