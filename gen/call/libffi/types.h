/* C's types as `ffi_type` objects, and their layout as libffi has it. */
#pragma once

#include "gen/call/script.h"

typedef struct {
    GString *out; /* takes the definitions */
    Arena *arena;
    Layouts *layouts;
    GHashTable *by_type, *by_text; /* the addresses of the structs that were defined */
} FfiTypes;

/* Begins a file in `out`. */
FfiTypes libffi_types_new(GString *out, Arena *arena, const Target *target);
void libffi_types_clear(FfiTypes *types);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FfiTypes, libffi_types_clear)

/* Appends the definitions that are still missing, and returns an `ffi_type *`. No array has one. */
const char *libffi_type(FfiTypes *types, const Type *type);
/* Why it is not described, or NULL. */
const char *libffi_type_obstacle(const Type *type);
/* Appends FACT_COUNT and `void store_facts(unsigned *)`, which gives zeros for the types that are
 * not `wanted`. NULL wants all. */
void libffi_append_facts(FfiTypes *types, const Script *script, const bool *wanted);
