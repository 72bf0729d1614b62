/* What the tests of every suite but `call` do alike. */
#pragma once

#include "gen/suite.h"
#include "tests/support/program.h"

/* The corpus gets half of the count. */
#define FUZZ_SUITE(suite, count, target, ...)                                                      \
    CROSSCALL("fuzz", "--suite", (suite).name, "--count", (count), "--seed", "1", "--target",      \
              (target), "--out", "out", __VA_ARGS__)

static inline void write_corpus(const Suite *suite, const char *text)
{
    run_shell("mkdir -p out/corpus");
    write_file(format("out/corpus/mine%s", suite->suffix), text);
}

/* The first case in the text; NULL if it is refused. */
static inline const Case *parse_case(const Suite *suite, Arena *arena, const char *text)
{
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));

    return suite->parse(arena, &(Source){"test", text}, cases, NULL)
               ? g_array_index(cases, ParsedCase, 0).subject
               : NULL;
}

static inline void assert_refused(const Suite *suite, const char *const *texts, size_t count)
{
    g_autoptr(Arena) arena = arena_new();

    for (size_t i = 0; i < count; i++)
        if (parse_case(suite, arena, texts[i]) != NULL)
            fail_msg("%s was read", texts[i]);
}

/* Returns the printed case, which is in the arena. */
static inline const char *assert_reads_back(const Suite *suite, Arena *arena, const Case *subject)
{
    g_autofree char *text = suite->print(subject);
    const Case *read = parse_case(suite, arena, text);

    assert_non_null(read);
    g_autofree char *again = suite->print(read);

    assert_string_equal(again, text);
    return arena_strdup(arena, text);
}
