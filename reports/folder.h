/* The output folder. Every file in it is replaced atomically. */
#pragma once

#include "corpus/run.h"

typedef struct {
    const char *name, *text;
} NamedText;

/* The sources and repro.sh, ending in an entry with no name. */
const NamedText *reproducer_files(Arena *arena, const Finding *finding,
                                  const Reproducer *reproducer);

bool prepare_output(const char *folder, GError **error);
bool save_text(const char *path, const char *text, GError **error);
/* findings/ID/. */
bool save_finding(const char *folder, const Finding *finding, GError **error);
