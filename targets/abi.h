/* What the engine knows of one calling convention. Each lives in a folder of its own.
 *
 * One of a target's `other_abis` has the registers of its `abi`, and adds to that one's runtime and
 * probe. It needs no `omits`, `jump` or rules of layout. */
#pragma once

#include "targets/fault.h"
#include "targets/layout.h"
#include "targets/placement.h"

/* Assembler expressions for a value's two buffers. Both have 16 spare bytes at the end,
 * and whatever follows the value in `sent` serves as poison. */
typedef struct {
    const char *sent;
    const char *received;
} Slot;

typedef enum {
    LAYOUT_RULE_SCALAR,
    LAYOUT_RULE_ENUM,
    LAYOUT_RULE_BITINT,
    LAYOUT_RULE_RECORD,
    LAYOUT_RULE_BIT_FIELD,
    LAYOUT_RULE_UNNAMED_BIT_FIELD,
    LAYOUT_RULE_COUNT
} LayoutRule;

/* Each rule is one sentence that starts with its source. */
typedef struct {
    const char *const *placement; /* from the general to the particular */
    unsigned placement_count;
    const char *layout[LAYOUT_RULE_COUNT];
    const char *faults[FAULT_COUNT];
    const char *upper_bits;
    const char *own_copy;
} Rules;

/* How C code reads variadic arguments under the convention, in gcc and clang. */
typedef struct {
    const char *list, *start, *arg, *end;
} VarargSpellings;

enum { MAX_ABI_RULES = 8 * sizeof(RuleSet) + LAYOUT_RULE_COUNT };

struct Abi {
    const char *name;
    const VarargSpellings *varargs;
    const Rules *rules;
    /* The general registers come first, and first of those the result's hidden pointer. */
    const Register *registers;
    unsigned register_count;
    unsigned general_register_count;
    Cursor arguments; /* how many go in registers, in one of `other_abis` */

    /* Why the document has no place for this type (its parts aside), or NULL. */
    const char *(*omits)(Layouts *layouts, const Type *type);
    /* Places value `index`, after those before it. */
    void (*place)(Layouts *layouts, const Variant *variant, const Signature *signature,
                  unsigned index, Placement *placement);

    /* Each appends the body of one function. The caller calls through `crosscall_callee`. */
    void (*emit_caller)(GString *out, const Placement *placement, const Slot *slots);
    void (*emit_callee)(GString *out, const Placement *placement, const Slot *slots);
    const char *runtime;      /* assembly: `crosscall_guard`, and what emitted code calls */
    const char *probe;        /* assembly: `crosscall_probe_call` and `crosscall_probe_callee` */
    const char *probe_callee; /* what stands in for the latter, in one of `other_abis` */
    const char *jump; /* assembly, in one line: to `crosscall_callee`, with the arguments intact */
};

extern const VarargSpellings DEFAULT_VARARGS;

const Placement *abi_place(Arena *arena, Layouts *layouts, const Variant *variant,
                           const Signature *signature);
/* How many arguments of each kind go in registers. */
Cursor abi_argument_registers(const Target *target, Convention convention);
/* The rules of placement and then of layout, in one numbering. */
unsigned abi_rule_count(const Abi *abi);
const char *abi_rule(const Abi *abi, unsigned number);
/* The most particular of `rules`, or NULL if there is none. */
const char *abi_deciding_rule(const Abi *abi, RuleSet rules);
const char *register_name(const Register *reg, uint64_t width_bytes);
/* "rdi", "xmm0+8" or, if `reg` is NULL, "stack+16". If `pointee` is not 0, the place holds a
 * pointer and the bytes start `pointee` - 1 past it: "[x0]", "[x0]+8". */
const char *place_name(Arena *arena, const Register *reg, uint64_t offset, uint64_t size_bytes,
                       uint64_t pointee);
/* "a0[8..15]". */
const char *bytes_name(Arena *arena, const char *value, uint64_t offset, uint64_t size_bytes);

/* What every assembly file of the engine starts with. */
void abi_emit_prelude(GString *out);
/* The runtime of the target's default ABI, and of each other whose feature is among these. */
void abi_emit_runtime(GString *out, const Target *target, FeatureSet features);
/* Appends a line of assembly, indented. */
void emit(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
