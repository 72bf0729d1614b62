/* Fortran's BIND(C) procedures, the same in a batch and in a reproducer. They need no runtime. */
#pragma once

#include "gen/call/language.h"
#include "gen/call/script.h"

typedef struct {
    GString *out;
    Arena *arena;
    const Script *script;
} Fortran;

/* A variable that C defines. */
typedef struct {
    const char *name, *symbol;
} Shared;

typedef struct {
    Shared sent, received;
} SharedValue;

typedef struct {
    const ScriptCase *subject;
    const SharedValue *values;
    const char *callee;
    const char *symbol; /* the callee's; empty if it has none */
} FortranCall;

/* As a declaration starts, such as "real(c_float)". */
const char *fortran_intrinsic_type(Arena *arena, const Type *type);
/* Of an array, the type of its elements. */
const char *fortran_type(const Fortran *fortran, TypeId id);
/* Defines those of a case's types that are not marked yet, and marks them. */
void fortran_define_types(const Fortran *fortran, unsigned index, bool *marked);
/* The body of a procedure that stores the facts of the marked types in its array `facts`. */
void fortran_store_facts(const Fortran *fortran, const bool *marked);

/* "function" or "subroutine". */
const char *fortran_procedure_kind(const FortranCall *call);
/* A callee's first statement, the declarations of its interface, and its body with those. */
void fortran_begin_callee(const Fortran *fortran, const FortranCall *call);
void fortran_declare_values(const Fortran *fortran, const FortranCall *call, const char *indent);
void fortran_callee_body(const Fortran *fortran, const FortranCall *call);
/* A caller's declarations and statements. */
void fortran_caller_body(const Fortran *fortran, const FortranCall *call);
/* Whether the value is moved by `copy`, which this interface declares. */
bool fortran_is_copied(const Type *type);
extern const char FORTRAN_COPY[];

void fortran_emit_probe(GString *out, Feature feature, const char *name);
void fortran_emit_source(GString *out, const Script *script, const Part *part);
const char *fortran_call_source(const Reproducer *reproducer, bool is_caller);
const char *fortran_facts_source(Arena *arena, const Script *script, const char *function);
