/* The `dispatch` suite: calls through type-bound procedures and virtual functions. */
#pragma once

#include "gen/dispatch/hierarchy.h"

/* The sides' manners, by which each gets the quizzes of its language. */
enum { SPEAKS_FORTRAN = FIRST_SUITES_MANNER, SPEAKS_CXX = FIRST_SUITES_MANNER << 1 };

typedef struct {
    const Target *target;
    const Case *const *cases;
    unsigned count;
} DispatchScript;

extern const char *const DISPATCH_SHAPE_NAMES[];

const Case *dispatch_generate(Arena *arena, const Target *target, FeatureSet allowed, uint64_t seed,
                              uint64_t index);
char *dispatch_print(const Case *subject);
bool dispatch_parse(Arena *arena, const Source *source, GArray *cases, GError **error);
Buffers dispatch_emit_plan(GString *out, const Script *script);
const char *dispatch_describe(Arena *arena, const Case *subject, const Failure *failure);
const char *dispatch_rule(const Case *subject, const Failure *failure);
const char *dispatch_topic(const char *declaration);
void dispatch_shrink(Arena *arena, Scope scope, const Case *subject, Symptom symptom,
                     GPtrArray *smaller);
Profile dispatch_profile(Arena *arena, Scope scope, const Case *subject);
Traits dispatch_needs(Scope scope, const Case *subject, Symptom symptom);
const Case *dispatch_strip(Arena *arena, Scope scope, const Case *subject, Traits traits,
                           Stripping how);
Sources dispatch_reproduce(Arena *arena, const Case *subject, const Showing *showing);

void dispatch_emit_fortran(GString *out, const Script *script, const Part *part);
void dispatch_emit_cxx(GString *out, const Script *script, const Part *part);
/* One of a reproducer's two files. It exports `call_it` or `make_it`. */
void dispatch_fortran_file(GString *out, const Hierarchy *hierarchy, bool is_caller);
void dispatch_cxx_file(GString *out, const Hierarchy *hierarchy, bool is_caller);
