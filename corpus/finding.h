/* One disagreement, as plain data: nothing in it refers to a compiler that must still exist. */
#pragma once

#include "gen/suite.h"

#define ENGINE_NAME "engine"
/* In place of a suite, for a type that the sides lay out differently in the user's own header. */
#define HEADER_SUITE "header"

typedef enum {
    KIND_CALL,
    KIND_LAYOUT,
    KIND_COMPILER_CRASH,
    KIND_COMPILER_HANG,
    KIND_REJECTION,
    KIND_LOST_FEATURE,
    KIND_INVALID_MODULE,
} Kind;

/* From the most pressing on. */
typedef enum { STANDING_NEW, STANDING_KNOWN, STANDING_FIXED } Standing;

/* What a difference from the side of --against amounts to. */
typedef enum { CHANGE_NONE, CHANGE_REGRESSION, CHANGE_FIX, CHANGE_SILENT, CHANGE_OTHER } Change;

/* As reports spell them. Each list ends in NULL. */
extern const char *const KIND_NAMES[], *const STANDING_NAMES[], *const CHANGE_NAMES[];

typedef struct {
    const char *caller, *callee;
    const char *what; /* went wrong */
} FailingPair;

/* One of the ways in which a side's modules are checked. A list ends in one with no name. */
typedef struct {
    const char *name;
    const char *obstacle; /* why it is not made, or NULL */
} Check;

/* How a reproducer builds one of its two files. */
typedef struct {
    const char *side;
    const char *version;          /* NULL for the engine */
    const char *const *command;   /* with INPUT_WORD and OUTPUT_WORD in place of the files */
    const char *const *arguments; /* the same, for a command that replaces the side's own */
    const char *source_suffix, *output_suffix;
    const char *runtime;       /* a library to link with, or NULL */
    const char *assembly;      /* of its function, or NULL */
    const char *folder_option; /* names the folder for its module files, or is NULL */
    /* If the command writes a module: shell that fails if the module "$1" is invalid, and shell
     * that makes it the object "$2". Otherwise NULL. */
    const char *inspection, *translation;
} Build;

#define INPUT_WORD "{in}"
#define OUTPUT_WORD "{out}"

typedef enum { TRIAL_NONE, TRIAL_SHOWED, TRIAL_DID_NOT_SHOW } TrialResult;

typedef struct {
    Sources sources;
    Build caller, callee;
    const char *const *link, *const *run;
    double timeout_s;
    TrialResult trial;
} Reproducer;

typedef struct {
    const char *id;
    Kind kind;
    Standing standing;
    Change change;
    const char *not_replayed; /* why a known one could not be tried, or NULL */
    const char *title;        /* if it was loaded; otherwise it follows from the rest */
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

    /* How its cause is told when it shows again. */
    GPtrArray *patterns;   /* traits as text; the declaration's own come first */
    const char *likeness;  /* a digest of the blame and of what each side does, or NULL */
    const char *compilers; /* a digest of the sides' commands and versions */

    GPtrArray *functions;      /* the names of the input's that show it */
    const Location *locations; /* of its types, and then of those functions */
    unsigned location_count;
    unsigned occurrences;
    double first_seen_s;
} Finding;

Kind kind_of(Symptom symptom);
/* Whether the compiler failed, and not its code. */
bool kind_is_compilers(Kind kind);
/* Whether its message alone tells one cause from another. */
bool kind_is_told_by_message(Kind kind);
/* Eight hex digits. */
const char *short_digest(Arena *arena, const char *text);
/* From the target, variant, suite, kind and declaration, and nothing else. */
const char *finding_id(Arena *arena, const Finding *finding);
/* Such a finding is of a type, and has no case to replay. */
bool finding_is_of_header(const Finding *finding);
/* The suite whose runs report it, by name. */
const char *finding_suite_name(const Finding *finding);
bool finding_is_of(const Finding *finding, const Suite *suite);
/* For how its declaration is shown and stored. It is the default for a suite that is not known. */
const Suite *finding_suite(const Finding *finding);
bool finding_lists_pair(const Finding *finding, const FailingPair *pair);
/* In either direction. */
bool finding_has_pair(const Finding *finding, const char *side, const char *other);
/* Each of these leaves out what is there already. */
void finding_add_pair(Arena *arena, Finding *finding, const FailingPair *pair);
void finding_add_blame(Arena *arena, Finding *finding, const char *side);
void add_missing_texts(GPtrArray *to, const GPtrArray *from);
/* False if it has no such pattern, or one with a name that is not known. */
bool finding_read_pattern(const Finding *finding, unsigned index, Traits *pattern);
/* Whether the sides treat both alike, or what `form` needs includes what `cause` does. They then
 * share a cause, if they are of one suite and kind, fail on a common pair, and `form` blames no
 * other side. */
bool finding_resembles(const Finding *form, Traits needs, const Finding *cause);
/* For sorting pointers to findings: new ones first; then standard C that breaks a rule first, and
 * extensions on which the ABI is silent last. */
int finding_compare(const void *a, const void *b);
