/* What the fuzz targets for crosscall's own readers share. scripts/fuzz-self runs them. */
#pragma once

#include "gen/suite.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Up to the first NUL, as the readers get it. */
const char *text_of_input(Arena *arena, const uint8_t *data, size_t size);
/* Does to a case what a campaign would, short of compiling it. */
void exercise_case(Arena *arena, const Suite *suite, const Case *subject);
/* Parses the input as a corpus file, and exercises each case. */
void exercise_parser(const Suite *suite, const uint8_t *data, size_t size);
