/* A batch of signatures, numbered as protocol.h describes. */
#pragma once

#include "gen/call/call.h"
#include "gen/call/narrow.h"
#include "gen/plan.h"

/* x87 is the one format that leaves bytes spare. */
#define LONG_DOUBLE_VALUE_BYTES "LDBL_MANT_DIG == 64 ? 10 : sizeof(long double)"

typedef struct {
    const Type *type;
    PlanKind kind;
    unsigned count;
    TypeId element;
    Fields fields;
    const TypeId *field_types;
    bool has_bit_fields;
} ScriptType;

typedef struct {
    TypeId type;
    uint64_t slot, wide_slot;
    Narrow narrow;
    bool is_bulky; /* too large for registers, and with no alignment that a copy could rely on */
} ScriptValue;

typedef struct {
    const Signature *signature;
    const ScriptValue *values;
    /* A frame that is realigned hides its neighbours' faults, and large ones add up. */
    bool needs_own_caller;
    /* None, unless another suite builds on the script. */
    const Quiz *quizzes;
    unsigned quiz_count;
    const char *result; /* C that the callee returns in place of what is sent, or NULL */
} ScriptCase;

struct Script {
    const Target *target;
    const ScriptType *types;
    unsigned type_count;
    const ScriptCase *cases;
    unsigned case_count;
    Buffers buffers;
};

/* Marks, by index, the types that a case needs. Appends the TypeId of each that was not marked
 * before to `found`, parts first. */
void script_mark_types(const Script *script, unsigned index, bool *marked, GArray *found);
/* The C expression for the alignment that a type has as a member. */
const char *alignment_of(Arena *arena, const Target *target, const Type *type, const char *name,
                         Syntax syntax);
/* How many of a side's facts are about this type. */
unsigned script_fact_count(const ScriptType *type);
