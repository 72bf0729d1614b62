/* A case of the `complex` suite: a function that returns one operation on its arguments, and the
 * operands to call it with. */
#pragma once

#include "gen/complex/number.h"
#include "gen/suite.h"

enum { MAX_OPERANDS = 2, MAX_ROWS = 16 };

typedef enum { OP_CONVERT, OP_NEGATE, OP_CONJUGATE, OP_MULTIPLY, OP_DIVIDE, OP_COUNT } Operator;

/* In C, with the arguments a0 and a1. */
extern const char *const EXPRESSIONS[OP_COUNT];

typedef struct {
    const Element *element;
    bool is_complex;
} Domain;

/* The real part, then the imaginary one, which is zero in a real type. */
typedef struct {
    Number parts[2];
} Complex;

typedef struct {
    Complex operands[MAX_OPERANDS];
} Inputs; /* one row */

typedef struct {
    const char *name;
    Operator op;
    Domain result, operands[MAX_OPERANDS];
    Inputs rows[MAX_ROWS];
    unsigned row_count;
} Operation;

static inline const Operation *operation_of(const Case *subject)
{
    return (const Operation *)subject;
}

static inline unsigned operand_count(const Operation *operation)
{
    return operation->op >= OP_MULTIPLY ? 2 : 1;
}

static inline unsigned part_count(Domain domain)
{
    return domain.is_complex ? 2 : 1;
}

const Case *operation_case(Arena *arena, const Operation *operation);
/* The type that C gives the operator's result. Not for a conversion. */
Domain natural_result(const Operation *operation);
/* Whether its types go with its operator. */
bool operation_is_typed(const Operation *operation);
const Signature *operation_signature(Arena *arena, const Operation *operation);
FeatureSet operation_features(const Operation *operation);
