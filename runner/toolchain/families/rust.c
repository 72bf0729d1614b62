/* rustc, which compiles for each target whose `core` is installed. */
#include <stdlib.h>
#include <string.h>

#include "runner/toolchain/side.h"

enum { OLDEST_MINOR_VERSION = 77 }; /* the first with offset_of! */

static bool is_too_old(const Side *side)
{
    static const char HEAD[] = "rustc 1.";

    return g_str_has_prefix(side->version, HEAD) &&
           strtoul(side->version + strlen(HEAD), NULL, 10) < OLDEST_MINOR_VERSION;
}

/* Debian's triples have no vendor, and leave RISC-V's extensions unsaid. */
static const char *rust_triple(Arena *arena, const Target *target)
{
    const char *system = strstr(target->triple, "-linux");
    int machine_length = (int)strcspn(target->triple, "-");

    return arena_printf(arena, "%.*s%s-unknown%s", machine_length, target->triple,
                        g_str_has_prefix(target->triple, "riscv") ? "gc" : "",
                        system ? system : "");
}

/* The folder of the standard library for the side's target, ".../TRIPLE/lib". NULL on error. */
static const char *ask_library(Host *host, Arena *arena, const Side *side, GError **error)
{
    const char *answer = side_ask(host, arena, side, ARGV("--print", "target-libdir"), error);

    return answer ? first_line_of(arena, answer) : NULL;
}

static bool has_core(const char *folder)
{
    g_autoptr(GDir) files = *folder ? g_dir_open(folder, 0, NULL) : NULL;

    for (const char *name = NULL; files != NULL && (name = g_dir_read_name(files)) != NULL;)
        if (g_str_has_prefix(name, "libcore-"))
            return true;
    return false;
}

static bool aim_rustc(Host *host, Arena *arena, const Target *target, Side *side, bool *serves,
                      GError **error)
{
    const char *triple = rust_triple(arena, target), *ending = JOIN(arena, "/", triple, "/lib");

    if (is_too_old(side))
        return FAIL(error, ERROR_ENVIRONMENT,
                    "'%s' is %s, and the oldest that works is 1.%d (on Debian 12: apt install "
                    "rustc-web)",
                    side->name, side->version, OLDEST_MINOR_VERSION);
    const char *library = ask_library(host, arena, side, error);

    /* If it refuses its flags, compiling the first file gives its own words for that. */
    if (library == NULL || *library == '\0')
        return library != NULL;
    side->is_multi_target = !words_name_target(side->words);
    if (side->is_multi_target && !g_str_has_suffix(library, ending)) {
        side_add_words(arena, side, ARGV(JOIN(arena, "--target=", triple)));
        library = ask_library(host, arena, side, error);
        if (library == NULL)
            return false;
    }
    *serves = g_str_has_suffix(library, ending);
    if (*library == '\0') {
        side->lack = JOIN(arena, "it refuses --target=", triple);
    } else if (*serves && !has_core(library)) {
        side->lack = arena_printf(
            arena, "it has no `core` for that target (with rustup: rustup target add %s)", triple);
        *serves = false;
    }
    return true;
}

const Family RUST_FAMILY = {
    .name = "rustc",
    .language = LANGUAGE_RUST,
    .syntax = SYNTAX_GNU, /* it names the places in the buffers */
    .program = "rustc",
    .package = "rustc-web",
    .banner = "^rustc (\\d.*)",
    .aim = aim_rustc,
    .to_object = ARGV("-Cpanic=abort", "--emit=obj", INPUT_WORD, "-o", OUTPUT_WORD),
    /* Its temporary files go to the folder of -o. */
    .to_assembly = ARGV("-Cpanic=abort", "--emit=asm=-", INPUT_WORD, "-o", INPUT_WORD ".s"),
    .crash = "panicked at (.*)",
    .refusal = "error\\[E\\d+\\]: (.*)",
};
