#include "runner/toolchain/compile.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

#include "runner/toolchain/selector.h"

const char *side_output_suffix(const Side *side)
{
    for (const char *const *word = side->words; side->is_template && *word != NULL; word++)
        if (strstr(*word, "{asm}") != NULL)
            return ".s";
    return ".o";
}

static Words *fill_in(Arena *arena, Words *command, unsigned first, const char *source,
                      const char *output)
{
    for (unsigned i = first; i < command->len; i++) {
        g_autoptr(GString) word = g_string_new(command->pdata[i]);

        for (const char *const *name = ARGV(OUTPUT_WORD, "{obj}", "{asm}"); *name != NULL; name++)
            g_string_replace(word, *name, output, 0);
        g_string_replace(word, INPUT_WORD, source, 0);
        command->pdata[i] = (void *)arena_strdup(arena, word->str);
    }
    return command;
}

Words *side_command(Arena *arena, const Side *side, const char *source, const char *output)
{
    Words *command = words_new(side->words);
    unsigned first = side->is_template ? 0 : command->len;

    return fill_in(arena,
                   side->is_template ? command : words_extend(command, side->family->to_object),
                   first, source, output);
}

Words *side_listing_command(Arena *arena, const Side *side, const char *source)
{
    Words *command = words_new(side->words);
    unsigned first = command->len;

    return fill_in(arena, words_extend(command, side->family->to_assembly), first, source, "-");
}

/* What the first of `patterns` to match captures, without the names and numbers of this batch. */
static const char *find_message(Arena *arena, const char *log, const char *const *patterns)
{
    g_autoptr(GRegex) noise =
        g_regex_new(" ?\\(in function:.*| ?\\(aka '[^']*'\\)|: [^ ]*, line [0-9]+$|" CASE_MARK
                    "\\w+|\\b0x[0-9a-f]+|(?<=%)[0-9]+|(?<=T)[0-9]+\\b|(?<=\\bt)[0-9]+\\b",
                    0, 0, NULL);

    for (; *patterns != NULL; patterns++) {
        g_autoptr(GRegex) pattern = g_regex_new(*patterns, 0, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;

        if (g_regex_match(pattern, log, 0, &match)) {
            g_autofree char *line = g_match_info_expand_references(match, "\\1\\2", NULL);
            g_autofree char *clean = g_regex_replace_literal(noise, line, -1, 0, "", 0, NULL);
            g_autofree char *short_line =
                g_utf8_substring(clean, 0, MIN(g_utf8_strlen(clean, -1), 200));

            return arena_strdup(arena, short_line);
        }
    }
    return NULL;
}

/* What follows it spells out the operands and their types, of which only an opcode is kept. */
#define BACKEND_ERROR "((?:error in backend|LLVM ERROR): [^:\n]*)"

static const char *find_crash(Arena *arena, const char *log)
{
    const char *message = find_message(
        arena, log,
        ARGV("(internal compiler error: .*)", "(Assertion .* failed)", "(UNREACHABLE executed.*)",
             BACKEND_ERROR "(: [a-z]+)(?: \\(in function|\\n)", BACKEND_ERROR ".*?( G_[A-Z_]+)",
             BACKEND_ERROR, "(?s)Assembler messages:.*?(Error: [^\n]*)",
             "(Killed signal terminated program.*)"));
    /* With no message, LLVM's stack dump tells crashes apart: by the innermost named function
     * below the signal handler, or else by the stage. */
    const char *place =
        find_message(arena, log,
                     ARGV("(?s)Stack dump:.*?libc\\.so.*?\\b((?:llvm|clang)::[\\w:]+|_ZN\\w+)",
                          "(?s)Stack dump:.*Running (pass ['\"][^'\"]*['\"])",
                          "(?s)Stack dump:.*(LLVM IR generation)", "(frontend) command failed"));

    return message != NULL || place == NULL ? message : arena_printf(arena, "crash in %s", place);
}

static Compilation judge_failure(Arena *arena, const Family *family, const Child *child)
{
    /* Some compilers complain on standard output. */
    const char *log = *child->err != '\0' ? child->err : child->out;
    const char *refusal = find_message(arena, log, ARGV(family->refusal));
    const char *crash = find_message(arena, log, ARGV(family->crash));

    crash = crash ? crash : find_crash(arena, log);

    if (child->end == CHILD_TIMED_OUT || child->end == CHILD_FLOODED)
        return (Compilation){COMPILE_HUNG, child_ending(arena, child), log};
    if (refusal != NULL)
        return (Compilation){COMPILE_REJECTED, refusal, log};
    if (crash != NULL)
        return (Compilation){COMPILE_CRASHED, crash, log};
    /* A shell that wraps a compiler reports its signal in this way. */
    if (child->end == CHILD_KILLED || (child->code > 128 && child->code < 128 + SIGRTMIN))
        return (Compilation){COMPILE_CRASHED, g_strsignal(child->code % 128), log};
    /* The first is the traditional form, after which a driver's own "error:" says nothing. */
    const char *complaint = find_message(
        arena, log,
        ARGV(", line [0-9]+: (?!warning)(.*)", "[Ee]rror: (.*)", "(sorry, .*)", "(\\S.*)"));

    if (complaint == NULL)
        return (Compilation){COMPILE_REJECTED, child_ending(arena, child), log};
    /* The traditional words for an internal error. After other complaints they only give up. */
    bool is_internal = g_str_has_prefix(complaint, "compiler error");

    return (Compilation){is_internal ? COMPILE_CRASHED : COMPILE_REJECTED, complaint, log};
}

static bool run_step(Host *host, Arena *arena, const Side *side, const Words *command,
                     const char *output, Compilation *compilation, GError **error)
{
    GStatBuf status = {0};
    Child child = {0};

    g_remove(output);
    if (!host_run_within(host, arena, words_argv(command), side->timeout_s, &child, error))
        return false;
    const char *remarks = selector_take_remarks(arena, side, &child.err);

    if (!child_succeeded(&child))
        *compilation = judge_failure(arena, side->family, &child);
    else if (g_stat(output, &status) != 0 || status.st_size == 0)
        *compilation = (Compilation){COMPILE_REJECTED,
                                     "it exits with status 0 but writes no output", child.err};
    else
        *compilation = (Compilation){COMPILED, NULL, child.err};
    compilation->remarks = remarks;
    return true;
}

/* A translator's failure is not the compiler's, so it only keeps the case from running. */
static bool finish_module(Host *host, Arena *arena, const Side *side, const char *module,
                          const char *object, Compilation *compilation, GError **error)
{
    g_autoptr(Words) translate =
        words_new(ARGV("/bin/sh", "-c", side->translation, "sh", module, object));
    Compilation translated = {COMPILED};

    if (!side->family->inspect(host, arena, side, module, compilation, error))
        return false;
    if (compilation->verdict != COMPILED || !side_can_run(side))
        return true;
    if (!run_step(host, arena, side, translate, object, &translated, error))
        return false;
    if (translated.verdict != COMPILED) {
        compilation->verdict = COMPILE_REJECTED;
        compilation->message = JOIN(arena, "its module cannot be translated: ", translated.message);
        compilation->log = translated.log;
    }
    return true;
}

bool side_compile(Host *host, Arena *arena, const Side *side, const char *source,
                  const char *object, Compilation *compilation, GError **error)
{
    bool gives_assembly = g_str_equal(side_output_suffix(side), ".s");
    const char *output = JOIN(arena, object,
                              gives_assembly     ? ".s"
                              : side->inspection ? ".module"
                                                 : "");
    g_autoptr(Words) compile = side_command(arena, side, source, output);
    const char *folder = JOIN(arena, output, ".d");

    /* Sides compile at the same time, and their modules may have one name. */
    if (side->family->folder_option != NULL && g_mkdir_with_parents(folder, 0700) == 0)
        WORDS_ADD(compile, side->family->folder_option, folder);
    if (side->family->add_flags != NULL)
        side->family->add_flags(compile, side);
    if (side_may_fall_back(side))
        words_extend(compile, side->selector->remark_flags);
    if (!run_step(host, arena, side, compile, output, compilation, error))
        return false;
    if (side->inspection != NULL && compilation->verdict == COMPILED)
        return finish_module(host, arena, side, output, object, compilation, error);
    if (!gives_assembly || compilation->verdict != COMPILED)
        return true;
    g_autoptr(Words) assemble = WORDS_ADD(words_new(side->link), "-c", output, "-o", object);

    if (!run_step(host, arena, side, assemble, object, compilation, error))
        return false;
    /* It took the C, so this is no rejection. */
    if (compilation->verdict != COMPILED)
        *compilation = (Compilation){
            COMPILE_CRASHED,
            arena_printf(arena, "its output does not assemble: %s", compilation->message),
            compilation->log};
    return true;
}
