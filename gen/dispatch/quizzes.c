/* A case has no values of the driver's making: it is one quiz for each class and language. */
#include <inttypes.h>
#include <string.h>

#include "gen/dispatch/dispatch.h"
#include "gen/dispatch/trace.h"
#include "gen/plan.h"

typedef struct {
    Language language;
    unsigned object;
} Question;

enum { MAX_QUESTIONS = 2 * MAX_CLASSES };

static unsigned list_questions(const Hierarchy *hierarchy, Question *questions)
{
    unsigned count = 0;

    for (unsigned object = 0; object < hierarchy->class_count; object++) {
        if (extends(hierarchy, object, hierarchy->view)) {
            questions[count++] = (Question){LANGUAGE_FORTRAN, object};
            questions[count++] = (Question){LANGUAGE_CXX, object};
        }
    }
    return count;
}

static void store_cell(const Target *target, uint8_t *bytes, int64_t value)
{
    for (unsigned i = 0; i < TRACE_CELL_BYTES; i++)
        bytes[target->is_big_endian ? TRACE_CELL_BYTES - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

/* The last cell is never written, and shows `dispatch_describe` the order of bytes. */
static Quiz quiz_of(Arena *arena, const Target *target, const Hierarchy *hierarchy,
                    Question question)
{
    const Prediction *trace = predict(arena, hierarchy, question.language, question.object);
    unsigned count = cell_count(hierarchy), size = (count + 1) * TRACE_CELL_BYTES;
    uint8_t *given = ARENA_NEW(arena, uint8_t, TRACE_CELL_BYTES);
    uint8_t *bytes = ARENA_NEW(arena, uint8_t, size), *mask = ARENA_NEW(arena, uint8_t, size);
    Answer answer = {{0, size, bytes}, mask};

    store_cell(target, given, question.object);
    for (unsigned cell = 0; cell < count; cell++) {
        store_cell(target, bytes + cell * TRACE_CELL_BYTES, trace[cell].value);
        memset(mask + cell * TRACE_CELL_BYTES, trace[cell].meaning ? 0xff : 0, TRACE_CELL_BYTES);
    }
    store_cell(target, bytes + count * TRACE_CELL_BYTES, 0xff);
    return (Quiz){question.language == LANGUAGE_CXX ? SPEAKS_CXX : SPEAKS_FORTRAN,
                  {0, TRACE_CELL_BYTES, given},
                  ARENA_DUP(arena, Answer, &answer, 1),
                  1};
}

Buffers dispatch_emit_plan(GString *out, const Script *opaque)
{
    static const PlanValue NO_RESULT = {0};
    const DispatchScript *script = (const DispatchScript *)opaque;

    plan_append_count(out, 0); /* of types */
    plan_append_count(out, script->count);
    for (unsigned i = 0; i < script->count; i++) {
        g_autoptr(Arena) arena = arena_new();
        const Hierarchy *hierarchy = hierarchy_of(script->cases[i]);
        Question questions[MAX_QUESTIONS];
        Quiz *quizzes = ARENA_NEW(arena, Quiz, MAX_QUESTIONS);
        unsigned count = list_questions(hierarchy, questions);

        for (unsigned n = 0; n < count; n++)
            quizzes[n] = quiz_of(arena, script->target, hierarchy, questions[n]);
        plan_append_case(out, (PlanCase){&NO_RESULT, 1, quizzes, count});
    }
    return (Buffers){(uint64_t)(MAX_CELLS + 1) * TRACE_CELL_BYTES};
}

static uint64_t read_cell(const char *hex, unsigned cell)
{
    char digits[2 * TRACE_CELL_BYTES + 1] = "";

    memcpy(digits, hex + cell * (sizeof digits - 1), sizeof digits - 1);
    return g_ascii_strtoull(digits, NULL, 16);
}

/* The first cell that is not as predicted. */
typedef struct {
    Question question;
    unsigned cell;
    Prediction expected; /* with no meaning if the failure is not a wrong answer */
    int64_t found;
} Mistake;

static Mistake find_mistake(Arena *arena, const Hierarchy *hierarchy, const Failure *failure)
{
    Question questions[MAX_QUESTIONS];
    unsigned count = cell_count(hierarchy);

    if (failure->value >= list_questions(hierarchy, questions) ||
        strlen(failure->detail) != (size_t)2 * TRACE_CELL_BYTES * (count + 1))
        return (Mistake){.cell = 0};
    Question question = questions[failure->value];
    const Prediction *trace = predict(arena, hierarchy, question.language, question.object);
    /* The driver fills the cells with the opposite of the answer. */
    bool is_big_endian = read_cell(failure->detail, count) == ~UINT64_C(0xff);

    for (unsigned cell = 0; cell < count; cell++) {
        uint64_t digits = read_cell(failure->detail, cell);
        int64_t found = (int64_t)(is_big_endian ? digits : GUINT64_SWAP_LE_BE(digits));

        if (trace[cell].meaning != NULL && found != trace[cell].value)
            return (Mistake){question, cell, trace[cell], found};
    }
    return (Mistake){.cell = 0};
}

const char *dispatch_describe(Arena *arena, const Case *subject, const Failure *failure)
{
    Mistake mistake = find_mistake(arena, hierarchy_of(subject), failure);

    if (mistake.expected.meaning == NULL)
        return arena_strdup(arena, failure->detail);
    return arena_printf(arena, "for an object of t%u, %s: expected %" PRId64 ", found %s",
                        mistake.question.object, mistake.expected.meaning, mistake.expected.value,
                        mistake.found == ~mistake.expected.value
                            ? "nothing"
                            : arena_printf(arena, "%" PRId64, mistake.found));
}

const char *dispatch_rule(const Case *subject, const Failure *failure)
{
    g_autoptr(Arena) arena = arena_new();
    Mistake mistake = find_mistake(arena, hierarchy_of(subject), failure);

    if (mistake.expected.meaning == NULL)
        return NULL;
    switch (mistake.cell) {
    case CELL_GUARD:
        return "Fortran: SELECT TYPE takes the TYPE IS that matches, or else the most extended "
               "CLASS IS that does, or else CLASS DEFAULT.";
    case CELL_ALIVE:
        return "C++: each argument and result is destroyed once.";
    case CELL_BUILT:
    case CELL_DESTROYED:
        return "C++: an array's elements are built in order, and destroyed in reverse.";
    default:
        return mistake.question.language == LANGUAGE_CXX
                   ? "C++: a virtual call runs the final overrider in the object's dynamic type, "
                     "with that object and the call's arguments."
                   : "Fortran: a type-bound call runs the binding of the object's dynamic type, "
                     "with the passed object and the call's arguments.";
    }
}
