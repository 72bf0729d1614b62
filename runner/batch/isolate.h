/* Keeps apart the symbols of sides that end up in one program. */
#pragma once

#include "runner/toolchain/platform.h"

/* Gives a side's object its own copy of its runtime library, if it has one, and hides all but its
 * tables and any names that it shares. Returns the new object. */
const char *isolate_side(const Platform *platform, Arena *arena, unsigned side, const char *object,
                         GError **error);
/* Replaces, among these objects by side, each isolated one that SHARES_NAMES. The new one also
 * has a copy of each side that calls it, bound to its symbols, and exports only the tables. */
bool join_callers(const Platform *platform, Arena *arena, const char **objects, GError **error);
/* Appends the C that defines `crosscall_copies`. */
void list_copies(GString *text, const Platform *platform, const char *const *objects);
