#include "gen/plan.h"

static void append_digits(GString *out, uint64_t number)
{
    if (number >= 10)
        append_digits(out, number / 10);
    g_string_append_c(out, (char)('0' + number % 10));
}

/* The driver skips exactly one character after each number. */
static void append_number(GString *out, uint64_t number)
{
    append_digits(out, number);
    g_string_append_c(out, ' ');
}

void plan_append_count(GString *out, unsigned count)
{
    append_number(out, count);
}

void plan_append_type(GString *out, PlanType type)
{
    append_number(out, type.kind);
    append_number(out, type.count);
    append_number(out, type.element);
    for (unsigned i = 0; type.kind == PLAN_RECORD && i < type.count; i++)
        append_number(out, type.fields[i]);
}

static void append_value(GString *out, const PlanValue *value)
{
    append_number(out, value->type);
    append_number(out, value->slot);
    append_number(out, value->wide_slot);
    append_number(out, value->narrowing);
    append_number(out, value->path_length);
    for (unsigned i = 0; i < value->path_length; i++)
        append_number(out, value->path[i]);
}

static void append_bytes(GString *out, Bytes place, const uint8_t *bytes)
{
    append_number(out, place.offset);
    append_number(out, place.size);
    for (unsigned i = 0; i < place.size; i++)
        append_number(out, bytes[i]);
}

static void append_quiz(GString *out, const Quiz *quiz)
{
    append_number(out, quiz->needs);
    append_bytes(out, quiz->given, quiz->given.bytes);
    append_number(out, quiz->answer_count);
    for (unsigned i = 0; i < quiz->answer_count; i++) {
        const Answer *answer = &quiz->answers[i];

        append_bytes(out, answer->bytes, answer->bytes.bytes);
        append_bytes(out, answer->bytes, answer->mask);
    }
}

void plan_append_case(GString *out, PlanCase subject)
{
    append_number(out, subject.value_count);
    for (unsigned i = 0; i < subject.value_count; i++)
        append_value(out, &subject.values[i]);
    append_number(out, subject.quiz_count);
    for (unsigned i = 0; i < subject.quiz_count; i++)
        append_quiz(out, &subject.quizzes[i]);
    append_number(out, subject.convention);
}
