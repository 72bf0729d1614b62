/* A suite is one kind of test case. The runner holds cases without looking inside them. */
#pragma once

#include "gen/coverage.h"
#include "gen/language.h"
#include "gen/protocol.h"
#include "gen/random.h"
#include "gen/table.h"
#include "gen/traits.h"
#include "signature/read.h"
#include "targets/abi.h"

typedef struct Case Case;
/* Some cases, with their buffers and types numbered for one test program. */
typedef struct Script Script;

/* Generated source marks what belongs to case N with this word and N, in the names of functions
 * and files, so that a compiler's complaint points at its case. */
#define CASE_MARK "xcase"
/* It follows the number where the mark is that of a caller which serves the one case. */
#define CALLER_MARK "_caller"

typedef enum {
    SYNTAX_STANDARD, /* plain C11 */
    SYNTAX_GNU,      /* gcc and clang: built-ins, and no header to parse */
} Syntax;

/* One side's part of a test program. */
typedef struct {
    unsigned side;
    Syntax syntax;
    const bool *includes; /* by case */
    bool is_optimized;
    GHashTable *as_engine; /* the Types that it is known to lay out as the engine does, or NULL */
    /* What its compiler says of a function must be about one case's caller or callee. */
    bool keeps_cases_apart;
} Part;

/* Writes a suite's cases in one language. */
typedef struct {
    FeatureSet features; /* that the language has at all */
    /* Why it has no words for a case with only those features, or NULL. The function may be NULL.
     */
    const char *(*cannot_express)(const Target *target, const Case *subject);
    /* A file that any working compiler takes, and what to append to it that compiles only if the
     * compiler has a feature. A feature with nothing to append is taken for granted. */
    const char *trivial_source;
    void (*emit_probe)(GString *out, Feature feature, const char *name);

    void (*emit_source)(GString *out, const Script *script, const Part *part);
    Manners manners;
    bool pairs_by_family; /* with SHARES_NAMES: no two families mean to agree on the names */
    bool needs_runtime;   /* its source may call the compiler's own library */
    unsigned case_weight; /* how many plain cases one counts for in the size of a batch, or 0 */
} Emitter;

/* The two buffers of a test program. */
typedef struct {
    uint64_t size_bytes;
    const uint64_t *slots; /* the offsets that have symbols of their own */
    unsigned slot_count;
} Buffers;

typedef struct {
    unsigned caller, callee; /* sides */
    Symptom symptom;
    unsigned value;
    const char *detail;
} Failure;

static inline bool symptom_is_fault(Symptom symptom)
{
    return symptom >= SYMPTOM_FAULT && symptom < SYMPTOM_FAULT + FAULT_COUNT;
}

/* The ABI under which a case is looked at. */
typedef struct {
    const Target *target;
    const Variant *variant;
} Scope;

/* Why the ABI does not settle a case; NULL where it does. Silence on the layout is on both. */
typedef struct {
    const char *on_layout, *on_call;
} Silence;

typedef enum {
    STRIP_WHOLE, /* the part goes, and those after it keep their places */
    STRIP_LEAST, /* the part stays, changed as little as will do */
} Stripping;

typedef struct {
    const char *name;
    const Variant *variant;
    bool is_engine;
    int engine;         /* the side that speaks for its ABI on this case, or -1 */
    const char *caveat; /* on whose code it is that made the call, or NULL */
} Witness;

/* All that was seen of one case. */
typedef struct {
    const Target *target;
    const Case *subject;
    const Witness *sides;
    unsigned side_count;
    const char *observation; /* the driver's lines */
} Evidence;

typedef enum { TABLE_LAYOUT, TABLE_PLACEMENT, TABLE_ALL_PLACEMENT } TableKind;

/* One pair of sides that a reproducer should show failing. */
typedef struct {
    Scope scope;
    Symptom symptom;
    bool caller_is_engine, callee_is_engine;
    Language caller_language, callee_language; /* C for the engine */
    Syntax syntax;
    bool scrambles; /* registers before the call, where one holds the right value by luck */
    unsigned callee_manners; /* the suite's own */
} Showing;

/* The program is made of the sources that are not NULL. It exits with 0 if the sides agree. */
typedef struct {
    const char *header; /* the declaration's file */
    const char *caller, *callee;
    const char *engine;                            /* assembly */
    const char *caller_function, *callee_function; /* whose assembly is worth reading, or NULL */
    const char *main; /* plain C for the linking compiler, where the caller's file cannot hold it */
    bool repeats_module; /* both files define it, and the callee's symbols are to be used */
} Sources;

typedef struct {
    const char *name;
    const Case *subject; /* NULL if it cannot be tested */
    const char *reason;  /* why not */
    const char *key;     /* shared by cases that differ only in names; may be NULL */
} ParsedCase;

typedef struct {
    const char *path; /* within an emitted suite's folder */
    const char *text;
} SuiteFile;

/* What a compiler says of itself. */
typedef struct {
    const char *macros;       /* as -dM prints them; empty if it does not */
    const char *const *flags; /* as its driver resolves them if it tells, or else as given */
} Settings;

enum { MAX_CODE_BYTES = 1024 };

typedef struct {
    size_t size;
    uint8_t bytes[MAX_CODE_BYTES];
} Code;

/* An entry may be NULL only where its comment says so. Those marked "engine" are NULL if there is
 * `no_engine`. Those marked "guide" are all NULL in a suite whose cases come from `generate`, and
 * whose corpus holds only its findings and what the user puts there. */
typedef struct {
    const char *name;
    /* Of a printed case: how its file's name ends, and its language for a Markdown fence. Suites
     * share the corpus folder, so no suffix may end in another suite's. */
    const char *suffix, *fence;
    /* Why no ABI rules these cases, or NULL. The driver still poisons registers and the stack, but
     * a side is then at fault only if it crashes, or fails against itself. */
    const char *no_engine;
    /* The sides of a run with no -c, as -c takes them; NULL-terminated. It may be NULL, for the
     * target's gcc and clang. */
    const char *const *(*default_sides)(Arena *arena, const Target *target);
    bool expands_default_sides; /* as --selectors does */
    /* By Feature: its own words for those whose C names would mislead. It may be NULL. */
    const char *const *feature_titles;
    const char *const *shape_names; /* by bit of Traits.shapes; NULL-terminated */
    /* Checked once in every run: it shows what no small case does. It may be NULL. */
    const Case *stress_case;
    /* A side's Manners from FIRST_SUITES_MANNER on. It may be NULL. */
    unsigned (*manners_of)(const Settings *settings);

    /* Case `index` of the endless sequence that the other arguments determine. */
    const Case *(*generate)(Arena *arena, const Target *target, FeatureSet allowed, uint64_t seed,
                            uint64_t index);
    /* Guide. A small case that is a little unlike `parent`, perhaps with a part of `donor`. Either
     * may be NULL. NULL if the attempt failed. */
    const Case *(*mutate)(Arena *arena, const Target *target, FeatureSet allowed, Random random,
                          const Case *parent, const Case *donor);
    /* Guide. Appends to `coverage`. */
    void (*cover)(Scope scope, const Case *subject, Coverage *coverage);
    /* Engine. Adds one to each of the ABI's rules that the case exercises, numbered as by abi_rule
     * from MAX_ABI_RULES times the ABI's Convention. */
    void (*count_rules)(Scope scope, const Case *subject, uint64_t *counts);
    /* Guide. As bytes for libFuzzer, without names. They are never stored. False if they do not
     * fit. */
    bool (*encode)(const Case *subject, Code *code);
    /* Guide. NULL unless they are a valid case. */
    const Case *(*decode)(Arena *arena, const Target *target, const Code *code, const char *name);

    const Case *(*copy)(Arena *arena, const Case *subject);
    const char *(*name_of)(const Case *subject);
    FeatureSet (*features)(const Case *subject);
    /* The caller frees it. */
    char *(*print)(const Case *subject);
    /* Appends ParsedCase, but none that is there already. */
    bool (*parse)(Arena *arena, const Source *source, GArray *cases, GError **error);

    const Script *(*script)(Arena *arena, const Target *target, const Case *const *cases,
                            unsigned count);
    /* The types and cases of the plan. */
    Buffers (*emit_plan)(GString *out, const Script *script);
    /* NULL if the suite cannot be written in the language. */
    const Emitter *(*emitter)(Language language);
    /* Engine. */
    void (*emit_engine)(GString *out, const Script *script, const Part *part,
                        const Variant *variant);

    /* Appends the cases that are one step simpler, the simplest first, under canonical names.
     * "Simpler" is one order on all cases, so that reductions from different starts meet. */
    void (*shrink)(Arena *arena, Scope scope, const Case *subject, Symptom symptom,
                   GPtrArray *smaller);
    const Case *(*with_canonical_names)(Arena *arena, const Case *subject);
    /* The case without what `parse` may choose for it, such as a form. It may be NULL. */
    const Case *(*as_declared)(Arena *arena, const Case *subject);
    Profile (*profile)(Arena *arena, Scope scope, const Case *subject);
    /* The traits that a reduced case needs in order to fail as it does. */
    Traits (*needs)(Scope scope, const Case *subject, Symptom symptom);
    /* Those of them that another reduced case must need, to be a form of the same cause. */
    Traits (*essence)(Traits needs);
    /* The case with no part that has these traits; NULL if even the plainest part has them. */
    const Case *(*strip)(Arena *arena, Scope scope, const Case *subject, Traits traits,
                         Stripping how);

    /* Engine. */
    Silence (*silence)(Scope scope, const Case *subject);
    /* Puts in words a failure whose detail has a path into a value. */
    const char *(*describe)(Arena *arena, const Case *subject, const Failure *failure);
    /* The rule that a wrong answer to a quiz breaks. It may be NULL. */
    const char *(*quiz_rule)(const Case *subject, const Failure *failure);
    /* What a title calls a printed case, in place of "a call". It may be NULL. */
    const char *(*topic)(const char *declaration);
    /* It may be NULL, with `behaviour`: findings then have no table, and no side is observed. */
    Table (*tabulate)(Arena *arena, const Evidence *evidence, TableKind kind);
    /* Engine. The rule that a compiler breaks when it fails like this against the engine. */
    const char *(*broken_rule)(Arena *arena, const Evidence *evidence, const Failure *failure);
    /* A text that two reduced cases share if these sides, as bits, treat them in the same ways. */
    const char *(*behaviour)(Arena *arena, const Evidence *evidence, uint64_t sides);
    Sources (*reproduce)(Arena *arena, const Case *subject, const Showing *showing);
    /* Optional. Appends each SuiteFile of tests of these cases that run without crosscall. Their
     * names are distinct and portable. `atomics` is C that stands in for libatomic. */
    void (*standalone)(Arena *arena, Scope scope, const GPtrArray *cases, const char *atomics,
                       GArray *files);
} Suite;

/* C function calls. Its cases are signatures. */
extern const Suite CALL_SUITE;
/* Calls in LLVM IR. */
extern const Suite IR_SUITE;
/* Arithmetic and conversions on complex values. */
extern const Suite COMPLEX_SUITE;
/* Type-bound procedures and virtual functions. */
extern const Suite DISPATCH_SUITE;

/* NULL-terminated. The first is the default, and that of whatever was stored without a suite. */
extern const Suite *const SUITES[];

/* NULL if there is none. */
const Suite *suite_find(const char *name);

bool is_on_path(const char *program);
/* For `default_sides`: the NAME-N on PATH with the highest N, or else `name`. */
const char *newest_program(Arena *arena, const char *name);
/* As `emit_probe`, where every compiler has all of the emitter's features. */
void emit_no_probe(GString *out, Feature feature, const char *name);
/* As `essence`, where two cases that need different traits have different causes. */
Traits all_are_essential(Traits needs);
