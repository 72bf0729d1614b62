/* A family of compilers: how one is told from others, aimed at a target, and run. */
#pragma once

#include "gen/suite.h"
#include "runner/toolchain/host.h"
#include "runner/toolchain/words.h"

typedef struct Side Side;
typedef struct Compilation Compilation;

/* One of a compiler's instruction selectors. */
typedef struct {
    const char *name;
    const char *const *flags;
    /* A regular expression on a command that chooses it already. A space follows each word. */
    const char *chosen_by;
    /* A regular expression on a line of remarks which says that it left some of a function to
     * another. The line has the function's CASE_MARK. NULL if it never does. */
    const char *gave_up;
    const char *const *remark_flags; /* make the compiler say so */
} Selector;

typedef struct {
    const char *const *targets;
    const Selector *each; /* up to one with no name; the others fall back to the last */
    /* Adds the words that a side needs, in reproducers too, once it has a selector. May be NULL. */
    void (*prepare)(Arena *arena, Side *side);
} Selectors;

typedef struct Family {
    const char *name;
    Language language;
    Syntax syntax;
    /* For `doctor`: the usual command, and the Debian package that has it. NULL for a default. */
    const char *program, *package;

    /* How one is told: by a macro, with its version in another; or by a regular expression on what
     * --version prints, which captures the version; or, if it is no program, by its name alone. */
    const char *macro, *version_macro;
    const char *banner;
    bool is_built_in;

    /* Readies the side for the target, and may change its words. Clears `serves` if it is for
     * another. */
    bool (*aim)(Host *host, Arena *arena, const Target *target, Side *side, bool *serves,
                GError **error);

    /* A flag with which it prints, quoted, the commands that it would run. It may be NULL. */
    const char *dry_run;
    /* For a side that SHARES_NAMES: keeps it from binding to its own definitions. May be NULL. */
    const char *interposing_flag;
    /* The family of the same compiler where it is asked for C++, or NULL. */
    const struct Family *for_cxx;
    /* Sets `side->runtime` to the compiler's own library, if the target has it. It may be NULL. */
    bool (*find_runtime)(Host *host, Arena *arena, const Target *target, Side *side,
                         GError **error);

    /* The words after the side's own, with INPUT_WORD and OUTPUT_WORD. `to_assembly` writes to the
     * standard output, and may be NULL. */
    const char *const *to_object, *const *to_assembly;
    /* Appends flags that only drop work which has nothing to do with the ABI. It may be NULL. */
    void (*add_flags)(Words *command, const Side *side);
    /* The option that names a folder for what it writes besides a batch's object, or NULL. */
    const char *folder_option;
    /* Regular expressions that capture the message of a crash, and of a refusal that reads like
     * one. They add to what all compilers are searched for, and may be NULL. */
    const char *crash, *refusal;
    /* Checks what it wrote, if that is a module and no object; otherwise NULL. */
    bool (*inspect)(Host *host, Arena *arena, const Side *side, const char *module,
                    Compilation *compilation, GError **error);
    unsigned batch_cases;       /* the most that it should get at once, or 0 */
    const Selectors *selectors; /* or NULL */
} Family;

/* As most compilers take them. */
extern const char *const CC_TO_OBJECT[], *const CC_TO_ASSEMBLY[];
/* For a side of a family with `for_cxx`, whose macros are those of C++. */
void side_take_as_cxx(Arena *arena, Side *side);
void add_gcc_flags(Words *command, const Side *side);
void add_clang_flags(Words *command, const Side *side);

extern const Family GCC_FAMILY, CLANG_FAMILY, TCC_FAMILY, UNKNOWN_FAMILY;
extern const Family GXX_FAMILY, CLANGXX_FAMILY;
extern const Family GFORTRAN_FAMILY, FLANG_FAMILY;
extern const Family RUST_FAMILY, LIBFFI_FAMILY;
extern const Family LLC_FAMILY;
/* It is told by the target. */
extern const Family SPIRV_FAMILY;
/* All that can be told, in the order in which they are tried. NULL-terminated. */
extern const Family *const FAMILIES[];
