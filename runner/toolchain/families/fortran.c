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
    /* Alignments are measured in common blocks, and this flag changes nothing but those. */
    if (g_strv_contains(side->words, "-fno-align-commons"))
        side_add_words(arena, side, ARGV("-falign-commons"));
    return true;
}

/* It has no macros to show. */
static bool aim_flang(Host *host, Arena *arena, const Target *target, Side *side, bool *serves,
                      GError **error)
{
    const char *triple = side_ask(host, arena, side, ARGV("-dumpmachine"), error);

    if (triple == NULL)
        return false;
    *serves = triple_has_architecture_of(triple, target);
    side->is_multi_target = !words_name_target(side->words);
    if (!*serves && side->is_multi_target && target->abi != NULL) {
        side_add_words(arena, side, ARGV(JOIN(arena, "--target=", target->triple)));
        *serves = true;
    }
    return true;
}

static bool find_gfortran_runtime(Host *host, Arena *arena, const Target *target, Side *side,
                                  GError **error)
{
    (void)target;
    return side_find_archive(host, arena, side, "libgfortran.a", error);
}

/* It is where flang would have the linker look. A folder that does not name the target holds the
 * host's library, whatever flang is aimed at. */
static bool find_flang_runtime(Host *host, Arena *arena, const Target *target, Side *side,
                               GError **error)
{
    const char *machine =
        arena_printf(arena, "/%.*s", (int)strcspn(target->triple, "-") + 1, target->triple);
    Child child = {0};

    if (!side_run(host, arena, side, ARGV("-###", "-lm"), &child, error))
        return false;
    const char *name =
        strstr(child.err, "-lFortranRuntime") ? "/libFortranRuntime.a" : "/libflang_rt.runtime.a";
    g_auto(GStrv) words = g_strsplit(child.err, "\"", 0);

    for (char **word = words; *word != NULL && side->runtime == NULL; word++) {
        const char *path = g_str_has_prefix(*word, "-L") ? JOIN(arena, *word + 2, name) : NULL;

        if (path != NULL && (target_is_native(target) || strstr(path, machine) != NULL) &&
            g_file_test(path, G_FILE_TEST_EXISTS))
            side->runtime = path;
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
    .interposing_flag = "-fPIC", /* or it reaches a virtual table by a section anchor */
    .find_runtime = find_gfortran_runtime,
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
    .find_runtime = find_flang_runtime,
    .to_object = CC_TO_OBJECT,
    .to_assembly = CC_TO_ASSEMBLY,
    .add_flags = add_flags,
    .folder_option = "-J",
    .refusal = "(not yet implemented: .*)",
    .batch_cases = 64,
};
