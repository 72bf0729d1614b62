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
    for (const Family *const *family = FAMILIES; *family != NULL; family++)
        if (g_strcmp0(program, (*family)->program) == 0)
            return (*family)->package;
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

bool triple_has_architecture_of(const char *triple, const Target *target)
{
    return strncmp(triple, target->triple, strcspn(target->triple, "-") + 1) == 0;
}

void side_add_words(Arena *arena, Side *side, const char *const *more)
{
    g_autoptr(Words) words = words_extend(words_new(side->words), more);

    side->words = ARENA_DUP(arena, const char *, words->pdata, words->len + 1);
}

bool side_run(Host *host, Arena *arena, const Side *side, const char *const *more, Child *child,
              GError **error)
{
    g_autoptr(Words) command = words_extend(words_new(side->words), more);

    return host_run(host, arena, words_argv(command), child, error);
}

const char *side_ask(Host *host, Arena *arena, const Side *side, const char *const *question,
                     GError **error)
{
    Child child = {0};

    if (!side_run(host, arena, side, question, &child, error))
        return NULL;
    return child_succeeded(&child) ? child.out : "";
}

bool side_find_archive(Host *host, Arena *arena, Side *side, const char *name, GError **error)
{
    const char *answer =
        side_ask(host, arena, side, ARGV(JOIN(arena, "-print-file-name=", name)), error);

    if (answer != NULL && g_path_is_absolute(answer))
        side->runtime = first_line_of(arena, answer);
    return answer != NULL;
}

static void join_family(Arena *arena, Side *side, const Family *family, const char *version)
{
    g_autofree char *valid = g_utf8_make_valid(version, -1);

    side->family = family;
    side->version = arena_printf(arena, "%s %s", family->name, g_strstrip(valid));
}

bool side_ask_macros(Host *host, Arena *arena, Side *side, GError **error)
{
    g_auto(Folder) folder = {NULL};
    const char *empty = host_write_alone(host, arena, &folder, "empty.c", "\n", -1, error);
    const char *answer =
        empty ? side_ask(host, arena, side, ARGV("-w", "-dM", "-E", empty), error) : NULL;

    if (answer == NULL)
        return false;
    side->macros = strstr(answer, "#define ") ? answer : "";
    for (const Family *const *family = FAMILIES; *family != NULL; family++) {
        const char *version =
            (*family)->macro ? macro_value(arena, side->macros, (*family)->version_macro) : NULL;

        if (version != NULL && macro_value(arena, side->macros, (*family)->macro) != NULL) {
            join_family(arena, side, *family, version);
            break;
        }
    }
    return true;
}

/* gfortran, like any of gcc's drivers, also answers for C. */
static bool ask_banner(Host *host, Arena *arena, Side *side, GError **error)
{
    const char *answer = side_ask(host, arena, side, ARGV("--version"), error);

    for (const Family *const *family = FAMILIES; answer != NULL && *family != NULL; family++) {
        g_autoptr(GRegex) banner =
            (*family)->banner ? g_regex_new((*family)->banner, G_REGEX_RAW, 0, NULL) : NULL;
        g_autoptr(GMatchInfo) match = NULL;

        if (banner != NULL && g_regex_match(banner, answer, 0, &match)) {
            g_autofree char *version = g_match_info_fetch(match, 1);

            join_family(arena, side, *family, version);
            break;
        }
    }
    return answer != NULL;
}

static bool find_family(Host *host, Arena *arena, Side *side, GError **error)
{
    for (const Family *const *family = FAMILIES; *family != NULL; family++) {
        if ((*family)->is_built_in && g_str_equal(side->words[0], (*family)->name)) {
            side->family = *family;
            return true;
        }
    }
    return require_program(side->words[0], error) &&
           (side->is_template ||
            (side_ask_macros(host, arena, side, error) &&
             (side->family == &CLANG_FAMILY || ask_banner(host, arena, side, error))));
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

bool side_read_target(Arena *arena, const Target *target, Side *side)
{
    for (unsigned i = 1; i < target->variant_count; i++)
        if (macro_value(arena, side->macros, target->variants[i].macro) != NULL)
            side->variant = &target->variants[i];
    side->is_optimized = macro_value(arena, side->macros, "__OPTIMIZE__") != NULL;
    side->is_guess = *side->macros == '\0';
    return compiles_for(arena, side->macros, target);
}

/* A driver knows which of its flags wins, and sees those of a wrapper or a configuration file. */
static bool ask_manners(Host *host, Arena *arena, const Suite *suite, Side *side, GError **error)
{
    g_auto(GStrv) resolved = NULL;
    Child child = {0};

    if (side->family->dry_run != NULL) {
        if (!side_run(host, arena, side, ARGV(side->family->dry_run, "-c", "-x", "c", "-"), &child,
                      error))
            return false;
        if (child_succeeded(&child) && strchr(child.err, '"') != NULL)
            resolved = g_strsplit(child.err, "\"", 0);
    }
    side->manners = suite->manners_of(
        &(Settings){side->macros, resolved ? (const char *const *)resolved : side->words});
    return true;
}

bool side_identify(Host *host, Arena *arena, const SideSpec *spec, Setting setting, Side *side,
                   GError **error)
{
    bool serves = true;

    *side = (Side){spec->name,
                   &UNKNOWN_FAMILY,
                   .words = spec->words,
                   .version = "unknown",
                   .macros = "",
                   .link = setting.link,
                   .variant = &setting.target->variants[0]};
    side->is_template = any_word_has(spec->words, "{in}");
    if (any_word_has(spec->words, "{obj}") + any_word_has(spec->words, "{asm}") !=
        side->is_template)
        return FAIL(error, ERROR_INPUT, "the template '%s' needs {in}, and either {obj} or {asm}",
                    spec->name);
    if (!find_family(host, arena, side, error))
        return false;
    const Family *aimer = setting.target->is_spirv ? &SPIRV_FAMILY : side->family;

    if (!aimer->aim(host, arena, setting.target, side, &serves, error))
        return false;
    side->emitter = setting.suite->emitter(side->family->language);
    if (side->emitter == NULL)
        return FAIL(error, ERROR_INPUT,
                    "'%s' takes %s, which the suite '%s' is not written in (see --suite)",
                    spec->name, LANGUAGES[side->family->language].name, setting.suite->name);
    side->name = serves ? spec->name : NULL;
    /* Batches are compiled with -w, and a reproducer must not fail where they did not. */
    if (side->family->add_flags != NULL && !side->is_template &&
        (any_word_has(side->words, "-Werror") || any_word_has(side->words, "-pedantic-errors")))
        side_add_words(arena, side, ARGV("-w"));
    if (side_shares_names(side) && side->family->interposing_flag != NULL)
        side_add_words(arena, side, ARGV(side->family->interposing_flag));
    if (serves && side->emitter->needs_runtime && side->family->find_runtime != NULL &&
        !side->family->find_runtime(host, arena, setting.target, side, error))
        return false;
    return !serves || setting.suite->manners_of == NULL ||
           ask_manners(host, arena, setting.suite, side, error);
}
