/* Real numbers and their bits in each format, in integer arithmetic alone. */
#pragma once

#include "targets/target.h"

enum { FRACTION_BITS = 2, ONE = 1 << FRACTION_BITS, MAX_NUMBER_BITS = 62, MAX_NUMBER_BYTES = 16 };

typedef enum { NUMBER_FINITE, NUMBER_INFINITE, NUMBER_NAN } NumberKind;

typedef struct {
    NumberKind kind;
    bool is_negative;
    uint64_t quarters; /* its magnitude, if it is finite */
} Number;

typedef struct {
    Scalar scalar;
    unsigned size_bytes;
    unsigned precision;     /* in bits */
    unsigned exponent_bits; /* 0 for an integer */
    unsigned rank;          /* in the usual arithmetic conversions */
} Element;

/* From the simplest on. */
enum {
    ELEMENT_DOUBLE,
    ELEMENT_FLOAT,
    ELEMENT_INT,
    ELEMENT_BOOL = 10,
    ELEMENT_LONG_DOUBLE,
    ELEMENT_COUNT = 14
};
extern const Element ELEMENTS[ELEMENT_COUNT];

/* The bits of a value that count, in the order of memory. */
typedef struct {
    uint8_t bytes[MAX_NUMBER_BYTES], mask[MAX_NUMBER_BYTES];
} Image;

typedef enum {
    MATCH_EXACTLY,
    MATCH_EITHER_SIGN,
    MATCH_JUST_ABOVE, /* up to three units in the last place, in magnitude */
    MATCH_JUST_BELOW, /* from one to four */
    MATCH_ANYTHING,
} Match;

Number number_of(int64_t quarters);
int64_t number_quarters(Number number);
bool number_is_zero(Number number);
const char *number_text(Arena *arena, Number number);
bool number_read(const char *text, Number *number);

bool element_is_unsigned(const Element *element);
/* Whether it holds the number exactly. */
bool element_holds(const Element *element, Number number);
/* With the size and precision that a long double has on the target. */
Element element_on(const Target *target, const Element *element);
/* A NaN stands for every quiet one. */
Image number_image(const Target *target, const Element *element, Number number, Match match);
