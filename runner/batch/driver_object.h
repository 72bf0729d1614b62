/* The driver as one object file for a target. */
#pragma once

#include "runner/toolchain/platform.h"

/* Builds it in `folder`, or takes it from the cache. Returns its path, or NULL on error. */
const char *provide_driver(const Platform *platform, Arena *arena, const Folder *folder,
                           GError **error);
