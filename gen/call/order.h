/* The one order of simplicity that every reduction descends. */
#pragma once

#include "signature/signature.h"

/* A plain long or double: it only takes up a register or a stack slot. */
bool type_is_filler(const Type *type);
/* Neither void nor a filler. */
bool type_is_of_interest(const Type *type);
/* Itself, and its elements and members at every depth. */
unsigned type_part_count(const Type *type);

/* Simpler is smaller under strcmp, and equal only for equal types. Rare features weigh most,
 * then the number of parts, then their kinds and numbers. Names do not count. */
const char *type_key(Arena *arena, const Type *type);
const char *signature_key(Arena *arena, const Signature *signature);
