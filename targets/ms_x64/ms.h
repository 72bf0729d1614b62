/* Microsoft's "x64 calling convention", as `ms_abi` selects it on x86-64 Linux. The registers and
 * the layouts are those of the System V target. */
#pragma once

#include "targets/x86_64/sysv.h"

/* From the general to the particular. */
typedef enum {
    MS_INTEGER,
    MS_FLOATING,
    MS_INTEGER_RESULT,
    MS_XMM_RESULT,
    MS_STACK_SLOT,
    MS_AS_INTEGER,
    MS_RECORD_RESULT,
    MS_HIDDEN_POINTER,
    MS_BY_REFERENCE,
    MS_VARIADIC,
    MS_VARIADIC_FLOATING,
    MS_RULE_COUNT
} MsRule;

enum { MS_REGISTER_POSITIONS = 4, MS_SLOT_BYTES = 8, MS_SHADOW_BYTES = 32 };

extern const Abi MS_X64;
extern const Rules MS_RULES;

const Register *ms_integer_register(unsigned position);
/* In its cursors `general` counts the positions in registers, of either kind, and `stack_bytes`
 * leaves out the shadow space. */
void ms_place(Layouts *layouts, const Variant *variant, const Signature *signature, unsigned index,
              Placement *placement);
void ms_emit_caller(GString *out, const Placement *placement, const Slot *slots);
void ms_emit_callee(GString *out, const Placement *placement, const Slot *slots);
