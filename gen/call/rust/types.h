/* C's types in Rust, and their layout as rustc has it. */
#pragma once

#include "gen/call/definitions.h"

/* What a file begins with. */
extern const char RUST_HEAD[];

/* Appends the definitions that are still missing, and returns the type's name. */
const char *rust_type(Definitions *types, const Type *type);
/* The integer that holds the bits of a type which is `MaybeUninit` of an enum; else NULL. */
const char *rust_enum_bits(Definitions *types, const Type *type);
/* Why Rust cannot say it, or NULL. */
const char *rust_type_obstacle(const Type *type);
/* Appends the static FACTS, with zeros for the types that are not `wanted`. NULL wants all. */
void rust_append_facts(Definitions *types, const Script *script, const bool *wanted);
