#include <stdio.h>
#include <stdlib.h>

#include "runner/batch/driver/driver.h"

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);

    if (memory == NULL) {
        perror("crosscall driver");
        exit(EXIT_FAILURE);
    }
    return memory;
}

static unsigned next(const char **text)
{
    unsigned number = 0;

    for (; **text >= '0'; ++*text)
        number = 10 * number + (unsigned)(**text - '0');
    ++*text;
    return number;
}

static const Type *next_type(const char **text, const Plan *plan)
{
    unsigned id = next(text);

    return id == 0 ? NULL : &plan->types[id - 1];
}

static void read_type(const char **text, const Plan *plan, Type *type)
{
    type->index = (unsigned)(type - plan->types);
    type->kind = (PlanKind)next(text);
    type->count = next(text);
    type->element = next_type(text, plan);
    if (type->kind != PLAN_RECORD)
        return;
    type->fields = allocate(type->count, sizeof(Field));
    for (unsigned i = 0; i < type->count; i++) {
        Field *field = &type->fields[i];

        field->type = next_type(text, plan);
        field->rank = field->type ? i - type->bit_field_count : type->bit_field_count++;
    }
}

static Bytes read_bytes(const char **text)
{
    Bytes read = {.offset = next(text)};

    read.size = next(text);
    read.bytes = allocate(read.size, 1);
    for (size_t i = 0; i < read.size; i++)
        read.bytes[i] = (Byte)next(text);
    return read;
}

static void read_quiz(const char **text, Quiz *quiz)
{
    quiz->needs = next(text);
    quiz->given = read_bytes(text);
    quiz->answer_count = next(text);
    quiz->answers = allocate(quiz->answer_count, 2 * sizeof(Bytes));
    for (unsigned i = 0; i < 2 * quiz->answer_count; i++)
        quiz->answers[i] = read_bytes(text);
}

static void read_case(const char **text, const Plan *plan, Case *subject)
{
    subject->index = (unsigned)(subject - plan->cases);
    subject->value_count = next(text);
    subject->values = allocate(subject->value_count, sizeof(Value));
    for (Value *value = subject->values; value < subject->values + subject->value_count; value++) {
        value->type = next_type(text, plan);
        value->slot = next(text);
        value->wide_slot = next(text);
        value->narrowing = (Narrowing)next(text);
        value->path_length = next(text);
        value->path = allocate(value->path_length, sizeof(unsigned));
        for (unsigned i = 0; i < value->path_length; i++)
            value->path[i] = next(text);
    }
    subject->quiz_count = next(text);
    subject->quizzes = allocate(subject->quiz_count, sizeof(Quiz));
    for (unsigned i = 0; i < subject->quiz_count; i++)
        read_quiz(text, &subject->quizzes[i]);
    subject->convention = next(text);
}

static const SideTables *tables_of(const void *symbol, Manners manners)
{
    if (symbol == NULL || !(manners & FILLS_TABLES))
        return symbol;
    SideTables *tables = allocate(1, sizeof *tables);

    ((void (*)(SideTables *))symbol)(tables);
    return tables;
}

static void read_copies(const Plan *plan)
{
    const void *const *copy = crosscall_copies;

    for (Side *side = plan->sides; side < plan->sides + plan->side_count; side++) {
        side->copies = allocate(plan->side_count, sizeof *side->copies);
        for (unsigned i = 0; i < plan->side_count; i++)
            side->copies[i] =
                side->manners & SHARES_NAMES ? tables_of(*copy++, side->manners) : side->tables;
    }
}

Plan read_plan(void)
{
    const char *text = crosscall_plan;
    Plan plan = {.side_count = next(&text)};

    plan.sides = allocate(plan.side_count, sizeof(Side));
    for (unsigned i = 0; i < plan.side_count; i++) {
        plan.sides[i].is_engine = next(&text);
        plan.sides[i].variant = next(&text);
        plan.sides[i].vector_bytes = next(&text);
        plan.sides[i].manners = (Manners)next(&text);
        plan.sides[i].tables = tables_of(crosscall_sides[i], plan.sides[i].manners);
    }
    read_copies(&plan);
    plan.type_count = next(&text);
    plan.types = allocate(plan.type_count, sizeof(Type));
    for (unsigned i = 0; i < plan.type_count; i++)
        read_type(&text, &plan, &plan.types[i]);
    plan.case_count = next(&text);
    plan.cases = allocate(plan.case_count, sizeof(Case));
    for (unsigned i = 0; i < plan.case_count; i++)
        read_case(&text, &plan, &plan.cases[i]);
    const Side *engine = NULL;

    /* The engines are the last sides. */
    for (Side *side = plan.sides + plan.side_count; side-- > plan.sides;) {
        if (side->tables != NULL)
            read_shapes(side, engine, &plan);
        if (side->tables != NULL && side->is_engine)
            engine = side;
    }
    return plan;
}

bool takes_part(const Side *side, const Case *subject)
{
    return side->tables != NULL && (takes_calls(side, subject) || makes_calls(side, subject));
}

bool takes_calls(const Side *side, const Case *subject)
{
    return side->tables->callees[subject->index] != NULL;
}

bool makes_calls(const Side *side, const Case *subject)
{
    return side->tables->callers[subject->index] != NULL;
}
