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

const char *newest_program(Arena *arena, const char *name)
{
    enum { LAST_VERSION = 60 };

    for (unsigned version = LAST_VERSION; version > 0; version--) {
        const char *program = arena_printf(arena, "%s-%u", name, version);
        g_autofree char *path = g_find_program_in_path(program);

        if (path != NULL)
            return program;
    }
    return name;
}
