#include "reports/reproducer.h"

#include "reports/text.h"

static const char HEAD[] =
    "#!/bin/sh\n"
    "# Exits 0 if the two sides agree, 1 if they disagree and 125 if the test cannot be built,\n"
    "# as `git bisect run` expects. CALLER_CC, CALLEE_CC, LINK and RUN replace the commands "
    "below.\n"
    "here=$(CDPATH='' cd -- \"$(dirname -- \"$0\")\" && pwd) || exit 125\n"
    "work=$(mktemp -d) || exit 125\n"
    "export TMPDIR=\"$work\"\n"
    "trap 'rm -rf \"$work\"' EXIT\n"
    "trap 'exit 130' HUP INT TERM\n";

static const char REJECTION_CHECK[] =
    "for file in caller callee; do\n"
    "    compile_caller \"$here/$file%s\" \"$work/$file%s\" || exit 1\n"
    "done\n";

static const char CRASH_CHECK[] =
    "for file in caller callee; do\n"
    "    compile_caller \"$here/$file%s\" \"$work/$file%s\" 2>\"$work/log\"\n"
    "    status=$?\n"
    "    cat \"$work/log\" >&2\n"
    "    if [ $status -eq 124 ] || [ $status -gt 128 ] ||\n"
    "        grep -Eq '(internal|:) compiler error|PLEASE submit|panicked|error in backend|LLVM "
    "ERROR|Assembler "
    "messages' \"$work/log\"; then\n"
    "        exit 1\n"
    "    fi\n"
    "    [ $status -eq 0 ] || exit 125\n"
    "done\n";

static const char MODULE_CHECK[] =
    "for file in caller callee; do\n"
    "    compile_caller \"$here/$file%1$s\" \"$work/$file%2$s\" || exit 125\n"
    "    inspect \"$work/$file%2$s\"\n"
    "    case $? in 0) ;; 126 | 127) exit 125 ;; *) exit 1 ;; esac\n"
    "done\n";

static const char ASSEMBLY_CHECK[] =
    "for file in caller callee; do\n"
    "    link_test -c \"$work/$file.s\" -o \"$work/$file.o\" || exit 1\n"
    "done\n";

static const char ISOLATE[] =
    "\n# Gives a side its own copy of its runtime library, which the other side cannot see.\n"
    "isolate() {\n"
    "    link_test -r -nostdlib \"$1\" -o \"$work/own.o\" && rm \"$1\" &&\n"
    "        \"$(link_test -print-prog-name=nm)\" -gP --defined-only \"$work/own.o\" |\n"
    "        cut -d ' ' -f 1 >\"$work/names\" &&\n"
    "        link_test -r -nostdlib \"$work/own.o\" \"$2\" -o \"$1.o\" &&\n"
    "        \"$(link_test -print-prog-name=objcopy)\" --keep-global-symbols=\"$work/names\" "
    "\"$1.o\"\n"
    "}\n";

/* Quoted where the shell needs it, with `input` and `output` put in as they are. */
static void append_words(GString *out, const char *const *words, const char *input,
                         const char *output)
{
    g_autoptr(GRegex) files =
        g_regex_new("(\\" INPUT_WORD "|\\" OUTPUT_WORD ")", G_REGEX_RAW, 0, NULL);

    for (const char *const *word = words; *word != NULL; word++) {
        g_auto(GStrv) parts = g_regex_split(files, *word, 0);

        g_string_append(out, word == words ? "" : " ");
        g_string_append(out, **word == '\0' ? "''" : "");
        for (char **part = parts; *part != NULL; part++) {
            g_autofree char *quoted = g_shell_quote(*part);
            bool is_plain = g_regex_match_simple("^[-A-Za-z0-9_./+,:=@%]*$", *part,
                                                 G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);

            if (g_str_equal(*part, INPUT_WORD) || g_str_equal(*part, OUTPUT_WORD))
                g_string_append(out, g_str_equal(*part, INPUT_WORD) ? input : output);
            else
                g_string_append(out, is_plain ? *part : quoted);
        }
    }
}

static void append_function(GString *out, const char *name, const char *variable,
                            const char *prefix, const char *const *words, const char *own_arguments,
                            const char *override_arguments)
{
    g_string_append_printf(
        out,
        "\n%s() {\n    if [ -n \"${%s:-}\" ]; then\n        # shellcheck disable=SC2086\n"
        "        %s$%s %s\n    else\n        %s",
        name, variable, prefix, variable, override_arguments, prefix);
    append_words(out, words, "\"$1\"", "\"$2\"");
    g_string_append_printf(out, "%s%s\n    fi\n}\n",
                           *words != NULL && *own_arguments != '\0' ? " " : "", own_arguments);
}

static bool gives_assembly(const Build *build)
{
    return g_str_equal(build->output_suffix, ".s");
}

static void append_linker(GString *out, const Reproducer *reproducer)
{
    append_function(out, "link_test", "LINK", "", reproducer->link, "\"$@\"", "\"$@\"");
}

static void append_compiler(GString *out, const char *name, const char *variable,
                            const char *prefix, const Build *build)
{
    g_autoptr(GString) arguments = g_string_new(NULL);
    g_autofree char *folder =
        build->folder_option ? g_strconcat(build->folder_option, " \"$work\"", NULL) : NULL;

    append_words(arguments, build->arguments, "\"$1\"", "\"$2\"");
    if (folder != NULL)
        APPEND(arguments, " ", folder);
    append_function(out, name, variable, prefix, build->command, folder ? folder : "",
                    gives_assembly(build) ? "-S \"$1\" -o \"$2\"" : arguments->str);
}

static void append_script(GString *out, const char *name, const char *script)
{
    if (script == NULL)
        return;
    APPEND(out, "\n", name, "() {\n");
    append_indented(out, script, "    ");
    g_string_append(out, "}\n");
}

/* A layout's reproducer has the ABI's numbers in C; a call's has the engine's callee in assembly.
 */
static bool compiles_callee(const Finding *finding, const Reproducer *reproducer)
{
    return reproducer->callee.version != NULL || finding->kind == KIND_LAYOUT;
}

static void append_runtime(GString *out, const Build *build)
{
    if (build->runtime != NULL)
        append_words(g_string_append_c(out, ' '), (const char *const[]){build->runtime, NULL}, "",
                     "");
}

static void append_libraries(GString *out, const Finding *finding, const Reproducer *reproducer)
{
    g_string_append(out, reproducer->caller.runtime || reproducer->callee.runtime ? " -lm" : "");
    g_string_append(out, finding->features & HAS(ATOMIC) ? " -latomic" : "");
    /* Little of a Fortran library is needed, and the rest would need other libraries. */
    if (reproducer->sources.repeats_module)
        g_string_append(out, " -Wl,--allow-multiple-definition,--gc-sections");
}

static void append_isolation(GString *out, const char *file, const Build *build)
{
    if (build->runtime == NULL)
        return;
    APPEND(out, "isolate \"$work/", file, build->output_suffix, "\"");
    append_runtime(out, build);
    g_string_append(out, " || exit 125\n");
}

static void append_compilation(GString *out, const char *file, const Build *build)
{
    g_string_append_printf(out, "compile_%1$s \"$here/%1$s%2$s\" ", file, build->source_suffix);
    if (build->translation != NULL)
        g_string_append(out, "\"$work/module\" || exit 125\ntranslate \"$work/module\" ");
    APPEND(out, "\"$work/", file, build->output_suffix, "\" || exit 125\n");
    append_isolation(out, file, build);
}

char *reproducer_script(const Finding *finding, const Reproducer *reproducer)
{
    GString *out = g_string_new(HEAD);
    g_autofree char *timeout = g_strdup_printf("timeout %d ", (int)reproducer->timeout_s + 1);
    const Build *caller = &reproducer->caller, *callee = &reproducer->callee;

    append_compiler(out, "compile_caller", "CALLER_CC",
                    kind_is_compilers(finding->kind) ? timeout : "", caller);
    if (finding->kind == KIND_INVALID_MODULE)
        append_script(out, "inspect", caller->inspection);
    if (kind_is_compilers(finding->kind)) {
        g_string_append_printf(g_string_append_c(out, '\n'),
                               finding->kind == KIND_REJECTION        ? REJECTION_CHECK
                               : finding->kind == KIND_INVALID_MODULE ? MODULE_CHECK
                                                                      : CRASH_CHECK,
                               caller->source_suffix, caller->output_suffix);
        if (gives_assembly(caller)) {
            append_linker(out, reproducer);
            g_string_append(g_string_append_c(out, '\n'), ASSEMBLY_CHECK);
        }
        return g_string_free(out, FALSE);
    }
    if (compiles_callee(finding, reproducer))
        append_compiler(out, "compile_callee", "CALLEE_CC", "", callee);
    append_linker(out, reproducer);
    g_string_append(out, caller->runtime || callee->runtime ? ISOLATE : "");
    append_function(out, "run_test", "RUN", timeout, reproducer->run, "\"$1\"", "\"$1\"");
    append_script(out, "translate", caller->translation);
    append_compilation(g_string_append_c(out, '\n'), "caller", caller);
    if (compiles_callee(finding, reproducer))
        append_compilation(out, "callee", callee);
    g_string_append_printf(out, "link_test \"$work\"/calle*%s%s -o \"$work/test\"",
                           reproducer->sources.main ? " \"$here/main.c\"" : "",
                           reproducer->sources.engine ? " \"$here/engine.s\"" : "");
    append_libraries(out, finding, reproducer);
    g_string_append(out, " || exit 125\nrun_test \"$work/test\"\n"
                         "case $? in\n0) echo agree ;;\n125 | 126 | 127) exit 125 ;;\n*) echo "
                         "disagree && exit 1 ;;\nesac\n");
    return g_string_free(out, FALSE);
}

void append_reproducer_commands(GString *out, const Finding *finding)
{
    const Reproducer *reproducer = finding->reproducer;
    g_autofree char *caller = g_strconcat("caller", reproducer->caller.output_suffix, NULL);
    g_autofree char *callee = g_strconcat("callee", reproducer->callee.output_suffix, NULL);
    g_autofree char *caller_source = g_strconcat("caller", reproducer->caller.source_suffix, NULL);
    g_autofree char *callee_source = g_strconcat("callee", reproducer->callee.source_suffix, NULL);
    bool has_callee = compiles_callee(finding, reproducer);

    append_words(out, reproducer->caller.command, caller_source, caller);
    if (has_callee)
        append_words(g_string_append_c(out, '\n'), reproducer->callee.command, callee_source,
                     callee);
    g_string_append_c(out, '\n');
    if (reproducer->caller.inspection != NULL)
        g_string_append(
            out, "# Those are modules: repro.sh has the commands that check or translate them.\n");
    if (kind_is_compilers(finding->kind) || reproducer->caller.inspection != NULL)
        return;
    bool is_callee_first = reproducer->sources.repeats_module;

    append_words(out, reproducer->link, "", "");
    g_string_append_printf(
        out, " %s%s%s%s%s -o test", is_callee_first ? callee : caller, has_callee ? " " : "",
        is_callee_first ? caller
        : has_callee    ? callee
                        : "",
        reproducer->sources.main ? " main.c" : "", reproducer->sources.engine ? " engine.s" : "");
    append_runtime(out, &reproducer->callee);
    if (g_strcmp0(reproducer->caller.runtime, reproducer->callee.runtime) != 0)
        append_runtime(out, &reproducer->caller);
    append_libraries(out, finding, reproducer);
    append_words(g_string_append_c(out, '\n'), reproducer->run, "", "");
    g_string_append(out, reproducer->run[0] ? " ./test\n" : "./test\n");
}
