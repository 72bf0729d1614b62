/* Runs a test program, and reads what its driver says. */
#pragma once

#include "runner/batch/batch.h"

typedef struct {
    const Platform *platform;
    const char *path;
} Program;

/* Takes in the failures of the cases from `next` on that were finished, and returns the first that
 * was not. */
unsigned read_driver_lines(Arena *arena, const char *output, unsigned sides, unsigned next,
                           unsigned end, GArray *const *failures);
/* Runs the cases from `first` up to `end`, appending each one's Failures to its array in
 * `failures`. A case that kills the process costs no other result. `ran` is by case. */
bool program_check(const Program *program, Arena *arena, unsigned first, unsigned end,
                   const SideSet *ran, GArray *const *failures, GError **error);
/* As much as the driver could say. NULL on error. */
const char *program_observe(const Program *program, Arena *arena, unsigned index, GError **error);
