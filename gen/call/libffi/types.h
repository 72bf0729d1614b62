/* C's types as `ffi_type` objects, and their layout as libffi has it. */
#pragma once

#include "gen/call/definitions.h"

/* What a file begins with. */
extern const char LIBFFI_HEAD[];

/* Appends the definitions that are still missing, and returns an `ffi_type *`. No array has one. */
const char *libffi_type(Definitions *types, const Type *type);
/* Why it is not described, or NULL. */
const char *libffi_type_obstacle(const Type *type);
/* Appends FACT_COUNT and `void store_facts(unsigned *)`, which gives zeros for the types that are
 * not `wanted`. NULL wants all. */
void libffi_append_facts(Definitions *types, const Script *script, const bool *wanted);
