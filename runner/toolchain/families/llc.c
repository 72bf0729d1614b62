/* LLVM's back end alone, which compiles IR for whichever target it is told. */
#include <stdlib.h>
#include <string.h>

#include "runner/toolchain/families/llvm.h"
#include "runner/toolchain/side.h"

/* The one version that reads `ptr` only on request. */
enum { TYPED_POINTERS_VERSION = 14 };

/* The user's value for the option, or NULL. */
static const char *chosen(const char *const *words, const char *name)
{
    for (; *words != NULL; words++) {
        const char *option = *words + strspn(*words, "-");

        if (option > *words && g_str_has_prefix(option, name))
            return strchr(option, '=') ? strchr(option, '=') + 1 : words[1];
    }
    return NULL;
}

/* -march replaces the triple's architecture, and has names of its own for some. */
static bool names_architecture_of(const char *march, const Target *target)
{
    static const struct {
        const char *march, *triples;
    } NAMES[] = {
        {"x86-64", "x86_64-*"}, {"x86", "i?86-*"},        {"arm64", "aarch64-*"},
        {"arm", "arm*"},        {"thumb", "arm*"},        {"systemz", "s390x-*"},
        {"ppc32", "powerpc-*"}, {"ppc64", "powerpc64-*"}, {"ppc64le", "powerpc64le-*"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (g_str_equal(march, NAMES[i].march))
            return g_pattern_match_simple(NAMES[i].triples, target->triple);
    /* An unlisted triple may spell its architecture in yet another way. */
    return g_str_has_prefix(target->triple, march) || target_find(target->name) == NULL;
}

/* llc's default processor for these triples has no floating point. It would pass floats in general
 * registers, which is another ABI than the target's. */
static void add_float_unit(Arena *arena, const Target *target, Side *side)
{
    for (const char *const *own = ARGV("-mattr", "-mcpu", "-target-abi", "-float-abi");
         *own != NULL; own++)
        if (any_word_has(side->words + 1, *own))
            return;
    if (g_str_equal(target->name, "riscv64"))
        side_add_words(arena, side, ARGV("-mattr=+m,+a,+f,+d,+c", "-target-abi=lp64d"));
    else if (g_str_equal(target->name, "armhf"))
        side_add_words(arena, side, ARGV("-mattr=+v7,+vfp3d16"));
}

static bool aim_llc(Host *host, Arena *arena, const Target *target, Side *side, bool *serves,
                    GError **error)
{
    const char *triple = chosen(side->words, "mtriple"), *march = chosen(side->words, "march");

    (void)host, (void)error;
    side->is_multi_target = triple == NULL && march == NULL;
    if (triple == NULL)
        side_add_words(arena, side, ARGV(JOIN(arena, "-mtriple=", target->triple)));
    if (march != NULL)
        *serves = names_architecture_of(march, target);
    else if (triple != NULL)
        *serves = triple_has_architecture_of(triple, target);
    add_float_unit(arena, target, side);
    if (strtoul(side->version + strlen(side->family->name), NULL, 10) == TYPED_POINTERS_VERSION &&
        !any_word_has(side->words + 1, "-opaque-pointers"))
        side_add_words(arena, side, ARGV("-opaque-pointers"));
    return true;
}

static const Selector LLC_SELECTORS[] = {
    {"GlobalISel", ARGV("-global-isel=1", "-global-isel-abort=2"), " --?global-isel(=1|=true)? ",
     "^(remark: .*\\(in function: |warning: Instruction selection used fallback path)",
     ARGV("-pass-remarks-missed=^gisel")},
    {"FastISel", ARGV("-global-isel=0", "-fast-isel=1"),
     " --?fast-isel(=1|=true)? |^(?!.*-fast-isel=)(?=.* -O=?0 ).* --?global-isel=(0|false) ",
     FAST_ISEL_GAVE_UP, ARGV("-pass-remarks-missed=sdagisel")},
    {"SelectionDAG", ARGV("-global-isel=0", "-fast-isel=0"), " --?(fast|global)-isel=(0|false) "},
    {NULL},
};

const Family LLC_FAMILY = {
    .name = "llc",
    .language = LANGUAGE_IR,
    .program = "llc",
    .package = "llvm",
    .banner = "(?s)LLVM version (\\S+).*Registered Targets",
    .aim = aim_llc,
    .to_object = ARGV("-filetype=obj", INPUT_WORD, "-o", OUTPUT_WORD),
    .to_assembly = ARGV(INPUT_WORD, "-o", "-"),
    /* GlobalISel is incomplete by design, and says so in this way when it may not fall back. */
    .refusal = "LLVM ERROR: (unable to (?:translate|legalize|lower|map)[a-z ]*|cannot select)",
    /* Each crash makes it start again. */
    .batch_cases = 128,
    .selectors = &(const Selectors){LLVM_SELECTOR_TARGETS, LLC_SELECTORS},
};
