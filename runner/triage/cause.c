#include "runner/triage/cause.h"

#include "runner/triage/blame.h"
#include "runner/triage/reduce.h"

Cause *cause_new(const Checker *checker, Arena *arena, Finding *finding, Scope scope)
{
    Cause *cause = g_new(Cause, 1);

    *cause = (Cause){
        .checker = checker,
        .arena = arena,
        .finding = finding,
        .scope = scope,
        .failures = g_array_new(FALSE, FALSE, sizeof(Failure)),
        .patterns = g_array_new(FALSE, FALSE, sizeof(Traits)),
        .origins = g_hash_table_new(NULL, NULL),
    };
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

static bool has_pattern_in(const Cause *cause, Profile profile)
{
    for (unsigned i = 0; i < cause->patterns->len; i++)
        if (profile_has(profile, g_array_index(cause->patterns, Traits, i)))
            return true;
    return false;
}

void cause_add_pattern(Cause *cause, Traits pattern)
{
    if (has_pattern_in(cause, (Profile){&pattern, 1}))
        return;
    g_array_append_val(cause->patterns, pattern);
    g_ptr_array_add(cause->finding->patterns,
                    (void *)traits_text(cause->arena, pattern, cause->checker->suite->shape_names));
}

void cause_add_failures(Cause *cause, const Outcome *outcome)
{
    for (unsigned i = 0; i < outcome->failure_count; i++) {
        Failure failure = outcome->failures[i];

        if (kind_of(failure.symptom) != cause->finding->kind || cause_has_failure(cause, &failure))
            continue;
        failure.detail = arena_strdup(cause->arena, failure.detail);
        g_array_append_val(cause->failures, failure);
    }
}

void cause_learn(Cause *cause, const Outcome *outcome, const Case *start, Profile trail)
{
    g_autoptr(Arena) scratch = arena_new();
    Profile own = cause->checker->suite->profile(scratch, cause->scope, start);

    cause_add_failures(cause, outcome);
    cause_add_pattern(cause, trail.parts[trail.count - 1]);
    /* A reduction changes types, so its start may lack the traits of its end. It has those of
     * some case on the way down, and the smallest such becomes a pattern too. */
    while (trail.count > 1 && !profile_has(own, trail.parts[trail.count - 1]))
        trail.count--;
    cause_add_pattern(cause, trail.parts[trail.count - 1]);
}

bool cause_has_failure(const Cause *cause, const Failure *failure)
{
    for (unsigned i = 0; i < cause->failures->len; i++)
        if (failures_match(&g_array_index(cause->failures, Failure, i), failure))
            return true;
    return false;
}

bool cause_shares_failure(const Cause *cause, const Outcome *outcome)
{
    for (unsigned i = 0; i < outcome->failure_count; i++)
        if (cause_has_failure(cause, &outcome->failures[i]))
            return true;
    return false;
}

bool cause_may_show(const Cause *cause, const Case *subject, const Outcome *outcome)
{
    g_autoptr(Arena) scratch = arena_new();
    Kind kind = cause->finding->kind;

    if (kind_is_told_by_message(kind))
        return cause_shares_failure(cause, outcome);
    /* One cause can fail in several ways, such as a misplaced value and a misaligned stack. */
    return (cause_shares_failure(cause, outcome) ||
            cause->at_fault & sides_at_fault(cause->checker->platform, outcome, kind)) &&
           has_pattern_in(cause, cause->checker->suite->profile(scratch, cause->scope, subject));
}

const Case *cause_strip(const Cause *cause, Arena *arena, const Case *subject, Stripping how)
{
    for (unsigned i = 0; i < cause->patterns->len && subject != NULL; i++)
        subject = cause->checker->suite->strip(arena, cause->scope, subject,
                                               g_array_index(cause->patterns, Traits, i), how);
    return subject;
}
