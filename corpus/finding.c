#include "corpus/finding.h"

#include <string.h>

const char *kind_name(Kind kind)
{
    static const char *const NAMES[] = {
        [KIND_CALL] = "call",
        [KIND_LAYOUT] = "layout",
        [KIND_COMPILER_CRASH] = "compiler-crash",
        [KIND_COMPILER_HANG] = "compiler-hang",
    };

    return NAMES[kind];
}

Kind kind_of(Symptom symptom)
{
    switch (symptom) {
    case SYMPTOM_LAYOUT:
        return KIND_LAYOUT;
    case SYMPTOM_COMPILER_CRASH:
        return KIND_COMPILER_CRASH;
    case SYMPTOM_COMPILER_HANG:
        return KIND_COMPILER_HANG;
    default:
        return KIND_CALL;
    }
}

bool kind_is_compilers(Kind kind)
{
    return kind == KIND_COMPILER_CRASH || kind == KIND_COMPILER_HANG;
}

const char *finding_id(Arena *arena, const Finding *finding)
{
    g_autofree char *identity = g_strjoin("\n", finding->target, finding->variant, finding->suite,
                                          kind_name(finding->kind), finding->declaration, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);

    return arena_printf(arena, "%s-%.8s", finding->target, digest);
}

static int rank(const Finding *finding)
{
    int certainty = finding->rule != NULL ? 0 : finding->at_fault[0] != NULL ? 1 : 2;

    return certainty * (DIALECT_ALL + 1) + (int)features_dialect(finding->features);
}

int finding_compare(const void *a, const void *b)
{
    const Finding *left = *(const Finding *const *)a, *right = *(const Finding *const *)b;

    return rank(left) != rank(right) ? rank(left) - rank(right) : strcmp(left->id, right->id);
}
