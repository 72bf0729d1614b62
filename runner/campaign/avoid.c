#include "runner/campaign/avoid.h"

/* The rest are still tried, since another cause may need the same traits. */
enum { AVOIDED_PERCENT = 90 };

bool is_avoided(const Suite *suite, const Target *target, const Pattern *patterns, unsigned count,
                const Case *subject, Random random)
{
    g_autoptr(Arena) arena = arena_new();
    Profile profile = {NULL, 0};

    if (!random_chance(&random, AVOIDED_PERCENT))
        return false;
    for (unsigned i = 0; i < count; i++) {
        if (i == 0 || patterns[i].variant != patterns[i - 1].variant)
            profile = suite->profile(arena, (Scope){target, &target->variants[patterns[i].variant]},
                                     subject);
        if (profile_has(profile, patterns[i].traits))
            return true;
    }
    return false;
}
