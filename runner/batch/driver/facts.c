/* Layouts as a sequence of facts, to compare or to print. Of an array, only element 0 is shown.
 *   fact CASE SIDE VALUE FACT NUMBER PATH... */
#include <stdio.h>

#include "runner/batch/driver/driver.h"

typedef struct Walk Walk;

struct Walk {
    const Side *sides[2];
    const Case *subject;
    unsigned indexes[2];
    unsigned value;
    Path path;
    bool skips_equal_types;
    /* Returns false to end the walk. */
    bool (*visit)(const Walk *walk, Fact fact, size_t first, size_t second);
};

void begin_failure(const Case *subject, unsigned caller, unsigned callee, Symptom symptom,
                   unsigned value)
{
    printf("fail %u %u %u %d %u", subject->index, caller, callee, (int)symptom, value);
}

void end_line_with_path(const Path *path)
{
    for (unsigned i = 0; i < path->length; i++)
        printf(" %u", path->steps[i]);
    putchar('\n');
}

/* A bit-field's first bit in the order of allocation, or its width. */
static size_t bit_field_fact(const Side *side, const Type *record, unsigned field, Fact fact)
{
    const Byte *mask = field_mask(side, record, field);
    size_t first = 0, width = 0;

    for (size_t bit = 0; bit < 8 * shape_of(side, record)->size; bit++)
        if (mask[bit / 8] >> byte_of_rank(bit % 8, 8) & 1)
            first = width++ == 0 ? bit : first;
    return fact == FACT_BITS ? width : first;
}

static bool walk_type(Walk *walk, const Type *type);

static bool walk_field(Walk *walk, const Type *record, unsigned field)
{
    const Side *a = walk->sides[0], *b = walk->sides[1];

    if (record->fields[field].type != NULL)
        return walk_type(walk, record->fields[field].type) &&
               walk->visit(walk, FACT_OFFSET, field_offset(a, record, field),
                           field_offset(b, record, field));
    for (Fact fact = FACT_BIT_OFFSET; fact <= FACT_BITS; fact++)
        if (!walk->visit(walk, fact, bit_field_fact(a, record, field, fact),
                         bit_field_fact(b, record, field, fact)))
            return false;
    return true;
}

/* Parts come first: a difference in one is the cause of those in the whole. */
static bool walk_type(Walk *walk, const Type *type)
{
    const Shape *a = shape_of(walk->sides[0], type), *b = shape_of(walk->sides[1], type);
    unsigned parts = type->kind == PLAN_RECORD ? type->count : type->element != NULL;

    if (walk->skips_equal_types && a->digest == b->digest)
        return true;
    for (unsigned i = 0; i < parts; i++) {
        walk->path.steps[walk->path.length++] = i;
        if (!(type->element ? walk_type(walk, type->element) : walk_field(walk, type, i)))
            return false;
        walk->path.length--;
    }
    return walk->visit(walk, FACT_SIZE, a->size, b->size) &&
           walk->visit(walk, FACT_ALIGN, a->align, b->align) &&
           (type->kind != PLAN_LONG_DOUBLE ||
            walk->visit(walk, FACT_VALUE_BYTES, a->value_bytes, b->value_bytes));
}

static bool walk_values(Walk *walk)
{
    for (unsigned i = 1; i <= walk->subject->value_count; i++) {
        walk->value = i % walk->subject->value_count;
        const Type *type = walk->subject->values[walk->value].type;

        if (type != NULL && !walk_type(walk, type))
            return false;
    }
    return true;
}

static bool compare_fact(const Walk *walk, Fact fact, size_t first, size_t second)
{
    if (first == second)
        return true;
    begin_failure(walk->subject, walk->indexes[0], walk->indexes[1], SYMPTOM_LAYOUT, walk->value);
    printf(" %d %zu %zu", (int)fact, first, second);
    end_line_with_path(&walk->path);
    return false;
}

bool check_layouts(const Plan *plan, const Case *subject, unsigned caller, unsigned callee)
{
    return walk_values(&(Walk){{&plan->sides[caller], &plan->sides[callee]},
                               subject,
                               {caller, callee},
                               .skips_equal_types = true,
                               .visit = compare_fact});
}

static bool print_fact(const Walk *walk, Fact fact, size_t first, size_t second)
{
    (void)second;
    printf("fact %u %u %u %d %zu", walk->subject->index, walk->indexes[0], walk->value, (int)fact,
           first);
    end_line_with_path(&walk->path);
    return true;
}

void print_facts(const Plan *plan, const Case *subject, unsigned side)
{
    walk_values(&(Walk){
        {&plan->sides[side], &plan->sides[side]}, subject, {side, side}, .visit = print_fact});
}
