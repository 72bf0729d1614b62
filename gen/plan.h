/* Writes a suite's part of the plan that protocol.h describes: the count of types and each type,
 * then the count of cases and each case. */
#pragma once

#include <glib.h>

#include "gen/protocol.h"
#include "gen/quiz.h"
#include "signature/convention.h"

/* A type's index plus one; 0 is void, or a bit-field. */
typedef unsigned TypeId;

typedef struct {
    PlanKind kind;
    unsigned count;
    TypeId element;
    const TypeId *fields; /* of a record */
} PlanType;

typedef struct {
    TypeId type;
    uint64_t slot, wide_slot;
    Narrowing narrowing;
    const unsigned *path;
    unsigned path_length;
} PlanValue;

typedef struct {
    const PlanValue *values; /* the result, then the arguments */
    unsigned value_count;
    const Quiz *quizzes;
    unsigned quiz_count;
    Convention convention;
} PlanCase;

void plan_append_count(GString *out, unsigned count);
void plan_append_type(GString *out, PlanType type);
void plan_append_case(GString *out, PlanCase subject);
