/* The reader and the engine, on C text. */
#pragma once

#include "gen/suite.h"
#include "tests/support/test.h"

/* The one function that `text` declares. */
const Signature *parse_one(Arena *arena, const char *target, const char *text);

/* `expected` lists the arguments, then " -> " and the result if there is one. A value's pieces are
 * joined by ":". "-" is nowhere, and "?" is where the ABI falls silent. `target` may be followed by
 * a slash and a variant. */
void assert_placement(const char *target, const char *text, const char *expected);
/* Of the first argument: "size/alignment", then each field's offset in bits; or "?". */
void assert_layout(const char *target, const char *text, const char *expected);
