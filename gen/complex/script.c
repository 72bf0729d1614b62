/* A batch: the call suite's, in which each callee computes and each row is a quiz. */
#include <string.h>

#include "gen/complex/complex.h"

enum { MAX_ANSWERS = 4 };

static unsigned part_bytes(const Target *target, Domain domain)
{
    return element_on(target, domain.element).size_bytes;
}

/* `mask` may be NULL. */
static void put_value(const Target *target, Domain domain, const Complex *z, const Match *matches,
                      uint8_t *bytes, uint8_t *mask)
{
    size_t size = part_bytes(target, domain);

    for (unsigned i = 0; i < 2 && i < part_count(domain); i++) {
        Image image = number_image(target, domain.element, z->parts[i], matches[i]);

        memcpy(bytes + i * size, image.bytes, size);
        if (mask != NULL)
            memcpy(mask + i * size, image.mask, size);
    }
}

static unsigned value_bytes(const Target *target, Domain domain)
{
    return part_count(domain) * part_bytes(target, domain);
}

static Bytes given_bytes(Arena *arena, const Target *target, const Operation *operation,
                         const Inputs *row, const ScriptValue *arguments)
{
    static const Match EXACTLY[] = {MATCH_EXACTLY, MATCH_EXACTLY};
    unsigned last = operand_count(operation) - 1;
    unsigned size = (unsigned)(arguments[last].slot - arguments->slot) +
                    value_bytes(target, operation->operands[last]);
    uint8_t *bytes = ARENA_NEW(arena, uint8_t, size);

    for (unsigned i = 0; i <= last; i++)
        put_value(target, operation->operands[i], &row->operands[i], EXACTLY,
                  bytes + (arguments[i].slot - arguments->slot), NULL);
    return (Bytes){arguments->slot, size, bytes};
}

/* How one part is matched, in the answer whose number has a bit for each part. */
static Match match_of(const Expectation *expected, unsigned part, unsigned answer)
{
    if (expected->how == EXPECT_IN_A_PART)
        return part == answer ? MATCH_EITHER_SIGN : MATCH_ANYTHING;
    if (expected->how != EXPECT_SIGNED_VALUE && number_is_zero(expected->value.parts[part]))
        return MATCH_EITHER_SIGN;
    if (expected->how == EXPECT_QUOTIENT)
        return answer >> part & 1 ? MATCH_JUST_BELOW : MATCH_JUST_ABOVE;
    return MATCH_EXACTLY;
}

static Quiz quiz_of(Arena *arena, const Target *target, const Operation *operation,
                    const Inputs *row, const ScriptValue *values)
{
    Expectation expected = expect(operation, row);
    unsigned size = value_bytes(target, operation->result);
    unsigned count = expected.how == EXPECT_QUOTIENT    ? MAX_ANSWERS
                     : expected.how == EXPECT_IN_A_PART ? 2
                                                        : 1;
    Answer *answers = ARENA_NEW(arena, Answer, count);

    if (expected.how == EXPECT_IN_A_PART)
        expected.value.parts[1] = expected.value.parts[0];
    for (unsigned i = 0; i < count; i++) {
        uint8_t *bytes = ARENA_NEW(arena, uint8_t, size), *mask = ARENA_NEW(arena, uint8_t, size);

        put_value(target, operation->result, &expected.value,
                  (Match[]){match_of(&expected, 0, i), match_of(&expected, 1, i)}, bytes, mask);
        answers[i] = (Answer){{values[RESULT].slot, size, bytes}, mask};
    }
    return (Quiz){expected.needs,
                  given_bytes(arena, target, operation, row, values + FIRST_ARGUMENT), answers,
                  count};
}

static void add_quizzes(Arena *arena, const Target *target, const Operation *operation,
                        ScriptCase *subject)
{
    unsigned value_count = subject->signature->value_count;
    ScriptValue *values = ARENA_DUP(arena, ScriptValue, subject->values, value_count);
    Quiz *quizzes = ARENA_NEW(arena, Quiz, operation->row_count);

    /* A quiz has each value at its own slot. */
    for (unsigned i = 0; i < value_count; i++)
        values[i].narrow = (Narrow){.narrowing = NARROW_NONE};
    for (unsigned i = 0; i < operation->row_count; i++)
        quizzes[i] = quiz_of(arena, target, operation, &operation->rows[i], values);
    subject->values = values;
    subject->result = EXPRESSIONS[operation->op];
    subject->quizzes = quizzes;
    subject->quiz_count = operation->row_count;
}

const Script *complex_script(Arena *arena, const Target *target, const Case *const *cases,
                             unsigned count)
{
    const Case **signatures = ARENA_NEW(arena, const Case *, count);

    for (unsigned i = 0; i < count; i++)
        signatures[i] = case_of(operation_signature(arena, operation_of(cases[i])));
    Script script = *call_script(arena, target, signatures, count);
    ScriptCase *subjects = ARENA_DUP(arena, ScriptCase, script.cases, count);

    for (unsigned i = 0; i < count; i++)
        add_quizzes(arena, target, operation_of(cases[i]), &subjects[i]);
    script.cases = subjects;
    return ARENA_DUP(arena, Script, &script, 1);
}

/* A side whose long double has another format than the quizzes must refuse the case. */
void complex_emit_source(GString *out, const Script *script, const Part *part)
{
    unsigned precision = element_on(script->target, &ELEMENTS[ELEMENT_LONG_DOUBLE]).precision;

    g_string_append_printf(out, "#if defined __LDBL_MANT_DIG__ && __LDBL_MANT_DIG__ != %u\n",
                           precision);
    for (unsigned i = 0; i < script->case_count; i++)
        if (part->includes[i] && signature_features(script->cases[i].signature) & HAS(LONG_DOUBLE))
            g_string_append_printf(out,
                                   "#line 1 \"" CASE_MARK "%u\"\n"
                                   "#error its long double does not have %u bits of precision\n",
                                   i, precision);
    g_string_append(out, "#endif\n");
    call_emit_source(out, script, part);
}
