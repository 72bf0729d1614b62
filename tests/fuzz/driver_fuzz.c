/* The lines of a test program, which miscompiled code may have garbled: failures and observations.
 */
#include <stdlib.h>

#include "runner/batch/execute.h"
#include "tests/fuzz/fuzz.h"

static const Case *subject_of_lines(void)
{
    static Arena *arena;
    static const Case *subject;

    if (subject != NULL)
        return subject;
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));
    Source source = {"input",
                     "struct s { char a[3]; int b : 5; union { _Complex float c; }; };"
                     "struct s f(struct s, __int128);",
                     TARGETS[0]->triple};

    arena = arena_new();
    if (!CALL_SUITE.parse(arena, &source, cases, NULL))
        abort();
    return subject = g_array_index(cases, ParsedCase, 0).subject;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    const Variant *variant = TARGETS[0]->variants;
    const Witness sides[] = {{"cc", variant, false, 1}, {"ABI", variant, true, 1}};
    Evidence evidence = {TARGETS[0], subject_of_lines(), sides, G_N_ELEMENTS(sides),
                         text_of_input(arena, data, size)};

    read_driver_lines(arena, evidence.observation, evidence.side_count, 0, 1, &failures);
    for (unsigned i = 0; i < failures->len; i++) {
        const Failure *failure = &g_array_index(failures, Failure, i);

        CALL_SUITE.describe(arena, evidence.subject, failure);
        CALL_SUITE.broken_rule(arena, &evidence, failure);
        for (const Suite *const *suite = SUITES; *suite != NULL; suite++)
            (*suite)->describe(arena, (*suite)->generate(arena, TARGETS[0], ~(FeatureSet)0, 1, 0),
                               failure);
    }
    for (TableKind kind = TABLE_LAYOUT; kind <= TABLE_ALL_PLACEMENT; kind++)
        CALL_SUITE.tabulate(arena, &evidence, kind);
    CALL_SUITE.behaviour(arena, &evidence, 1);
    return 0;
}
