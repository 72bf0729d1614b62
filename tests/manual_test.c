/* The man page and the completion, against --help. */
#include "tests/support/program.h"

/* What is offered for the last of these words, one a line. */
static const char *complete(const char *words)
{
    return run_program(ARGV("bash", "-c",
                            format("source \"$1\"; COMP_WORDS=(crosscall %s)\n"
                                   "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _crosscall \"$0\"\n"
                                   "printf '%%s\\n' \"${COMPREPLY[@]}\"",
                                   words),
                            CROSSCALL_PROGRAM, FOLDERS "../../cmake/completion.bash"))
        .out;
}

static unsigned expect_options(const char *command, const char *manual)
{
    g_auto(GStrv) options = g_strsplit(complete(format("%s --", command)), "\n", 0);
    g_auto(GStrv) lines = g_strsplit(CROSSCALL(command, "--help").out, "\n", 0);
    const char *section = strstr(manual, format(".SS crosscall %s ", command));
    unsigned count = 0;

    assert_non_null(section);
    const char *next = strstr(section, "\n.S");

    section = format("%.*s", (int)(next - section), section);
    for (char **line = lines; *line != NULL; line++) {
        const char *start = g_str_has_prefix(*line, "  -") ? strstr(*line, "--") : NULL;

        if (start == NULL || g_str_has_prefix(start, "--help"))
            continue;
        const char *option = format("%.*s", (int)strcspn(start, "= "), start);

        assert_true(g_strv_contains((const char *const *)options, option));
        assert_contains(section, option);
        count++;
    }
    return count;
}

TEST(every_option_is_completed_and_in_the_man_page)
{
    g_auto(GStrv) commands = g_strsplit(complete("''"), "\n", 0);
    g_autoptr(GString) manual = g_string_new(read_file(CROSSCALL_PROGRAM ".1"));

    g_string_replace(manual, "\\-", "-", 0);
    assert_true(g_strv_contains((const char *const *)commands, "doctor"));
    for (char **command = commands; g_ascii_isalpha(**command); command++)
        assert_true(expect_options(*command, manual->str) > 0);
}

TEST(values_are_completed)
{
    run_shell("mkdir include && touch input.h");
    assert_string_equal(complete("fuzz --types ''"), "iso\ngnu\nall\n");
    assert_string_equal(complete("fuzz --guide = n"), "none\n");
    assert_string_equal(complete("check -I in"), "include\n");
    assert_string_equal(complete("fuzz --target a"), complete("fuzz --target = a"));
    assert_contains(complete("fuzz --target ''"), "x86_64\naarch64\n");
    assert_contains(complete("fuzz -c tc"), "tcc\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(every_option_is_completed_and_in_the_man_page),
        PROGRAM_TEST(values_are_completed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
