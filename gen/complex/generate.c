#include "gen/complex/complex.h"

enum { ROWS = 12, TYPE_TRIES = 1000, ROW_TRIES = 2000, UNUSUAL_PERCENT = 80 };

static Domain random_domain(Random *random, unsigned complex_percent)
{
    const Element *element = NULL;
    bool is_floating = random_chance(random, 70);

    do
        element = &ELEMENTS[random_below(random, ELEMENT_COUNT)];
    while ((element->rank > 0) != is_floating);
    return (Domain){element, random_chance(random, complex_percent)};
}

static void choose_types(Random *random, Operation *operation)
{
    static const Operator OPERATORS[] = {OP_CONVERT,  OP_CONVERT,   OP_CONVERT,  OP_CONVERT,
                                         OP_NEGATE,   OP_CONJUGATE, OP_MULTIPLY, OP_MULTIPLY,
                                         OP_MULTIPLY, OP_DIVIDE,    OP_DIVIDE,   OP_DIVIDE};
    Domain *operands = operation->operands;

    operation->op = RANDOM_PICK(random, OPERATORS);
    operands[0] = random_domain(random, operation->op == OP_CONVERT ? 70 : 85);
    operands[1] = random_domain(random, 85);
    if (random_chance(random, 70))
        operands[1].element = operands[0].element;
    operation->result =
        operation->op == OP_CONVERT ? random_domain(random, 60) : natural_result(operation);
    if (operation->op == OP_CONVERT && random_chance(random, 10))
        operation->result = (Domain){&ELEMENTS[ELEMENT_BOOL], false};
}

/* Small ones are the likeliest to suit every type, and long ones show a loss of precision. */
static Number random_finite(Random *random, unsigned most_bits)
{
    unsigned bits = random_between(random, 1, random_chance(random, 50) ? 5 : most_bits);
    int64_t quarters = (int64_t)(random_next(random) >> (64 - bits));

    if (random_chance(random, 60))
        quarters = quarters / ONE * ONE;
    return number_of(random_chance(random, 35) ? -quarters : quarters);
}

static Number random_unusual(Random *random)
{
    NumberKind kind = (NumberKind)random_below(random, NUMBER_NAN + 1);

    return (Number){kind, kind != NUMBER_NAN && random_chance(random, 50)};
}

/* Few random pairs divide exactly, so the dividend is made as a product. */
static void make_divisible(Random *random, const Operation *operation, Inputs *row)
{
    Number *divisor = row->operands[1].parts;
    Operation product = *operation;

    if (operation->operands[1].is_complex && random_chance(random, 80)) {
        unsigned larger = random_below(random, 2);

        divisor[larger].quarters = divisor[1 - larger].quarters << random_below(random, 3);
    }
    product.op = OP_MULTIPLY;
    product.operands[0] = product.result;
    if (!operation->operands[0].is_complex) {
        row->operands[0] = row->operands[1];
        row->operands[0].parts[1].is_negative ^= true;
    }
    Expectation dividend = expect(&product, row);

    if (dividend.how == EXPECT_VALUE)
        row->operands[0] = dividend.value;
}

static Inputs random_row(Random *random, const Operation *operation, bool is_unusual)
{
    unsigned bits = operand_count(operation) == 1 ? MAX_NUMBER_BITS : exact_bits(operation);
    Inputs row = {0};

    for (unsigned i = 0; i < operand_count(operation); i++)
        for (unsigned part = 0; part < part_count(operation->operands[i]); part++)
            row.operands[i].parts[part] = is_unusual && random_chance(random, 55)
                                              ? random_unusual(random)
                                              : random_finite(random, bits);
    if (operation->op == OP_DIVIDE && !is_unusual)
        make_divisible(random, operation, &row);
    return row;
}

static bool has_zero(const Operation *operation, const Inputs *row)
{
    for (unsigned i = 0; i < operand_count(operation); i++)
        for (unsigned part = 0; part < part_count(operation->operands[i]); part++)
            if (number_is_zero(row->operands[i].parts[part]))
                return true;
    return false;
}

/* Zeros hide faults, and are exact so often that they would fill most rows. So the first rows have
 * none, and are put to every side. */
static void add_row(Random *random, Operation *operation)
{
    bool is_plain = operation->row_count < ROWS / 3;
    bool is_unusual = !is_plain && random_chance(random, UNUSUAL_PERCENT);

    for (unsigned tries = 0; tries < ROW_TRIES; tries++) {
        Inputs row = random_row(random, operation, is_unusual);

        if (expect(operation, &row).how != EXPECT_NOTHING &&
            !(is_plain && has_zero(operation, &row))) {
            operation->rows[operation->row_count++] = row;
            return;
        }
        is_plain &= tries < ROW_TRIES / 2;
    }
}

const Case *complex_generate(Arena *arena, const Target *target, FeatureSet allowed, uint64_t seed,
                             uint64_t index)
{
    Random random = random_stream(seed, index);
    Operation operation = {JOIN(arena, "f", arena_number(arena, index))};
    FeatureSet usable = (allowed & ~target->lacks) | HAS(COMPLEX);

    /* Where a long double is a double, it has no helpers of its own. */
    if (target->long_double_bytes == ELEMENTS[ELEMENT_DOUBLE].size_bytes)
        usable &= ~HAS(LONG_DOUBLE);
    for (unsigned tries = 0; tries < TYPE_TRIES; tries++) {
        choose_types(&random, &operation);
        if (!operation_is_typed(&operation) || operation_features(&operation) & ~usable)
            continue;
        for (unsigned i = 0; i < ROWS; i++)
            add_row(&random, &operation);
        if (operation.row_count > 0)
            return operation_case(arena, &operation);
    }
    return COMPLEX_SUITE.stress_case;
}
