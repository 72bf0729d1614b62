/* Which platforms take part in a run. */
#pragma once

#include "runner/toolchain/platform.h"
#include "runner/toolchain/wishes.h"

/* Appends a Platform for each target. `notes` gets a line for each thing that may not go as the
 * user expects, such as a default that was left out. */
bool platforms_set_up(Host *host, Arena *arena, const Wishes *wishes, GPtrArray *platforms,
                      GPtrArray *notes, GError **error);
