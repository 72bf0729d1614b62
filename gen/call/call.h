/* The `call` suite: C functions that pass values across. */
#pragma once

#include "gen/suite.h"

static inline const Signature *signature_of(const Case *subject)
{
    return (const Signature *)subject;
}

static inline const Case *case_of(const Signature *signature)
{
    return (const Case *)signature;
}

const Case *call_generate(Arena *arena, const Target *target, FeatureSet allowed, uint64_t seed,
                          uint64_t index);
const Script *call_script(Arena *arena, const Target *target, const Case *const *cases,
                          unsigned count);
uint64_t call_emit_plan(GString *out, const Script *script);
void call_emit_source(GString *out, const Script *script, const Part *part);
void call_emit_engine(GString *out, const Script *script, const Part *part, const Variant *variant);
const char *call_describe(Arena *arena, const Case *subject, const Failure *failure);
void call_shrink(Arena *arena, Scope scope, const Case *subject, Symptom symptom,
                 GPtrArray *smaller);
const Case *call_with_canonical_names(Arena *arena, const Case *subject);
Profile call_profile(Arena *arena, Scope scope, const Case *subject);
Traits call_needs(Scope scope, const Case *subject, Symptom symptom);
const Case *call_strip(Arena *arena, Scope scope, const Case *subject, Traits traits,
                       Stripping how);
Table call_tabulate(Arena *arena, const Evidence *evidence, TableKind kind);
const char *call_broken_rule(Arena *arena, const Evidence *evidence, const Failure *failure);
Sources call_reproduce(Arena *arena, const Case *subject, const Showing *showing);
