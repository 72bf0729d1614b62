/* Compilers and calls that misbehave cost only their own signature. */
#include <signal.h>
#include <stdlib.h>

#include "tests/support/program.h"

#define THREE_FUNCTIONS "void before(int); void marked(struct { char a[77]; }); void after(double);"

/* A real gcc, which does `mischief` first whenever its input, $1, has the marked struct. */
static const char *wrapper(const char *mischief)
{
    write_file("cc", format("#!/bin/sh\nmischief() { %s; }\n"
                            "for word; do case $word in *.c) if grep -q '\\[77\\]' \"$word\"; then "
                            "mischief \"$word\"; fi ;; esac; done\n"
                            "exec " X86_GCC " \"$@\"\n",
                            mischief));
    return "odd=./cc";
}

static json_t *expect_narrowed(const char *mischief, const char *kind)
{
    Ran ran = CHECK(THREE_FUNCTIONS, "x86_64", "-c", X86_GCC, "-c", wrapper(mischief),
                    "--no-reduce", "--timeout", "3");
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "kind"), kind);
    assert_string_equal(member(finding, "functions"), "[\"marked\"]");
    assert_string_equal(member(ran.report, "signatures"), "3");
    assert_string_equal(member(ran.report, "skipped"), "[]");
    return finding;
}

TEST(a_compiler_that_crashes_hangs_or_babbles)
{
    expect_narrowed("kill -SEGV $$", "compiler-crash");
    expect_narrowed("sleep 1000", "compiler-hang");
    expect_narrowed("yes >&2", "compiler-hang");
}

TEST(a_compiler_that_rejects_one_signature)
{
    static const char *const WAYS[][2] = {{"echo 'error: no, thanks' >&2; exit 1", "no, thanks"},
                                          {"exit 0", "no output"}};

    for (size_t i = 0; i < G_N_ELEMENTS(WAYS); i++) {
        Ran ran = CHECK(THREE_FUNCTIONS, "x86_64", "-c", wrapper(WAYS[i][0]));

        assert_status(ran, 0);
        assert_string_equal(member(ran.report, "signatures"), "2");
        assert_contains(member(ran.report, "skipped"), "\"marked\"");
        assert_contains(member(ran.report, "skipped"), WAYS[i][1]);
    }
}

/* Miscompiles the callee that takes a struct. */
static void expect_bad_call(const char *statement, const char *what)
{
    json_t *finding =
        expect_narrowed(format("sed -i '/_callee(T1 a0)/{n;s/{/{ %s/}' \"$1\"", statement), "call");

    assert_true(has_pair(finding, X86_GCC, "odd"));
    assert_false(has_pair(finding, "odd", X86_GCC));
    assert_contains(member(finding, "pairs"), what);
}

TEST(a_call_that_crashes_hangs_or_exits)
{
    expect_bad_call("*(volatile int *)8 = 0;", "crashes");
    expect_bad_call("for (;;);", "does not return");
    expect_bad_call("__builtin__exit(0);", "ends the program");
}

TEST(a_case_that_spoils_the_link)
{
    Ran ran = CHECK(THREE_FUNCTIONS, "x86_64", "-c",
                    wrapper("echo 'extern int absent; int *spoiler = &absent;' >>\"$1\""));

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "2");
    assert_contains(member(ran.report, "skipped"), "undefined reference to `absent'");
}

TEST(an_interrupt_leaves_no_process_or_file)
{
    const char *side = wrapper("echo $$ >pid; kill -INT $PPID; exec sleep 1000");

    signal(SIGINT, SIG_DFL); /* a shell's background job inherits it ignored */
    Ran ran = CHECK(THREE_FUNCTIONS, "x86_64", "-c", side);

    assert_status(ran, 128 + SIGINT);
    assert_int_equal(kill((pid_t)strtol(read_file("pid"), NULL, 10), 0), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_compiler_that_crashes_hangs_or_babbles),
        PROGRAM_TEST(a_compiler_that_rejects_one_signature),
        PROGRAM_TEST(a_call_that_crashes_hangs_or_exits),
        PROGRAM_TEST(a_case_that_spoils_the_link),
        PROGRAM_TEST(an_interrupt_leaves_no_process_or_file),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
