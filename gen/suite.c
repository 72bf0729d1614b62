#include "gen/suite.h"

const Suite *const SUITES[] = {
    &CALL_SUITE, &IR_SUITE, &COMPLEX_SUITE, &DISPATCH_SUITE, NULL,
};

const Suite *suite_find(const char *name)
{
    const Suite *const *suite = SUITES;

    while (*suite != NULL && g_strcmp0((*suite)->name, name) != 0)
        suite++;
    return *suite;
}

bool is_on_path(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);

    return path != NULL;
}

const char *newest_program(Arena *arena, const char *name)
{
    enum { LAST_VERSION = 60 };

    for (unsigned version = LAST_VERSION; version > 0; version--) {
        const char *program = arena_printf(arena, "%s-%u", name, version);

        if (is_on_path(program))
            return program;
    }
    return name;
}

void emit_no_probe(GString *out, Feature feature, const char *name)
{
    (void)out, (void)feature, (void)name;
}

Traits all_are_essential(Traits needs)
{
    return needs;
}
