/* The `complex` suite: arithmetic and conversions on complex values that cross between sides. */
#pragma once

#include "gen/call/script.h"
#include "gen/complex/oracle.h"

extern const char *const COMPLEX_SHAPE_NAMES[];

const Case *complex_generate(Arena *arena, const Target *target, FeatureSet allowed, uint64_t seed,
                             uint64_t index);
char *complex_print(const Case *subject);
bool complex_parse(Arena *arena, const Source *source, GArray *cases, GError **error);
/* "a0 = (1, 2): expected (-1, -2)". */
const char *complex_quiz_text(Arena *arena, const Operation *operation, const Inputs *row);
unsigned complex_manners(const Settings *settings);
/* The call suite's script, with a quiz for each row. */
const Script *complex_script(Arena *arena, const Target *target, const Case *const *cases,
                             unsigned count);
void complex_emit_source(GString *out, const Script *script, const Part *part);
void complex_shrink(Arena *arena, Scope scope, const Case *subject, Symptom symptom,
                    GPtrArray *smaller);
Profile complex_profile(Arena *arena, Scope scope, const Case *subject);
Traits complex_needs(Scope scope, const Case *subject, Symptom symptom);
const Case *complex_strip(Arena *arena, Scope scope, const Case *subject, Traits traits,
                          Stripping how);
Sources complex_reproduce(Arena *arena, const Case *subject, const Showing *showing);
