/* C compilers, which are told by their macros. */
#include <string.h>

#include "runner/toolchain/families/llvm.h"
#include "runner/toolchain/side.h"

/* tcc's va_arg calls into it. tcc refuses -print-search-dirs beside any other flag, but then names
 * the library among the files that it links. */
static bool find_tcc_runtime(Host *host, Arena *arena, Side *side, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(?:  |-> )(.*libtcc1\\.a)$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_auto(Folder) folder = {NULL};
    const char *empty = host_write_alone(host, arena, &folder, "empty.c", "\n", -1, error);
    Child listed = {0}, linked = {.out = ""};

    if (empty == NULL || !side_run(host, arena, side, ARGV("-print-search-dirs"), &listed, error))
        return false;
    if (!child_succeeded(&listed) &&
        !side_run(host, arena, side, ARGV("-vv", "-shared", empty, "-o", JOIN(arena, empty, ".so")),
                  &linked, error))
        return false;
    if (g_regex_match(pattern, JOIN(arena, listed.out, linked.out), 0, &match)) {
        g_autofree char *path = g_match_info_fetch(match, 1);

        side->runtime = arena_strdup(arena, path);
    }
    return true;
}

static bool asks_for_clangir(const Side *side)
{
    bool asks = false;

    for (const char *const *word = side->words; *word != NULL; word++)
        asks = g_str_equal(*word, "-fclangir") || (asks && !g_str_equal(*word, "-fno-clangir"));
    return asks;
}

/* A clang that was built without ClangIR takes the flag all the same, and ignores it. */
static bool require_clangir(Host *host, Arena *arena, const Side *side, GError **error)
{
    g_auto(Folder) folder = {NULL};
    const char *source =
        host_write_alone(host, arena, &folder, "probe.c", "void f(void) {}\n", -1, error);
    const char *answer =
        source ? side_ask(host, arena, side, ARGV("-emit-cir", source, "-o", "-"), error) : NULL;

    return answer != NULL &&
           (strstr(answer, "cir.func") != NULL ||
            FAIL(error, ERROR_ENVIRONMENT,
                 "'%s' ignores -fclangir: it gives no ClangIR for -emit-cir (build clang with "
                 "-DCLANG_ENABLE_CIR=ON)",
                 side->name));
}

static bool aim_c(Host *host, Arena *arena, const Target *target, Side *side, bool *serves,
                  GError **error)
{
    bool can_aim = !side->is_template && !words_name_target(side->words);
    bool is_aimed = target_find(target->name) != NULL &&
                    macro_value(arena, side->macros, target->macro) != NULL;

    /* A clang that refuses its flags may be refusing them only for its default target. */
    if (can_aim && (side->family == &CLANG_FAMILY || *side->macros == '\0') && !is_aimed) {
        Side aimed = *side;

        side_add_words(arena, &aimed, ARGV(arena_printf(arena, "--target=%s", target->triple)));
        if (!side_ask_macros(host, arena, &aimed, error))
            return false;
        if (aimed.family == &CLANG_FAMILY)
            *side = aimed;
    }
    side->is_multi_target = can_aim && side->family == &CLANG_FAMILY;
    if (macro_value(arena, side->macros, "__cplusplus") != NULL) {
        if (side->family->for_cxx == NULL)
            return FAIL(error, ERROR_INPUT, "'%s' compiles C++, but is neither g++ nor clang++",
                        side->name);
        side_take_as_cxx(arena, side);
    }
    *serves = side_read_target(arena, target, side);
    if (*serves && side->family == &CLANG_FAMILY && asks_for_clangir(side))
        return require_clangir(host, arena, side, error);
    return !*serves || side->family != &TCC_FAMILY || find_tcc_runtime(host, arena, side, error);
}

static bool chooses_code_model(const Side *side)
{
    for (const char *const *word = side->words; *word != NULL; word++)
        if (g_ascii_strncasecmp(*word, "-fpi", strlen("-fpi")) == 0)
            return true;
    /* -fPIC may also come from a wrapper or a file of flags. */
    return strstr(side->macros, "#define __PIC__ ") != NULL &&
           strstr(side->macros, "#define __PIE__ ") == NULL;
}

/* -fno-pie cancels an earlier -fPIC, and its code cannot go into the position-independent program
 * that most compilers link by default. */
static bool takes_no_pie(const Side *side)
{
    return !chooses_code_model(side) &&
           (g_strv_contains(side->link, "-no-pie") || g_strv_contains(side->link, "-static"));
}

static void add_shared_flags(Words *command, const Side *side)
{
    WORDS_ADD(command, "-w", "-fno-asynchronous-unwind-tables");
    if (takes_no_pie(side))
        WORDS_ADD(command, "-fno-pie");
}

void add_gcc_flags(Words *command, const Side *side)
{
    add_shared_flags(command, side);
    WORDS_ADD(command, "-pipe", "--param", "ggc-min-heapsize=1048576", "-fdiagnostics-color=never");
}

void add_clang_flags(Words *command, const Side *side)
{
    add_shared_flags(command, side);
    WORDS_ADD(command, "-fno-addrsig", "-ferror-limit=0", "-fno-crash-diagnostics",
              "-fno-color-diagnostics");
}

static void add_tcc_flags(Words *command, const Side *side)
{
    (void)side;
    WORDS_ADD(command, "-w");
}

const char *const CC_TO_OBJECT[] = {"-c", INPUT_WORD, "-o", OUTPUT_WORD, NULL};
const char *const CC_TO_ASSEMBLY[] = {"-w", "-S", INPUT_WORD, "-o", "-", NULL};

/* At -O0, GlobalISel is the default on AArch64 and FastISel elsewhere, so each is turned off. */
static const Selector CLANG_SELECTORS[] = {
    {"GlobalISel", ARGV("-fglobal-isel"),
     " (-fglobal-isel (?!.*-fno-global-isel )|--?global-isel(=1|=true)? )",
     "remark: .*\\[-Rpass-missed=gisel", ARGV("-Rpass-missed=^gisel", "-fno-caret-diagnostics")},
    {"FastISel", ARGV("-fno-global-isel", "-mllvm", "-fast-isel=1"),
     " --?fast-isel(=1|=true)? |^(?!.*( -O[^0]|-fast-isel=)).* -fno-global-isel ",
     FAST_ISEL_GAVE_UP, ARGV("-Rpass-missed=sdagisel", "-fno-caret-diagnostics")},
    {"SelectionDAG", ARGV("-fno-global-isel", "-mllvm", "-fast-isel=0"),
     " --?fast-isel=(0|false) "},
    {NULL},
};

/* GlobalISel gives up on x86-64's GOT, so a reproducer needs the code model of the batch. */
static void prepare_selector(Arena *arena, Side *side)
{
    if (side->selector == &CLANG_SELECTORS[0] && takes_no_pie(side))
        side_add_words(arena, side, ARGV("-fno-pie"));
}

const Family GCC_FAMILY = {
    .name = "gcc",
    .syntax = SYNTAX_GNU,
    .macro = "__GCC_IEC_559", /* other compilers define __GNUC__ too */
    .version_macro = "__VERSION__",
    .for_cxx = &GXX_FAMILY,
    .aim = aim_c,
    .to_object = CC_TO_OBJECT,
    .to_assembly = CC_TO_ASSEMBLY,
    .add_flags = add_gcc_flags,
};

const Family CLANG_FAMILY = {
    .name = "clang",
    .syntax = SYNTAX_GNU,
    .macro = "__clang__",
    .version_macro = "__clang_version__",
    .for_cxx = &CLANGXX_FAMILY,
    .aim = aim_c,
    .dry_run = "-###",
    .to_object = CC_TO_OBJECT,
    .to_assembly = CC_TO_ASSEMBLY,
    .add_flags = add_clang_flags,
    .selectors = &(const Selectors){LLVM_SELECTOR_TARGETS, CLANG_SELECTORS, prepare_selector},
};

const Family TCC_FAMILY = {
    .name = "tcc",
    .program = "tcc",
    .package = "tcc",
    .macro = "__TINYC__",
    .version_macro = "__TINYC__",
    .aim = aim_c,
    .to_object = CC_TO_OBJECT,
    .add_flags = add_tcc_flags,
};

const Family UNKNOWN_FAMILY = {.name = "unknown", .aim = aim_c, .to_object = CC_TO_OBJECT};
