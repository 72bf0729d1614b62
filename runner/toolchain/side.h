/* A side: one compiler with its flags, set up for one target; or the engine. */
#pragma once

#include "corpus/finding.h"
#include "runner/toolchain/family.h"

/* `[NAME=]COMMAND`, as the user gave it. */
typedef struct {
    const char *name;
    const char *const *words;
} SideSpec;

struct Side {
    const char *name;
    const Family *family; /* NULL for the engine, as is the next */
    const Emitter *emitter;
    const char *const *words; /* the user's, and the flag that selects the target */
    bool is_template;         /* run exactly as written, with {in} and {obj} or {asm} filled in */
    bool is_multi_target;
    bool is_guess; /* it does not say what it compiles for */
    bool is_optimized;
    const char *lack; /* what keeps it from a target that it could serve, or NULL */
    const char *version;
    const char *macros;
    const char *runtime;     /* a library that only its code needs, or NULL */
    const char *const *link; /* the target's linking C compiler */
    double timeout_s;        /* for one compile, or 0 for the host's */
    const Variant *variant;
    const Selector *selector; /* if its words choose one */
    unsigned fallback; /* the later side that has the selector which this falls back to, or 0 */
    unsigned manners;  /* the suite's own, beside its emitter's */
    /* Where its family makes modules. The two scripts are as in a Build; with no `translation`,
     * its code is never run. */
    const Check *checks;
    const char *validator; /* a program, or NULL */
    const char *inspection, *translation;
    FeatureSet accepted;
    GHashTable *as_engine; /* as in a Part; filled when a header is measured */
};

/* What a side is set up for. */
typedef struct {
    const Target *target;
    const Suite *suite;
    const char *const *link;
} Setting;

static inline bool side_is_engine(const Side *side)
{
    return side->family == NULL;
}

static inline bool side_shares_names(const Side *side)
{
    return !side_is_engine(side) && side->emitter->manners & SHARES_NAMES;
}

/* Whether their code can be linked so that one calls the other. */
static inline bool sides_can_meet(const Side *one, const Side *other)
{
    if (!side_shares_names(one) && !side_shares_names(other))
        return true;
    return one->emitter == other->emitter &&
           (one->family == other->family || !one->emitter->pairs_by_family);
}

static inline bool side_can_run(const Side *side)
{
    return side->inspection == NULL || side->translation != NULL;
}

static inline const char *side_source_suffix(const Side *side)
{
    return LANGUAGES[side->family->language].suffix;
}

bool side_parse(Arena *arena, const char *text, SideSpec *spec, GError **error);
/* Asks the compiler what it is. If it does not compile for the target, `side->name` stays NULL. */
bool side_identify(Host *host, Arena *arena, const SideSpec *spec, Setting setting, Side *side,
                   GError **error);

/* What a family's `aim` is made of. */

void side_add_words(Arena *arena, Side *side, const char *const *more);
/* Runs its command with these further words. */
bool side_run(Host *host, Arena *arena, const Side *side, const char *const *more, Child *child,
              GError **error);
/* What it then prints: empty if it fails, and NULL on error. */
const char *side_ask(Host *host, Arena *arena, const Side *side, const char *const *question,
                     GError **error);
/* Sets `side->runtime` if its command, a driver like gcc's, knows of this archive. */
bool side_find_archive(Host *host, Arena *arena, Side *side, const char *name, GError **error);
/* Sets `side->macros`, empty if the compiler does not answer, and the family that they name. */
bool side_ask_macros(Host *host, Arena *arena, Side *side, GError **error);
/* Whether the macros are the target's. It takes the side's variant from them. */
bool side_read_target(Arena *arena, const Target *target, Side *side);
bool triple_has_architecture_of(const char *triple, const Target *target);
/* NULL if it is not defined. */
const char *macro_value(Arena *arena, const char *macros, const char *name);
bool macros_say_big_endian(Arena *arena, const char *macros);

/* Sets the error that says that `program` is missing, and which package has it. */
bool require_program(const char *program, GError **error);
