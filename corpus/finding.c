#include "corpus/finding.h"

#include <string.h>

const char *const KIND_NAMES[] = {"call",      "layout",       "compiler-crash", "compiler-hang",
                                  "rejection", "lost-feature", "invalid-module", NULL};
const char *const STANDING_NAMES[] = {"new", "known", "fixed", NULL};
const char *const CHANGE_NAMES[] = {"none", "regression", "fix", "silent", "other", NULL};

Kind kind_of(Symptom symptom)
{
    switch (symptom) {
    case SYMPTOM_LAYOUT:
        return KIND_LAYOUT;
    case SYMPTOM_COMPILER_CRASH:
        return KIND_COMPILER_CRASH;
    case SYMPTOM_COMPILER_HANG:
        return KIND_COMPILER_HANG;
    case SYMPTOM_REJECTION:
        return KIND_REJECTION;
    case SYMPTOM_INVALID_MODULE:
        return KIND_INVALID_MODULE;
    default:
        return KIND_CALL;
    }
}

bool kind_is_compilers(Kind kind)
{
    return kind >= KIND_COMPILER_CRASH;
}

bool kind_is_told_by_message(Kind kind)
{
    return kind == KIND_COMPILER_CRASH || kind == KIND_INVALID_MODULE;
}

const char *short_digest(Arena *arena, const char *text)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    return arena_printf(arena, "%.8s", digest);
}

const char *finding_id(Arena *arena, const Finding *finding)
{
    g_autofree char *identity = g_strjoin("\n", finding->target, finding->variant, finding->suite,
                                          KIND_NAMES[finding->kind], finding->declaration, NULL);

    return arena_printf(arena, "%s-%s", finding->target, short_digest(arena, identity));
}

bool finding_is_of_header(const Finding *finding)
{
    return g_strcmp0(finding->suite, HEADER_SUITE) == 0;
}

const char *finding_suite_name(const Finding *finding)
{
    return finding_is_of_header(finding) ? CALL_SUITE.name : finding->suite;
}

bool finding_is_of(const Finding *finding, const Suite *suite)
{
    return g_strcmp0(finding->suite, suite->name) == 0;
}

const Suite *finding_suite(const Finding *finding)
{
    const Suite *suite = suite_find(finding->suite);

    return suite ? suite : SUITES[0];
}

bool finding_lists_pair(const Finding *finding, const FailingPair *pair)
{
    for (unsigned i = 0; i < finding->pair_count; i++)
        if (g_str_equal(finding->pairs[i].caller, pair->caller) &&
            g_str_equal(finding->pairs[i].callee, pair->callee))
            return true;
    return false;
}

bool finding_has_pair(const Finding *finding, const char *side, const char *other)
{
    return finding_lists_pair(finding, &(FailingPair){side, other}) ||
           finding_lists_pair(finding, &(FailingPair){other, side});
}

void finding_add_pair(Arena *arena, Finding *finding, const FailingPair *pair)
{
    if (finding_lists_pair(finding, pair))
        return;
    FailingPair *pairs = ARENA_NEW(arena, FailingPair, finding->pair_count + 1);

    finding->pairs = memcpy(pairs, finding->pairs, finding->pair_count * sizeof *pairs);
    pairs[finding->pair_count++] = *pair;
}

void finding_add_blame(Arena *arena, Finding *finding, const char *side)
{
    if (g_strv_contains(finding->at_fault, side))
        return;
    unsigned count = g_strv_length((char **)finding->at_fault);
    const char **at_fault = ARENA_NEW(arena, const char *, count + 2);

    finding->at_fault = memcpy(at_fault, finding->at_fault, count * sizeof *at_fault);
    at_fault[count] = side;
    finding->title = NULL; /* it names them */
}

void add_missing_texts(GPtrArray *to, const GPtrArray *from)
{
    for (unsigned i = 0; i < from->len; i++)
        if (!g_ptr_array_find_with_equal_func(to, from->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(to, from->pdata[i]);
}

bool finding_read_pattern(const Finding *finding, unsigned index, Traits *pattern)
{
    return index < finding->patterns->len &&
           traits_read(finding->patterns->pdata[index], finding_suite(finding)->shape_names,
                       pattern);
}

bool finding_resembles(const Finding *form, Traits needs, const Finding *cause)
{
    bool blames_alike = (form->at_fault[0] == NULL) == (cause->at_fault[0] == NULL);
    Traits pattern = {0, 0};

    if (form->likeness != NULL && g_strcmp0(form->likeness, cause->likeness) == 0)
        return true;
    for (unsigned i = 0; i < cause->patterns->len && !kind_is_told_by_message(cause->kind); i++)
        if (finding_read_pattern(cause, i, &pattern) &&
            traits_include(needs, blames_alike ? finding_suite(cause)->essence(pattern) : pattern))
            return true;
    return false;
}

static int rank(const Finding *finding)
{
    int certainty = finding->rule != NULL ? 0 : finding->at_fault[0] != NULL ? 1 : 2;

    return (3 * (int)finding->standing + certainty) * (DIALECT_ALL + 1) +
           (int)features_dialect(finding->features);
}

int finding_compare(const void *a, const void *b)
{
    const Finding *left = *(const Finding *const *)a, *right = *(const Finding *const *)b;

    return rank(left) != rank(right) ? rank(left) - rank(right) : strcmp(left->id, right->id);
}
