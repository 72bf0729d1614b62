/* The LP64D calling convention of the RISC-V ELF psABI. */
#pragma once

#include "targets/abi.h"

/* From the general to the particular. */
typedef enum {
    RISCV_SCALAR,
    RISCV_REAL,
    RISCV_RESULT_REGISTERS,
    RISCV_EXTENSION,
    RISCV_STACK,
    RISCV_AGGREGATE,
    RISCV_SCALAR_PAIR,
    RISCV_VARIADIC,
    RISCV_BY_REFERENCE,
    RISCV_RESULT_MEMORY,
    RISCV_SPLIT,
    RISCV_UNION,
    RISCV_VECTOR,
    RISCV_ONE_REAL,
    RISCV_TWO_REALS,
    RISCV_REAL_AND_INTEGER,
    RISCV_FALLBACK,
    RISCV_EMPTY,
    RISCV_STACK_ALIGNMENT,
    RISCV_ALIGNED_PAIR,
    RISCV_IGNORED_FIELD,
    RISCV_RULE_COUNT
} RiscvRule;

extern const Rules RISCV_RULES;

enum { XLEN_BYTES = 8, XLEN_BITS = 64, PAIR_BYTES = 16, FLEN_BYTES = 8, STACK_ALIGN_BYTES = 16 };

typedef enum { A0, FA0 = A0 + 8, RISCV_REGISTER_COUNT = FA0 + 8 } RiscvRegister;

extern const Register RISCV_REGISTERS[RISCV_REGISTER_COUNT];

/* A floating-point real, or else an integer. */
typedef struct {
    uint64_t offset_bytes, size_bytes;
    bool is_real;
} FlatField;

enum { MAX_FLAT_FIELDS = 2 };

/* What a type is to the hardware floating-point convention. */
typedef struct {
    FlatField fields[MAX_FLAT_FIELDS];
    unsigned count, real_count;
    bool is_ineligible; /* it has more fields, or one of another sort */
    RuleSet rules;
    const char *doubt; /* about something that was passed over */
} Flattened;

Flattened riscv_flatten(Layouts *layouts, const Type *type);
/* Appends a Widening for each integer of a value that goes by the integer convention. */
void riscv_find_widenings(Layouts *layouts, const Type *type, GArray *widenings);
const char *riscv_omits(Layouts *layouts, const Type *type);
void riscv_place(Layouts *layouts, const Variant *variant, const Signature *signature,
                 unsigned index, Placement *placement);
void riscv_emit_caller(GString *out, const Placement *placement, const Slot *slots);
void riscv_emit_callee(GString *out, const Placement *placement, const Slot *slots);
