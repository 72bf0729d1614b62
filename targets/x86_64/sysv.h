/* The System V AMD64 psABI. Section numbers are those of its version 1.0. */
#pragma once

#include "targets/abi.h"

/* From the general to the particular. */
typedef enum {
    SYSV_INTEGER,
    SYSV_SSE,
    SYSV_EIGHTBYTES,
    SYSV_RETURN_REGISTERS,
    SYSV_STACK_SLOT,
    SYSV_TOO_LARGE,
    SYSV_MERGE_INTEGER,
    SYSV_MERGE_SSE,
    SYSV_ARRAY,
    SYSV_SSEUP,
    SYSV_SSEUP_ALONE,
    SYSV_INT128,
    SYSV_BITINT,
    SYSV_PADDING,
    SYSV_COMPLEX,
    SYSV_X87_ARGUMENT,
    SYSV_X87_RESULT,
    SYSV_COMPLEX_X87_RESULT,
    SYSV_HIDDEN_POINTER,
    SYSV_MERGE_X87,
    SYSV_X87UP_ALONE,
    SYSV_ZERO_SIZE,
    SYSV_STACK_ALIGNMENT,
    SYSV_WIDE_VECTOR,
    SYSV_NOT_ONE_VECTOR,
    SYSV_NO_WIDE_REGISTER,
    SYSV_VARIADIC_WIDE_VECTOR,
    SYSV_NO_SPLIT,
    SYSV_ZERO_WIDTH,
    SYSV_UNALIGNED,
    SYSV_RULE_COUNT
} SysvRule;

extern const Rules SYSV_RULES;

typedef enum {
    RDI,
    RSI,
    RDX,
    RCX,
    R8,
    R9,
    RAX,
    R10,
    R11,
    XMM0,
    ST0 = XMM0 + 8,
    SYSV_REGISTER_COUNT = ST0 + 2
} SysvRegister;

extern const Register SYSV_REGISTERS[SYSV_REGISTER_COUNT];

typedef enum { NO_CLASS, INTEGER, SSE, SSEUP, X87, X87UP, COMPLEX_X87, MEMORY } Class;

enum { MAX_EIGHTBYTES = 8 };

typedef struct {
    Class of[MAX_EIGHTBYTES]; /* the first is MEMORY if the whole value is */
    RuleSet rules;
    const char *silence;
} Classes;

Classes sysv_classify(Layouts *layouts, const Variant *variant, const Type *type);
const char *sysv_omits(Layouts *layouts, const Type *type);
void sysv_place(Layouts *layouts, const Variant *variant, const Signature *signature,
                unsigned index, Placement *placement);
void sysv_emit_caller(GString *out, const Placement *placement, const Slot *slots);
void sysv_emit_callee(GString *out, const Placement *placement, const Slot *slots);

/* Assembly for any convention on this processor. */

const char *x86_move_instruction(const Piece *piece);
/* From rsi to rdi. */
void x86_copy(GString *out, uint64_t size_bytes);
void x86_fault_unless(GString *out, const char *condition, const char *fault);
/* The start of a caller that ends in `crosscall_leave`. */
void x86_open_frame(GString *out, uint64_t size_bytes, unsigned align_bytes);
