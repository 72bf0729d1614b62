#include "gen/quiz.h"

#include "signature/arena.h"

static void emit_bytes(GString *out, Arena *arena, Bytes place, const uint8_t *bytes)
{
    APPEND(out, " ", arena_number(arena, place.offset), " ", arena_number(arena, place.size));
    for (unsigned i = 0; i < place.size; i++)
        APPEND(out, " ", arena_number(arena, bytes[i]));
}

void emit_case_end(GString *out, const Quiz *quizzes, unsigned count, Convention convention)
{
    g_autoptr(Arena) arena = arena_new();

    APPEND(out, " ", arena_number(arena, count));
    for (unsigned i = 0; i < count; i++) {
        const Quiz *quiz = &quizzes[i];

        APPEND(out, " ", arena_number(arena, quiz->needs));
        emit_bytes(out, arena, quiz->given, quiz->given.bytes);
        APPEND(out, " ", arena_number(arena, quiz->answer_count));
        for (const Answer *answer = quiz->answers; answer < quiz->answers + quiz->answer_count;
             answer++) {
            emit_bytes(out, arena, answer->bytes, answer->bytes.bytes);
            emit_bytes(out, arena, answer->bytes, answer->mask);
        }
    }
    APPEND(out, " ", arena_number(arena, convention), "\n");
}
