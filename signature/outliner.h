/* The reader's part that fills in an Outline. */
#pragma once

#include <clang-c/Index.h>

#include "signature/read.h"

/* `functions` has each selected Function. The types that `own_files` declare are taken even
 * if none reaches them, unless the source has `only`. */
Outline outline_unit(Arena *arena, const Source *source, CXTranslationUnit unit,
                     const GPtrArray *functions, GHashTable *own_files);
