#include "gen/complex/oracle.h"

#define ARITHMETIC_RULE                                                                            \
    "C11 6.5.5: a product or quotient that needs no rounding has its exact value."
#define INFINITY_RULE "C11 G.5.1: "

static const Expectation NOTHING = {EXPECT_NOTHING};

typedef enum { CLASS_ZERO, CLASS_FINITE, CLASS_INFINITY, CLASS_NAN } Class;

/* C11 G.3: one infinite part makes an infinity, even if the other is a NaN. */
static Class class_of(const Complex *z)
{
    if (z->parts[0].kind == NUMBER_INFINITE || z->parts[1].kind == NUMBER_INFINITE)
        return CLASS_INFINITY;
    if (z->parts[0].kind == NUMBER_NAN || z->parts[1].kind == NUMBER_NAN)
        return CLASS_NAN;
    return number_is_zero(z->parts[0]) && number_is_zero(z->parts[1]) ? CLASS_ZERO : CLASS_FINITE;
}

static bool holds(Domain domain, const Complex *z)
{
    return element_holds(domain.element, z->parts[0]) && element_holds(domain.element, z->parts[1]);
}

/* Unsigned arithmetic wraps, as a number's image does. */
static bool holds_result(const Operation *operation, Complex z)
{
    bool wraps = element_is_unsigned(operation->result.element) &&
                 operation->operands[0].element->rank == 0 && operation->op != OP_DIVIDE;

    for (unsigned i = 0; wraps && i < 2; i++)
        z.parts[i].is_negative = false;
    return holds(operation->result, &z);
}

static bool is_unusual(Number number)
{
    return number.kind != NUMBER_FINITE || (number.is_negative && number.quarters == 0);
}

/* To an integer, it is truncated towards zero. */
static Number converted(const Element *element, Number number)
{
    return element->rank == 0 && number.kind == NUMBER_FINITE
               ? number_of(number_quarters(number) / ONE * ONE)
               : number;
}

static const char *unary_rule(const Operation *operation)
{
    if (operation->op != OP_CONVERT)
        return operation->op == OP_NEGATE
                   ? "C11 6.5.3.3: negation changes the sign of both parts."
                   : "C11 7.3.9.4: the conjugate has the other sign in its imaginary part.";
    if (operation->result.element->scalar == SCALAR_BOOL)
        return "C11 6.3.1.2: a value converts to 0 only if it compares equal to 0.";
    if (!operation->result.is_complex)
        return "C11 6.3.1.7: a conversion to a real type drops the imaginary part.";
    return operation->operands[0].is_complex
               ? "C11 6.3.1.6: each part is converted as a real value is."
               : "C11 6.3.1.7: a real value becomes the real part, and the imaginary part is zero.";
}

static Expectation expect_unary(const Operation *operation, const Complex *operand)
{
    Expectation found = {EXPECT_VALUE, *operand, 0, unary_rule(operation)};
    Number *parts = found.value.parts;

    parts[0].is_negative ^= operation->op == OP_NEGATE;
    parts[1].is_negative ^= operation->op != OP_CONVERT;
    for (unsigned i = 0; i < 2; i++) {
        if (operation->operands[0].element->rank > 0 &&
            (is_unusual(operand->parts[i]) || is_unusual(parts[i]))) {
            found.how = EXPECT_SIGNED_VALUE;
            found.needs = KEEPS_IEEE;
        }
        parts[i] = converted(operation->result.element, parts[i]);
    }
    if (operation->result.element->scalar == SCALAR_BOOL)
        parts[0] = number_of(class_of(operand) == CLASS_ZERO ? 0 : ONE);
    if (!operation->result.is_complex)
        parts[1] = number_of(0);
    return found;
}

static Expectation beyond_finite(Expecting how, NumberKind kind, const char *rule)
{
    return (Expectation){how, {{{kind}}}, KEEPS_IEEE | HAS_FULL_RANGE, rule};
}

/* Annex G does not say what 0 * inf, 0 / 0 or inf / inf is. */
static Expectation expect_beyond_finite(Operator op, Class left, Class right)
{
    if (MAX(left, right) == CLASS_NAN)
        return MIN(left, right) == CLASS_FINITE
                   ? beyond_finite(EXPECT_IN_A_PART, NUMBER_NAN,
                                   "C11 G.5.1 and F.3: a NaN and a finite number give a NaN.")
                   : NOTHING;
    if (op == OP_MULTIPLY)
        return MIN(left, right) == CLASS_ZERO
                   ? NOTHING
                   : beyond_finite(EXPECT_IN_A_PART, NUMBER_INFINITE,
                                   INFINITY_RULE "an infinity times a nonzero number or an "
                                                 "infinity is an infinity.");
    if (left == right)
        return NOTHING;
    if (right == CLASS_INFINITY)
        return beyond_finite(EXPECT_VALUE, NUMBER_FINITE,
                             INFINITY_RULE "a finite number divided by an infinity is a zero.");
    return beyond_finite(EXPECT_IN_A_PART, NUMBER_INFINITE,
                         INFINITY_RULE "an infinity divided by a finite number, or a nonzero "
                                       "number divided by a zero, is an infinity.");
}

/* With this many bits, no sum of two products rounds or overflows. */
unsigned exact_bits(const Operation *operation)
{
    const Element *element = operation->result.element;
    unsigned bits = (element->precision - 1) / 2 + (element->rank == 0 ? FRACTION_BITS : 0);

    return MIN(bits, MAX_NUMBER_BITS / 2 - 2);
}

/* Smith's algorithm starts with the ratio of the divisor's parts, in integers too. */
static bool has_exact_ratio(const Element *element, const Complex *divisor)
{
    uint64_t low = MIN(divisor->parts[0].quarters, divisor->parts[1].quarters),
             high = MAX(divisor->parts[0].quarters, divisor->parts[1].quarters);

    return low == 0 || low == high ||
           (element->rank > 0 && high % low == 0 && __builtin_popcountll(high / low) == 1);
}

static Expectation expect_finite(const Operation *operation, const Complex *z, const Complex *w)
{
    int64_t a = number_quarters(z->parts[0]), b = number_quarters(z->parts[1]),
            c = number_quarters(w->parts[0]), d = number_quarters(w->parts[1]);
    bool divides = operation->op == OP_DIVIDE;
    int64_t real = divides ? ONE * (a * c + b * d) : a * c - b * d,
            imaginary = divides ? ONE * (b * c - a * d) : a * d + b * c,
            divisor = divides ? c * c + d * d : ONE;

    if (real % divisor != 0 || imaginary % divisor != 0 ||
        (divides && !has_exact_ratio(operation->result.element, w)))
        return NOTHING;
    return (Expectation){divides ? EXPECT_QUOTIENT : EXPECT_VALUE,
                         {{number_of(real / divisor), number_of(imaginary / divisor)}},
                         divides && operation->result.element->rank > 0 ? DIVIDES_EXACTLY : 0,
                         ARITHMETIC_RULE};
}

static Expectation expect_binary(const Operation *operation, const Complex *z, const Complex *w)
{
    Class left = class_of(z), right = class_of(w);

    for (unsigned i = 0; i < 2; i++)
        if ((z->parts[i].quarters | w->parts[i].quarters) >> exact_bits(operation) != 0)
            return NOTHING;
    if (MAX(left, right) <= CLASS_FINITE && (operation->op == OP_MULTIPLY || right != CLASS_ZERO))
        return expect_finite(operation, z, w);
    return operation->result.element->rank > 0 ? expect_beyond_finite(operation->op, left, right)
                                               : NOTHING;
}

Expectation expect(const Operation *operation, const Inputs *row)
{
    for (unsigned i = 0; i < operand_count(operation); i++) {
        Number imaginary = row->operands[i].parts[1];

        if (!holds(operation->operands[i], &row->operands[i]) ||
            (!operation->operands[i].is_complex &&
             (!number_is_zero(imaginary) || imaginary.is_negative)))
            return NOTHING;
    }
    Expectation found = operand_count(operation) == 1
                            ? expect_unary(operation, row->operands)
                            : expect_binary(operation, &row->operands[0], &row->operands[1]);

    return holds_result(operation, found.value) ? found : NOTHING;
}
