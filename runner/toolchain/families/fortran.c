/* Fortran compilers, which are told by their banners. */
#include <string.h>

#include "runner/toolchain/side.h"

/* gcc's driver has answered for C, with the macros of its target. */
static bool aim_gfortran(Host *host, Arena *arena, const Target *target, Side *side, bool *serves,
                         GError **error)
{
    (void)host;
    (void)error;
    *serves = side_read_target(arena, target, side);
    return true;
}

/* It has no macros to show. */
static bool aim_flang(Host *host, Arena *arena, const Target *target, Side *side, bool *serves,
                      GError **error)
{
    const char *triple = side_ask(host, arena, side, ARGV("-dumpmachine"), error);

    if (triple == NULL)
        return false;
    *serves = strncmp(triple, target->triple, strcspn(target->triple, "-") + 1) == 0;
    side->is_multi_target = !any_word_has(side->words + 1, "-target");
    if (!*serves && side->is_multi_target && target->abi != NULL) {
        side_add_words(arena, side, ARGV(JOIN(arena, "--target=", target->triple)));
        *serves = true;
    }
    return true;
}

static void add_flags(Words *command, const Side *side)
{
    (void)side;
    WORDS_ADD(command, "-w");
}

const Family GFORTRAN_FAMILY = {
    .name = "gfortran",
    .language = LANGUAGE_FORTRAN,
    .syntax = SYNTAX_GNU,
    .program = "gfortran",
    .package = "gfortran",
    .banner = "^GNU Fortran (?:\\(.*\\) )?(.*)",
    .aim = aim_gfortran,
    .to_object = CC_TO_OBJECT,
    .to_assembly = CC_TO_ASSEMBLY,
    .add_flags = add_flags,
    .folder_option = "-J",
};

const Family FLANG_FAMILY = {
    .name = "flang",
    .language = LANGUAGE_FORTRAN,
    .syntax = SYNTAX_GNU,
    .program = "flang-22",
    .package = "flang-22",
    .banner = "^.*\\bflang(?:-new)? version (.*)",
    .aim = aim_flang,
    .to_object = CC_TO_OBJECT,
    .to_assembly = CC_TO_ASSEMBLY,
    .add_flags = add_flags,
    .folder_option = "-J",
    .refusal = "(not yet implemented: .*)",
    .batch_cases = 64,
};
