/* The sides of one platform. */
#pragma once

#include "runner/toolchain/platform.h"
#include "runner/toolchain/wishes.h"

/* Gives it the compilers that compile for its target, and marks them in `served`, by compiler as
 * given. */
bool roster_find(Arena *arena, const Wishes *wishes, Platform *platform, SideSet *served,
                 GError **error);
/* Once the platform is sure to take part: probes its compilers, and adds the engines. `notes` gets
 * a line for each compiler that meets none of the others. */
bool roster_complete(Arena *arena, const Wishes *wishes, Platform *platform, GPtrArray *notes,
                     GError **error);
