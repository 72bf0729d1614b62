/* The reader's part that fills in an Outline. */
#pragma once

#include <clang-c/Index.h>

#include "signature/read.h"

/* Where a Type belongs that is still to be read, since that may take a second parse. */
typedef struct {
    CXType from;
    const Type **to;
} TypeSlot;

/* `functions` has each selected Function. The types that `own_files` declare are taken even
 * if none reaches them, unless the source has `only`. Appends to `slots`. */
Outline outline_unit(Arena *arena, const Source *source, CXTranslationUnit unit,
                     const GPtrArray *functions, GHashTable *own_files, GArray *slots);
