/* The types and function types of LLVM IR that the `ir` suite passes across calls. */
#pragma once

#include "gen/suite.h"

enum { IR_MAX_ARGUMENTS = 64, IR_MAX_LEAVES = 256, IR_MAX_BITS = 256 };

typedef enum {
    IR_INTEGER,
    IR_POINTER,
    IR_DOUBLE,
    IR_FLOAT,
    IR_HALF,
    IR_FP128,
    IR_BFLOAT,
    IR_VECTOR,
    IR_ARRAY,
    IR_STRUCT,
} IrKind;

typedef struct IrType IrType;

struct IrType {
    const char *text;
    IrKind kind;
    unsigned bits;              /* of a scalar; a pointer counts as 64 */
    unsigned count;             /* lanes, elements or members; 0 for a scalar */
    unsigned leaf_count;        /* the scalars in it */
    const IrType *const *parts; /* `count` of them */
    FeatureSet features;
};

enum { EXTEND_COUNT = EXTEND_ZERO + 1 };

/* As attributes; the first is empty. */
extern const char *const EXTENSION_NAMES[EXTEND_COUNT];

typedef struct {
    const IrType *type; /* NULL for no result */
    Extension extension;
} IrValue;

typedef struct {
    const char *name;
    unsigned value_count;
    unsigned returned;                    /* the argument that the callee returns, or 0 */
    IrValue values[1 + IR_MAX_ARGUMENTS]; /* the result, then the arguments */
} IrFunction;

extern const IrType IR_I64, IR_F64;

static inline const IrFunction *function_of(const Case *subject)
{
    return (const IrFunction *)subject;
}

static inline bool ir_is_floating(const IrType *type)
{
    return type->kind >= IR_DOUBLE && type->kind <= IR_BFLOAT;
}

static inline bool ir_is_aggregate(const IrType *type)
{
    return type->kind >= IR_ARRAY;
}

/* An integer that is sent by truncating a wider one, and received by extending it. */
static inline bool ir_is_narrow(const IrType *type)
{
    return type->kind == IR_INTEGER && type->bits % 64 != 0;
}

static inline bool ir_can_extend(const IrType *type)
{
    return ir_is_narrow(type) && type->bits < 32;
}

const IrType *ir_integer(Arena *arena, unsigned bits);
/* Any scalar but an integer. */
const IrType *ir_scalar(IrKind kind);
/* A vector or an array. */
const IrType *ir_sequence(Arena *arena, IrKind kind, unsigned count, const IrType *element);
const IrType *ir_struct(Arena *arena, const IrType *const *members, unsigned count);

/* Where an argument is returned, the result has no leaves of its own. */
static inline unsigned ir_own_leaves(const IrFunction *function, unsigned value)
{
    const IrType *type = function->values[value].type;

    return type == NULL || (value == RESULT && function->returned != 0) ? 0 : type->leaf_count;
}

unsigned ir_leaf_count(const IrFunction *function);
/* Changes a value, and with it the result or the argument that is the same value. */
void ir_set_value(IrFunction *function, unsigned index, IrValue value);
/* A copy that shares its types. */
const Case *ir_case(Arena *arena, const IrFunction *function);
const Case *ir_copy(Arena *arena, const Case *subject);
FeatureSet ir_features(const Case *subject);
