#include "runner/toolchain/side.h"

#include <stdlib.h>
#include <string.h>

#include "runner/toolchain/words.h"

static const char *package_of(Arena *arena, const char *program)
{
    if (g_str_has_prefix(program, "qemu-"))
        return "qemu-user";
    for (const Target *const *target = TARGETS; *target != NULL; target++) {
        const char *prefix = arena_printf(arena, "%s-gcc", (*target)->triple);

        if (g_str_equal(program, prefix))
            return (*target)->cross_packages;
        if (g_str_has_prefix(program, prefix))
            return arena_printf(arena, "gcc%s-%s", program + strlen(prefix), (*target)->triple);
    }
    if (g_regex_match_simple("^[a-z0-9]+-linux-gnu[a-z0-9]*-gcc$", program, 0, 0))
        return arena_printf(arena, "gcc-%.*s", (int)(strlen(program) - strlen("-gcc")), program);
    return g_regex_match_simple("^(gcc|clang|tcc|pcc)(-[0-9]+)?$", program, 0, 0) ? program : NULL;
}

bool require_program(const char *program, GError **error)
{
    g_autofree char *path = g_find_program_in_path(program);
    g_autoptr(Arena) arena = arena_new();
    const char *package = package_of(arena, program);

    if (path != NULL)
        return true;
    if (strchr(program, '/') != NULL)
        return FAIL(error, ERROR_ENVIRONMENT, "%s does not exist or is not executable", program);
    return FAIL(error, ERROR_ENVIRONMENT, "%s is not on PATH%s", program,
                package ? arena_printf(arena, " (on Debian: apt install %s)", package) : "");
}

bool side_parse(Arena *arena, const char *text, SideSpec *spec, GError **error)
{
    /* In "gcc -std=c11" the equals sign belongs to the command. */
    size_t name_length = strcspn(text, "= \t/'\"");
    bool is_named = name_length > 0 && text[name_length] == '=';
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    int count = 0;

    if (!g_utf8_validate(text, -1, NULL))
        return FAIL(error, ERROR_INPUT, "a compiler's name and command must be UTF-8");
    if (!g_shell_parse_argv(is_named ? text + name_length + 1 : text, &count, &words, &cause))
        return FAIL(error, ERROR_INPUT, "cannot read the compiler '%s': %s", text, cause->message);
    const char **copy = ARENA_NEW(arena, const char *, (size_t)count + 1);

    for (int i = 0; i < count; i++)
        copy[i] = arena_strdup(arena, words[i]);
    spec->words = copy;
    spec->name = arena_printf(arena, "%.*s", (int)(is_named ? name_length : strlen(text)), text);
    return !g_str_equal(spec->name, ENGINE_NAME) ||
           FAIL(error, ERROR_INPUT, "the name '" ENGINE_NAME "' is taken by crosscall's own side");
}

static bool any_word_has(const char *const *words, const char *text)
{
    while (*words != NULL && strstr(*words, text) == NULL)
        words++;
    return *words != NULL;
}

const char *macro_value(Arena *arena, const char *macros, const char *name)
{
    const char *head = arena_printf(arena, "#define %s ", name), *at = strstr(macros, head);

    if (at == NULL)
        return NULL;
    at += strlen(head);
    at += *at == '"';
    return arena_printf(arena, "%.*s", (int)strcspn(at, "\"\n"), at);
}

bool macros_say_big_endian(Arena *arena, const char *macros)
{
    return g_strcmp0(macro_value(arena, macros, "__BYTE_ORDER__"), "__ORDER_BIG_ENDIAN__") == 0;
}

bool side_ask_macros(Host *host, Arena *arena, Side *side, GError **error)
{
    g_auto(Folder) folder = {NULL};
    const char *empty = host_make_folder(host, &folder, error)
                            ? folder_write(arena, &folder, "empty.c", "\n", -1, error)
                            : NULL;
    g_autoptr(Words) command = words_new(side->words);
    Child child = {0};

    if (empty == NULL ||
        !host_run(host, arena, words_argv(WORDS_ADD(command, "-w", "-dM", "-E", empty)), &child,
                  error))
        return false;
    side->macros = child_succeeded(&child) && strstr(child.out, "#define ") ? child.out : "";
    return true;
}

static void read_family(Arena *arena, Side *side)
{
    /* Other compilers define __GNUC__ too, but not its companion here. */
    static const struct {
        const char *macro, *version_macro, *name;
        Family family;
    } FAMILIES[] = {
        {"__clang__", "__clang_version__", "clang", FAMILY_CLANG},
        {"__TINYC__", "__TINYC__", "tcc", FAMILY_TCC},
        {"__GCC_IEC_559", "__VERSION__", "gcc", FAMILY_GCC},
    };

    side->family = FAMILY_UNKNOWN;
    side->version = "unknown";
    for (size_t i = 0; i < G_N_ELEMENTS(FAMILIES) && side->family == FAMILY_UNKNOWN; i++) {
        const char *version = macro_value(arena, side->macros, FAMILIES[i].version_macro);

        if (version != NULL && macro_value(arena, side->macros, FAMILIES[i].macro) != NULL) {
            g_autofree char *valid = g_utf8_make_valid(version, -1);

            side->family = FAMILIES[i].family;
            side->version = arena_printf(arena, "%s %s", FAMILIES[i].name, g_strstrip(valid));
        }
    }
}

/* tcc's va_arg calls into it. */
static bool find_tcc_runtime(Host *host, Arena *arena, Side *side, GError **error)
{
    static const char HEAD[] = "libtcc1:\n  ";
    g_autoptr(Words) command = words_new(side->words);
    Child child = {0};

    if (!host_run(host, arena, words_argv(WORDS_ADD(command, "-print-search-dirs")), &child, error))
        return false;
    const char *at = strstr(child.out, HEAD);

    if (at != NULL)
        side->runtime =
            arena_printf(arena, "%.*s", (int)strcspn(at + strlen(HEAD), "\n"), at + strlen(HEAD));
    return true;
}

static bool aim_at(Host *host, Arena *arena, const Target *target, Side *side, GError **error)
{
    g_autoptr(Words) words = words_new(side->words);
    Side aimed = *side;

    WORDS_ADD(words, arena_printf(arena, "--target=%s", target->triple));
    aimed.words = ARENA_DUP(arena, const char *, words->pdata, words->len + 1);
    if (!side_ask_macros(host, arena, &aimed, error))
        return false;
    read_family(arena, &aimed);
    if (aimed.family == FAMILY_CLANG)
        *side = aimed;
    return true;
}

/* One that says nothing about itself is taken at the user's word. */
static bool compiles_for(Arena *arena, const char *macros, const Target *target)
{
    /* Flags such as -mx32 and -mbig-endian keep the target's macro. */
    const char *pointer_bytes = macro_value(arena, macros, "__SIZEOF_POINTER__");

    if (pointer_bytes != NULL && strtoul(pointer_bytes, NULL, 10) != target->word_bytes)
        return false;
    if (macro_value(arena, macros, "__BYTE_ORDER__") != NULL &&
        macros_say_big_endian(arena, macros) != target->is_big_endian)
        return false;
    return *macros == '\0' || target->macro == NULL ||
           macro_value(arena, macros, target->macro) != NULL;
}

bool side_identify(Host *host, Arena *arena, const SideSpec *spec, const Target *target, Side *side,
                   GError **error)
{
    *side = (Side){.words = spec->words, .macros = "", .variant = &target->variants[0]};
    side->is_template = any_word_has(spec->words, "{in}");
    if (any_word_has(spec->words, "{obj}") + any_word_has(spec->words, "{asm}") !=
        side->is_template)
        return FAIL(error, ERROR_INPUT, "the template '%s' needs {in}, and either {obj} or {asm}",
                    spec->name);
    if (!require_program(spec->words[0], error) ||
        (!side->is_template && !side_ask_macros(host, arena, side, error)))
        return false;
    read_family(arena, side);
    bool can_aim = !side->is_template && !any_word_has(spec->words + 1, "-target");
    bool is_aimed = target_find(target->name) != NULL &&
                    macro_value(arena, side->macros, target->macro) != NULL;

    /* A clang that refuses its flags may be refusing them only for its default target. */
    if (can_aim && (side->family == FAMILY_CLANG || *side->macros == '\0') && !is_aimed &&
        !aim_at(host, arena, target, side, error))
        return false;
    side->is_multi_target = can_aim && side->family == FAMILY_CLANG;
    if (macro_value(arena, side->macros, "__cplusplus") != NULL)
        return FAIL(error, ERROR_INPUT, "'%s' compiles C++, and the sides must compile C",
                    spec->name);
    if (!compiles_for(arena, side->macros, target))
        return true;
    for (unsigned i = 1; i < target->variant_count; i++)
        if (macro_value(arena, side->macros, target->variants[i].macro) != NULL)
            side->variant = &target->variants[i];
    side->name = spec->name;
    side->is_optimized = macro_value(arena, side->macros, "__OPTIMIZE__") != NULL;
    return side->family != FAMILY_TCC || find_tcc_runtime(host, arena, side, error);
}

Syntax side_syntax(const Side *side)
{
    return side->family == FAMILY_GCC || side->family == FAMILY_CLANG ? SYNTAX_GNU
                                                                      : SYNTAX_STANDARD;
}
