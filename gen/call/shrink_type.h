/* The types that are one edit away from a type. */
#pragma once

#include "targets/layout.h"

/* Appends valid types. Some are no simpler: the caller's order decides. */
void shrink_type(Arena *arena, Layouts *layouts, const Type *type, GPtrArray *edited);
