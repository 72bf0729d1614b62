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
const Case *call_mutate(Arena *arena, const Target *target, FeatureSet allowed, Random random,
                        const Case *parent, const Case *donor);
void call_cover(Scope scope, const Case *subject, Coverage *coverage);
void call_count_rules(Scope scope, const Case *subject, uint64_t *counts);
bool call_encode(const Case *subject, Code *code);
const Case *call_decode(Arena *arena, const Target *target, const Code *code, const char *name);
const Script *call_script(Arena *arena, const Target *target, const Case *const *cases,
                          unsigned count);
Buffers call_emit_plan(GString *out, const Script *script);
const Emitter *call_emitter(Language language);
void call_emit_probe(GString *out, Feature feature, const char *name);
void call_emit_source(GString *out, const Script *script, const Part *part);
void call_emit_engine(GString *out, const Script *script, const Part *part, const Variant *variant);
const char *call_describe(Arena *arena, const Case *subject, const Failure *failure);
void call_shrink(Arena *arena, Scope scope, const Case *subject, Symptom symptom,
                 GPtrArray *smaller);
const Case *call_with_canonical_names(Arena *arena, const Case *subject);
Profile call_profile(Arena *arena, Scope scope, const Case *subject);
Traits call_needs(Scope scope, const Case *subject, Symptom symptom);
Traits call_essence(Traits needs);
const Case *call_strip(Arena *arena, Scope scope, const Case *subject, Traits traits,
                       Stripping how);
Table call_tabulate(Arena *arena, const Evidence *evidence, TableKind kind);
const char *call_broken_rule(Arena *arena, const Evidence *evidence, const Failure *failure);
const char *call_behaviour(Arena *arena, const Evidence *evidence, uint64_t sides);
void call_standalone(Arena *arena, Scope scope, const GPtrArray *cases, const char *atomics,
                     GArray *files);
Sources call_reproduce(Arena *arena, const Case *subject, const Showing *showing);
