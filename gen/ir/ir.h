/* The `ir` suite: calls between functions in LLVM IR, with types that no C function passes. */
#pragma once

#include "gen/ir/function.h"

extern const char *const IR_SHAPE_NAMES[];

const Case *ir_generate(Arena *arena, const Target *target, FeatureSet allowed, uint64_t seed,
                        uint64_t index);
char *ir_print(const Case *subject);
bool ir_parse(Arena *arena, const Source *source, GArray *cases, GError **error);
const Script *ir_script(Arena *arena, const Target *target, const Case *const *cases,
                        unsigned count);
Buffers ir_emit_plan(GString *out, const Script *script);
void ir_emit_source(GString *out, const Script *script, const Part *part);
const char *ir_describe(Arena *arena, const Case *subject, const Failure *failure);
void ir_shrink(Arena *arena, Scope scope, const Case *subject, Symptom symptom, GPtrArray *smaller);
Profile ir_profile(Arena *arena, Scope scope, const Case *subject);
Traits ir_needs(Scope scope, const Case *subject, Symptom symptom);
Traits ir_essence(Traits needs);
const Case *ir_strip(Arena *arena, Scope scope, const Case *subject, Traits traits, Stripping how);
Sources ir_reproduce(Arena *arena, const Case *subject, const Showing *showing);
