/* The campaign's end of the guide: a libFuzzer process that mutates cases, and passes on those
 * that cover something new. It works only when asked, so its answers follow from the seed. */
#pragma once

#include "runner/campaign/guide/messages.h"

typedef struct Guide Guide;

/* `seeds` are cases to start from, which must outlive it. */
Guide *guide_new(const Suite *suite, const Target *target, Briefing briefing,
                 const GPtrArray *seeds);
void guide_free(Guide *guide);

/* Appends `count` cases, few of which have one of the Patterns. */
bool guide_draw(Guide *guide, Arena *arena, const GArray *patterns, unsigned count,
                GPtrArray *cases, GError **error);

/* The program's path, which the caller frees. NULL if it is missing. */
char *guide_find(GError **error);
