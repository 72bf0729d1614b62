#include "tests/fuzz/fuzz.h"

const char *text_of_input(Arena *arena, const uint8_t *data, size_t size)
{
    return arena_printf(arena, "%.*s", (int)size, size > 0 ? (const char *)data : "");
}

void exercise_case(Arena *arena, const Suite *suite, const Case *subject)
{
    Scope scope = {TARGETS[0], TARGETS[0]->variants};
    g_autoptr(GString) out = g_string_new(NULL);
    const Script *script = suite->script(arena, scope.target, &subject, 1);

    g_free(suite->print(suite->with_canonical_names(arena, subject)));
    suite->profile(arena, scope, subject);
    suite->emit_plan(out, script);
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        const Emitter *emitter = suite->emitter(language);

        if (emitter != NULL && !(suite->features(subject) & ~emitter->features) &&
            !(emitter->cannot_express && emitter->cannot_express(scope.target, subject)))
            emitter->emit_source(out, script, &(Part){0, SYNTAX_GNU, (const bool[]){true}});
    }
}

void exercise_parser(const Suite *suite, const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));
    Outline outline = {NULL};
    Source source = {"input", text_of_input(arena, data, size), TARGETS[0]->triple,
                     .takes_callbacks = true, .outline = &outline};

    if (!suite->parse(arena, &source, cases, NULL))
        return;
    for (unsigned i = 0; i < cases->len; i++)
        if (g_array_index(cases, ParsedCase, i).subject != NULL)
            exercise_case(arena, suite, g_array_index(cases, ParsedCase, i).subject);
}
