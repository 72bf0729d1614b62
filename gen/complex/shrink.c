/* Simpler is: fewer rows, then an earlier operator, then plainer types, then plainer numbers. */
#include "gen/complex/complex.h"

#define FINITE(whole)                                                                              \
    {                                                                                              \
        NUMBER_FINITE, false, (uint64_t)(whole)*ONE                                                \
    }

/* Any other number comes after these. */
static const Number PLAIN[] = {FINITE(1), FINITE(0), {NUMBER_INFINITE}, {NUMBER_NAN}, FINITE(2)};

enum { PLAIN_COUNT = G_N_ELEMENTS(PLAIN) };

typedef struct {
    Arena *arena;
    GPtrArray *smaller;
} Offers;

static void offer(Offers offers, const Operation *operation)
{
    if (!operation_is_typed(operation))
        return;
    for (unsigned i = 0; i < operation->row_count; i++)
        if (expect(operation, &operation->rows[i]).how == EXPECT_NOTHING)
            return;
    g_ptr_array_add(offers.smaller, (void *)operation_case(offers.arena, operation));
}

/* Other types may not hold its numbers, so it is offered with plain ones too. */
static void offer_retyped(Offers offers, Operation operation)
{
    if (operation.op != OP_CONVERT)
        operation.result = natural_result(&operation);
    offer(offers, &operation);
    for (unsigned i = 0; i < operand_count(&operation); i++)
        operation.rows->operands[i] =
            (Complex){{PLAIN[0], PLAIN[operation.operands[i].is_complex ? 0 : 1]}};
    offer(offers, &operation);
}

/* A fault in passing a type, or in widening it, shows in every operation on it. */
static void offer_conversions(Offers offers, const Operation *operation)
{
    const Domain wide = {&ELEMENTS[ELEMENT_FLOAT], true};

    for (unsigned i = 0; i < operand_count(operation); i++) {
        Operation conversion = {operation->name, OP_CONVERT, .row_count = 1};
        Domain own = operation->operands[i];

        conversion.rows->operands[0] = operation->rows->operands[i];
        conversion.operands[0] = conversion.result = own;
        offer_retyped(offers, conversion);
        conversion.result = wide;
        offer_retyped(offers, conversion);
    }
}

/* Other types have helpers of their own, and so other faults. A type therefore only becomes one of
 * the plainest, and a floating product or quotient keeps its own. */
static void offer_types(Offers offers, const Operation *operation)
{
    bool is_binary = operand_count(operation) > 1;
    bool has_helper = is_binary && operation->result.element->rank > 0;

    for (const Element *element = ELEMENTS; !has_helper && element <= &ELEMENTS[ELEMENT_INT];
         element++) {
        Operation both = *operation;
        Domain *other = is_binary ? &both.operands[1] : &both.result;

        if (element < both.operands[0].element && (!is_binary || element->rank == 0) &&
            other->element == both.operands[0].element) {
            both.operands[0].element = other->element = element;
            offer_retyped(offers, both);
        }
    }
    for (unsigned i = 0; i < (is_binary || operation->op == OP_CONVERT ? 2 : 1); i++) {
        Operation one = *operation;
        Domain *domain = i == 0 || is_binary ? &one.operands[i] : &one.result;
        Domain own = *domain;

        if (is_binary && own.element != operation->result.element) {
            domain->element = operation->result.element;
            offer_retyped(offers, one);
            continue;
        }
        for (domain->element = ELEMENTS; !is_binary && domain->element < own.element &&
                                         domain->element <= &ELEMENTS[ELEMENT_INT];
             domain->element++)
            offer_retyped(offers, one);
        *domain = (Domain){own.element, true};
        if (!own.is_complex)
            offer_retyped(offers, one);
    }
}

static unsigned plainness(Number number)
{
    unsigned rank = 0;

    while (rank < PLAIN_COUNT && (PLAIN[rank].kind != number.kind ||
                                  PLAIN[rank].quarters != number.quarters || number.is_negative))
        rank++;
    return rank;
}

/* Lists the row's numbers, and returns how many it has. */
static unsigned numbers_of(Operation *operation, Number **numbers)
{
    unsigned count = 0;

    for (unsigned i = 0; i < operand_count(operation); i++)
        for (unsigned part = 0; part < part_count(operation->operands[i]); part++)
            numbers[count++] = &operation->rows->operands[i].parts[part];
    return count;
}

/* Each row of plain numbers that comes before its own, since few rows that differ in one number
 * both have exact results. */
static void offer_plain_rows(Offers offers, Operation operation)
{
    Number *numbers[2 * MAX_OPERANDS];
    unsigned count = numbers_of(&operation, numbers), own = 0, all = 1;
    bool is_plain = true;

    for (unsigned i = count; i-- > 0; all *= PLAIN_COUNT) {
        own = own * PLAIN_COUNT + plainness(*numbers[i]);
        is_plain &= plainness(*numbers[i]) < PLAIN_COUNT;
    }
    for (unsigned code = 0; code < (is_plain ? own : all); code++) {
        for (unsigned i = 0, rest = code; i < count; i++, rest /= PLAIN_COUNT)
            *numbers[i] = PLAIN[rest % PLAIN_COUNT];
        offer(offers, &operation);
    }
}

/* For a fault that no plain row shows. */
static void offer_numbers(Offers offers, Operation operation)
{
    Number *numbers[2 * MAX_OPERANDS];
    unsigned count = numbers_of(&operation, numbers);

    for (unsigned i = 0; i < count; i++) {
        Number own = *numbers[i];

        if (plainness(own) < PLAIN_COUNT)
            continue;
        for (unsigned rank = 0; rank < PLAIN_COUNT; rank++) {
            *numbers[i] = PLAIN[rank];
            offer(offers, &operation);
        }
        *numbers[i] = (Number){own.kind, false, own.quarters};
        if (own.is_negative)
            offer(offers, &operation);
        *numbers[i] = own;
    }
}

void complex_shrink(Arena *arena, Scope scope, const Case *subject, Symptom symptom,
                    GPtrArray *smaller)
{
    const Operation *operation = operation_of(subject);
    Offers offers = {arena, smaller};
    Operation single = *operation;

    (void)scope, (void)symptom;
    single.row_count = 1;
    if (operation->row_count > 1) {
        for (unsigned i = 0; i < operation->row_count; i++) {
            single.rows[0] = operation->rows[i];
            offer(offers, &single);
        }
        return;
    }
    if (operation->op != OP_CONVERT)
        offer_conversions(offers, operation);
    offer_types(offers, operation);
    offer_plain_rows(offers, single);
    offer_numbers(offers, single);
}
