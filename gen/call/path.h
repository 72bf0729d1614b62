/* The driver's paths into a value, which are field and element numbers. */
#pragma once

#include "signature/signature.h"

typedef struct {
    const char *text; /* in the signature's own names, such as "a0.b[1]" */
    const Type *type;
    const Type *record; /* that holds it directly, or NULL */
    const Member *member;
} Destination;

Destination follow_path(Arena *arena, const Signature *signature, unsigned value,
                        char *const *steps);
/* "size", "bit offset" and so on. */
const char *fact_name(const char *number);
