/* What C says that an operation gives. */
#pragma once

#include "gen/complex/operation.h"

/* What a side's flags leave it promising, as Manners. */
enum {
    KEEPS_IEEE = FIRST_SUITES_MANNER, /* infinities, NaNs and the sign of zero */
    HAS_FULL_RANGE = FIRST_SUITES_MANNER << 1,
    DIVIDES_EXACTLY = FIRST_SUITES_MANNER << 2, /* and not by an estimate of the reciprocal */
};

typedef enum {
    EXPECT_NOTHING, /* C leaves it open, or some algorithm would round */
    EXPECT_VALUE,   /* with either sign for a zero */
    EXPECT_SIGNED_VALUE,
    EXPECT_QUOTIENT,  /* the same as a value, but a reciprocal may have cost its last bits */
    EXPECT_IN_A_PART, /* the value's real part in either part, with either sign */
} Expecting;

typedef struct {
    Expecting how;
    Complex value;
    unsigned needs; /* Manners */
    const char *rule;
} Expectation;

/* A product's or a quotient's finite operands are below 2 to this power, in quarters. */
unsigned exact_bits(const Operation *operation);
Expectation expect(const Operation *operation, const Inputs *row);
