#include "gen/complex/complex.h"

static const Operation PLAINEST = {
    .name = "crosscall_plainest",
    .result = {&ELEMENTS[ELEMENT_DOUBLE], true},
    .operands = {{&ELEMENTS[ELEMENT_DOUBLE], true}},
    .row_count = 1,
};

static const Case *copy(Arena *arena, const Case *subject)
{
    return operation_case(arena, operation_of(subject));
}

static const char *name_of(const Case *subject)
{
    return operation_of(subject)->name;
}

static FeatureSet features(const Case *subject)
{
    return operation_features(operation_of(subject));
}

static const Case *with_canonical_names(Arena *arena, const Case *subject)
{
    Operation operation = *operation_of(subject);

    operation.name = "f";
    return operation_case(arena, &operation);
}

/* NULL unless it is a wrong answer. */
static const Inputs *failed_row(const Operation *operation, const Failure *failure)
{
    return failure->symptom == SYMPTOM_ANSWER && failure->value < operation->row_count
               ? &operation->rows[failure->value]
               : NULL;
}

static const char *describe(Arena *arena, const Case *subject, const Failure *failure)
{
    const Operation *operation = operation_of(subject);
    const Inputs *row = failed_row(operation, failure);

    if (row == NULL)
        return call_describe(arena, case_of(operation_signature(arena, operation)), failure);
    return JOIN(arena, complex_quiz_text(arena, operation, row), ", received the bytes ",
                failure->detail);
}

static const char *quiz_rule(const Case *subject, const Failure *failure)
{
    const Inputs *row = failed_row(operation_of(subject), failure);

    return row ? expect(operation_of(subject), row).rule : NULL;
}

static const Emitter *emitter(Language language)
{
    static const Emitter C = {
        .features = HAS(FLOATS) | HAS(BOOL) | HAS(LONG_DOUBLE) | HAS(FLOAT16) | HAS(FLOAT128) |
                    HAS(COMPLEX) | HAS(COMPLEX_INTEGERS) | HAS(COMPLEX_FLOAT16) |
                    HAS(COMPLEX_FLOAT128),
        .trivial_source = "int works(int a) { return a; }\n",
        .emit_probe = call_emit_probe,
        .emit_source = complex_emit_source,
    };

    return language == LANGUAGE_C ? &C : NULL;
}

const Suite COMPLEX_SUITE = {
    .name = "complex",
    .suffix = ".cx",
    .fence = "c",
    .no_engine = "this suite judges only results, and the call suite how values are passed",
    .shape_names = COMPLEX_SHAPE_NAMES,
    .stress_case = (const Case *)&PLAINEST,
    .manners_of = complex_manners,
    .generate = complex_generate,
    .copy = copy,
    .name_of = name_of,
    .features = features,
    .print = complex_print,
    .parse = complex_parse,
    .script = complex_script,
    .emit_plan = call_emit_plan,
    .emitter = emitter,
    .shrink = complex_shrink,
    .with_canonical_names = with_canonical_names,
    .profile = complex_profile,
    .needs = complex_needs,
    .essence = all_are_essential, /* each type has its own helper for each operator */
    .strip = complex_strip,
    .describe = describe,
    .quiz_rule = quiz_rule,
    .reproduce = complex_reproduce,
};
