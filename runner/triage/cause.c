#include "runner/triage/cause.h"

#include "runner/triage/reduce.h"

Cause *cause_new(Finding *finding, Scope scope)
{
    Cause *cause = g_new(Cause, 1);

    *cause = (Cause){finding, scope, g_array_new(FALSE, FALSE, sizeof(Failure)),
                     .patterns = g_array_new(FALSE, FALSE, sizeof(Traits)),
                     .origins = g_hash_table_new(NULL, NULL)};
    return cause;
}

void cause_free(void *data)
{
    Cause *cause = data;

    g_array_unref(cause->failures);
    g_array_unref(cause->patterns);
    g_hash_table_unref(cause->origins);
    g_free(cause);
}

void cause_add_pattern(Cause *cause, Traits pattern)
{
    if (cause_pattern_in(cause, (Profile){&pattern, 1}) == NULL)
        g_array_append_val(cause->patterns, pattern);
}

bool profile_has(Profile profile, Traits pattern)
{
    for (unsigned i = 0; i < profile.count; i++)
        if (traits_include(profile.parts[i], pattern))
            return true;
    return false;
}

const Traits *cause_pattern_in(const Cause *cause, Profile profile)
{
    for (unsigned i = 0; i < cause->patterns->len; i++)
        if (profile_has(profile, g_array_index(cause->patterns, Traits, i)))
            return &g_array_index(cause->patterns, Traits, i);
    return NULL;
}

bool cause_has_failure(const Cause *cause, const Failure *failure)
{
    for (unsigned i = 0; i < cause->failures->len; i++)
        if (failures_match(&g_array_index(cause->failures, Failure, i), failure))
            return true;
    return false;
}
