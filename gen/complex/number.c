#include "gen/complex/number.h"

#include <string.h>

enum { X87_PRECISION = 64, X87_BYTES = 10, QUAD_PRECISION = 113, LOOSE_BITS = 2 };

const Element ELEMENTS[ELEMENT_COUNT] = {
    [ELEMENT_DOUBLE] = {SCALAR_DOUBLE, 8, 53, 11, 3},
    [ELEMENT_FLOAT] = {SCALAR_FLOAT, 4, 24, 8, 2},
    [ELEMENT_INT] = {SCALAR_INT, 4, 31},
    {SCALAR_LONG_LONG, 8, 63},
    {SCALAR_SHORT, 2, 15},
    {SCALAR_SIGNED_CHAR, 1, 7},
    {SCALAR_UNSIGNED_INT, 4, 32},
    {SCALAR_UNSIGNED_LONG_LONG, 8, 64},
    {SCALAR_UNSIGNED_SHORT, 2, 16},
    {SCALAR_UNSIGNED_CHAR, 1, 8},
    [ELEMENT_BOOL] = {SCALAR_BOOL, 1, 1},
    [ELEMENT_LONG_DOUBLE] = {SCALAR_LONG_DOUBLE, 16, X87_PRECISION, 15, 4},
    {SCALAR_FLOAT16, 2, 11, 5, 1},
    {SCALAR_FLOAT128, 16, QUAD_PRECISION, 15, 5},
};

Number number_of(int64_t quarters)
{
    return (Number){NUMBER_FINITE, quarters < 0, (uint64_t)ABS(quarters)};
}

int64_t number_quarters(Number number)
{
    return number.is_negative ? -(int64_t)number.quarters : (int64_t)number.quarters;
}

bool number_is_zero(Number number)
{
    return number.kind == NUMBER_FINITE && number.quarters == 0;
}

static const char *const FRACTIONS[ONE] = {"", ".25", ".5", ".75"};

const char *number_text(Arena *arena, Number number)
{
    const char *sign = number.is_negative ? "-" : "";

    if (number.kind != NUMBER_FINITE)
        return number.kind == NUMBER_NAN ? "nan" : JOIN(arena, sign, "inf");
    return JOIN(arena, sign, arena_number(arena, number.quarters / ONE),
                FRACTIONS[number.quarters % ONE]);
}

bool number_read(const char *text, Number *number)
{
    const char *digits = text + (*text == '-');
    char *end = NULL;
    uint64_t whole = g_ascii_strtoull(digits, &end, 10);

    *number = (Number){g_str_equal(text, "nan")     ? NUMBER_NAN
                       : g_str_equal(digits, "inf") ? NUMBER_INFINITE
                                                    : NUMBER_FINITE,
                       *text == '-'};
    if (number->kind != NUMBER_FINITE)
        return true;
    for (unsigned fraction = 0; fraction < ONE; fraction++) {
        if (g_str_equal(end, FRACTIONS[fraction])) {
            number->quarters = whole * ONE + fraction;
            return g_ascii_isdigit(*digits) && whole >> (MAX_NUMBER_BITS - FRACTION_BITS) == 0;
        }
    }
    return false;
}

static unsigned bit_length(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static unsigned bias_of(const Element *element)
{
    return (1U << element->exponent_bits) / 2 - 1;
}

bool element_is_unsigned(const Element *element)
{
    return type_is_unsigned(type_scalar(element->scalar));
}

bool element_holds(const Element *element, Number number)
{
    unsigned length = bit_length(number.quarters);

    if (element->exponent_bits == 0)
        return number.kind == NUMBER_FINITE && number.quarters % ONE == 0 &&
               length <= element->precision + FRACTION_BITS &&
               !(number.is_negative && (length == 0 || element_is_unsigned(element)));
    return length == 0 ||
           (length - (unsigned)__builtin_ctzll(number.quarters) <= element->precision &&
            length <= bias_of(element) + 1 + FRACTION_BITS);
}

Element element_on(const Target *target, const Element *element)
{
    Element own = *element;

    if (element->scalar == SCALAR_LONG_DOUBLE) {
        own.size_bytes = target->long_double_bytes;
        own.precision =
            target->long_double_value_bytes == X87_BYTES ? X87_PRECISION : QUAD_PRECISION;
    }
    return own;
}

/* Until the end, an image starts with its least significant byte. */
static void put_bits(uint8_t *bytes, unsigned first, unsigned count, uint64_t value)
{
    for (unsigned i = 0, at = first; i < count; i++, at++)
        bytes[at / 8] = (uint8_t)((bytes[at / 8] & ~(1U << at % 8)) |
                                  (unsigned)(i < 64 && value >> i & 1) << at % 8);
}

/* Clears the magnitude's lowest set bit, and sets those below it. */
static void step_down(uint8_t *bytes)
{
    while ((*bytes)-- == 0)
        bytes++;
}

static Image floating_image(const Element *element, Number number, Match match)
{
    unsigned fraction_bits = element->precision - 1, length = bit_length(number.quarters);
    unsigned exponent_at = fraction_bits + (element->precision == X87_PRECISION);
    unsigned sign_at = exponent_at + element->exponent_bits;
    Image image = {{0}, {0}};

    memset(image.mask, 0xff, (sign_at + 1) / 8);
    if (number.kind != NUMBER_FINITE) {
        put_bits(image.bytes, fraction_bits, element->exponent_bits, UINT64_MAX);
    } else if (length > 0) {
        unsigned kept = MIN(length - 1, fraction_bits);

        put_bits(image.bytes, fraction_bits - kept, kept, number.quarters >> (length - 1 - kept));
        put_bits(image.bytes, fraction_bits, element->exponent_bits,
                 bias_of(element) + length - 1 - FRACTION_BITS);
        if (match == MATCH_JUST_BELOW)
            step_down(image.bytes);
    }
    /* x87 spells out the leading one. */
    if (exponent_at > fraction_bits && !number_is_zero(number)) {
        unsigned exponent = image.bytes[7] >> 7 | image.bytes[8] << 1 | image.bytes[9] << 9;

        put_bits(image.bytes, fraction_bits, 1 + element->exponent_bits, 2 * exponent + 1);
    }
    put_bits(image.bytes, sign_at, 1, number.is_negative);
    if (number.kind == NUMBER_NAN) {
        put_bits(image.bytes, fraction_bits - 1, 1, 1);
        put_bits(image.mask, 0, fraction_bits - 1, 0);
    }
    if (match == MATCH_EITHER_SIGN || number.kind == NUMBER_NAN)
        put_bits(image.mask, sign_at, 1, 0);
    if (match == MATCH_JUST_ABOVE || match == MATCH_JUST_BELOW)
        put_bits(image.mask, 0, LOOSE_BITS, 0);
    return image;
}

Image number_image(const Target *target, const Element *element, Number number, Match match)
{
    Element own = element_on(target, element);
    Image image = {{0}, {0}}, ordered = image;

    if (own.exponent_bits > 0) {
        image = floating_image(&own, number, match);
    } else {
        put_bits(image.bytes, 0, 8 * own.size_bytes, (uint64_t)(number_quarters(number) / ONE));
        memset(image.mask, 0xff, own.size_bytes);
    }
    for (unsigned i = 0; i < own.size_bytes; i++) {
        unsigned rank = target->is_big_endian ? own.size_bytes - 1 - i : i;

        ordered.bytes[i] = image.bytes[rank];
        ordered.mask[i] = match == MATCH_ANYTHING ? 0 : image.mask[rank];
    }
    return ordered;
}
