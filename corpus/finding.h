/* One disagreement, as plain data: nothing in it refers to a compiler that must still exist. */
#pragma once

#include "gen/suite.h"

typedef enum { KIND_CALL, KIND_LAYOUT, KIND_COMPILER_CRASH, KIND_COMPILER_HANG } Kind;

typedef struct {
    const char *caller, *callee;
    const char *what; /* went wrong */
} FailingPair;

/* How a reproducer builds one of its two files. */
typedef struct {
    const char *side;
    const char *version;        /* NULL for the engine */
    const char *const *command; /* with INPUT_WORD and OUTPUT_WORD in place of the files */
    const char *output_suffix;
    const char *runtime;  /* a library to link with, or NULL */
    const char *assembly; /* of its function, or NULL */
} Build;

#define INPUT_WORD "{in}"
#define OUTPUT_WORD "{out}"

typedef struct {
    Sources sources;
    Build caller, callee;
    const char *const *link, *const *run;
    double timeout_s;
    bool is_verified; /* it was run, and showed the failure */
} Reproducer;

typedef struct {
    const char *id;
    Kind kind;
    const char *target, *variant, *suite;
    const char *declaration;
    FeatureSet features;
    bool is_reduced;

    const FailingPair *pairs;
    unsigned pair_count;
    const char *const *at_fault; /* NULL-terminated */
    const char *rule;            /* that they break, or NULL */
    const char *silence;         /* why there is no rule, or NULL */
    Table table;
    const char *nearest_passing;  /* or NULL */
    const Reproducer *reproducer; /* or NULL */

    GPtrArray *functions; /* the names of the input's that show it */
    unsigned occurrences;
    double first_seen_s;
} Finding;

const char *kind_name(Kind kind);
Kind kind_of(Symptom symptom);
/* Whether the compiler failed, and not its code. */
bool kind_is_compilers(Kind kind);
/* From the target, variant, suite, kind and declaration, and nothing else. */
const char *finding_id(Arena *arena, const Finding *finding);
/* For sorting pointers to findings: standard C that breaks a rule first, and extensions on which
 * the ABI is silent last. */
int finding_compare(const void *a, const void *b);
