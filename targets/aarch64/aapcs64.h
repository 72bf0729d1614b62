/* The Procedure Call Standard for the Arm 64-bit Architecture, in its Linux form. */
#pragma once

#include "targets/abi.h"

/* From the general to the particular. */
typedef enum {
    AAPCS_C9_GENERAL,
    AAPCS_C1_SIMD,
    AAPCS_RESULT_REGISTERS,
    AAPCS_C17_STACK,
    AAPCS_C6_SIMD_STACK,
    AAPCS_C12_COMPOSITE,
    AAPCS_C15_COMPOSITE_STACK,
    AAPCS_C11_QUAD_WORD,
    AAPCS_B4_BY_REFERENCE,
    AAPCS_RESULT_MEMORY,
    AAPCS_SHORT_VECTOR,
    AAPCS_C2_HOMOGENEOUS,
    AAPCS_C13_NO_SPLIT,
    AAPCS_C3_NO_SPLIT,
    AAPCS_EMPTY,
    AAPCS_B6_ADJUSTED,
    AAPCS_C10_EVEN_REGISTER,
    AAPCS_C14_STACK_ALIGNMENT,
    AAPCS_C4_STACK_ALIGNMENT,
    AAPCS_HALF_PRECISION,
    AAPCS_AFTER_LAYOUT,
    AAPCS_RULE_COUNT
} AapcsRule;

extern const Rules AAPCS_RULES;

typedef enum { X8, X0, V0 = X0 + 8, AAPCS_REGISTER_COUNT = V0 + 8 } AapcsRegister;

extern const Register AAPCS_REGISTERS[AAPCS_REGISTER_COUNT];

/* What a C type is to the marshalling rules. */
typedef struct {
    bool is_composite;
    /* For a floating-point or short vector type, 1; for an HFA or HVA, its members; else 0. */
    unsigned simd_count;
    unsigned natural_align_bytes;
    RuleSet rules;
    const char *silence;
} MachineType;

MachineType aapcs_classify(Layouts *layouts, const Type *type);
const char *aapcs_omits(Layouts *layouts, const Type *type);
void aapcs_place(Layouts *layouts, const Variant *variant, const Signature *signature,
                 unsigned index, Placement *placement);
void aapcs_emit_caller(GString *out, const Placement *placement, const Slot *slots);
void aapcs_emit_callee(GString *out, const Placement *placement, const Slot *slots);
