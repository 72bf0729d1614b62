/* A side: one compiler with its flags, set up for one target; or the engine. */
#pragma once

#include "corpus/finding.h"
#include "runner/toolchain/host.h"

typedef enum { FAMILY_UNKNOWN, FAMILY_GCC, FAMILY_CLANG, FAMILY_TCC, FAMILY_ENGINE } Family;

/* `[NAME=]COMMAND`, as the user gave it. */
typedef struct {
    const char *name;
    const char *const *words;
} SideSpec;

typedef struct {
    const char *name;
    Family family;
    const char *const *words; /* the user's, and the flag that selects the target */
    bool is_template;         /* run exactly as written, with {in} and {obj} or {asm} filled in */
    bool is_multi_target;
    bool is_optimized;
    const char *version;
    const char *macros;
    const char *runtime;          /* a library that only its code needs, or NULL */
    const char *const *assembler; /* a C compiler, for a template's {asm} */
    double timeout_s;             /* for one compile, or 0 for the host's */
    const Variant *variant;
    FeatureSet accepted;
    GHashTable *as_engine; /* as in a Part; filled when a header is measured */
} Side;

bool side_parse(Arena *arena, const char *text, SideSpec *spec, GError **error);
/* Asks the compiler what it is. If it does not compile for `target`, `side->name` stays NULL. */
bool side_identify(Host *host, Arena *arena, const SideSpec *spec, const Target *target, Side *side,
                   GError **error);
Syntax side_syntax(const Side *side);

/* Sets `side->macros` from `side->words`: empty if the compiler does not answer. */
bool side_ask_macros(Host *host, Arena *arena, Side *side, GError **error);
/* NULL if it is not defined. */
const char *macro_value(Arena *arena, const char *macros, const char *name);
bool macros_say_big_endian(Arena *arena, const char *macros);

/* Sets the error that says that `program` is missing, and which package has it. */
bool require_program(const char *program, GError **error);
