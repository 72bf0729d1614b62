/* Emitted suites, run as their users run them. */
#include "tests/support/program.h"

#define THREE_FUNCTIONS "int first(char, double); long second(long); int third(int, ...);"

static Ran emit_for(const char *target, const char *text)
{
    return CROSSCALL("emit", write_file("s.h", text), "--out", "my suite", "--target", target);
}

static void emit_suite(const char *text)
{
    Ran ran = emit_for("x86_64", text);

    assert_status(ran, 0);
}

#define RUN_SUITE(...) run_program(ARGV("env", "REF_CC=" X86_GCC, __VA_ARGS__, "my suite/run.sh"))

/* gcc, on source that a sed script has changed. */
static const char *faulty_compiler(const char *edit)
{
    write_file("edit.sed", edit);
    write_file("faulty", "#!/bin/sh\n[ \"$1\" = -c ] || exit 1\n" X86_GCC
                         " -E -P \"$2\" | sed -f edit.sed | " X86_GCC " -x c -c - -o \"$4\"\n");
    return "CC=./faulty";
}

TEST(gcc_passes_natively_and_under_qemu)
{
    const char *header = CROSSCALL("gen", "--count", "26", "--types", "iso").out;

    emit_suite(header);
    run_shell("gcc -std=c99 -pedantic-errors -Wall -Wextra -Werror -fsyntax-only my*/driver.c");
    Ran ran = RUN_SUITE("CC=" X86_GCC);

    assert_status(ran, 0);
    assert_contains(ran.out, "1..162\nok 1 - f0 layout\n");
    assert_contains(ran.out, "\nok 162 - crosscall_register_pressure abi->cc\n");
    emit_for("aarch64", THREE_FUNCTIONS "void odd(_Atomic struct { char c[3]; });");
    ran = RUN_SUITE("CC=" ARM_GCC, "REF_CC=" ARM_GCC, "RUN=qemu-aarch64");
    assert_status(ran, 0);
    assert_contains(ran.out, "\nok 17 - third cc->abi\n");
    assert_contains(ran.out, "\nok 23 - odd cc->abi # SKIP ");
    ran = RUN_SUITE("CC=" X86_GCC);
    assert_status(ran, 2);
    assert_contains(ran.out, "Bail out! REF_CC");
}

TEST(tccs_faults_show_and_can_be_expected)
{
    emit_suite("void refused(_Complex float); void mixed(struct { double d; long l; });"
               "int variadic(int, ...);");
    Ran ran = RUN_SUITE("CC=tcc");

    assert_status(ran, 1);
    assert_contains(ran.out, "\nnot ok 1 - refused layout\n# CC did not compile it\n");
    assert_contains(ran.out, "\nok 8 - mixed cc->cc\n");
    assert_contains(ran.out, "\nnot ok 11 - mixed cc->abi\n# failed: SAME(sent_a0_mixed");
    assert_contains(ran.out, "\nok 18 - variadic abi->cc\n");
    write_file("my suite/expected-failures.txt",
               "refused # all\nmixed cc->ref\nmixed ref->cc\nmixed cc->abi\nvariadic layout\n");
    ran = RUN_SUITE("CC=tcc");
    assert_status(ran, 1);
    edit_file("my suite/expected-failures.txt", "# all", "\nmixed abi->cc");
    ran = RUN_SUITE("CC=tcc");
    assert_status(ran, 0);
    assert_contains(ran.out, "\nnot ok 11 - mixed cc->abi # TODO");
    assert_contains(ran.out, "10 failed as expected, 1 passed unexpectedly");
}

TEST(another_layout_is_a_failure)
{
    emit_suite("void f(struct { char c; int i; });");
    Ran ran = RUN_SUITE("CC=" X86_GCC " -fpack-struct");

    assert_status(ran, 1);
    assert_contains(ran.out, "not ok 1 - f layout\n");
    assert_contains(ran.out, "sizeof(T1) is 5, but 8 by the ABI");
}

TEST(a_crash_a_hang_or_a_missing_symbol_loses_no_other_check)
{
    emit_suite(THREE_FUNCTIONS);
    Ran ran =
        RUN_SUITE("TIMEOUT=1",
                  faulty_compiler("/cc_layout_first/{n;s/{/{ __builtin_trap();/;}\n"
                                  "/cc_layout_second/{n;s/{/{ for (;;) {}/;}\n"
                                  "/cc_caller_third/{n;s/{/{ void absent(void); absent();/;}\n"));

    assert_status(ran, 1);
    assert_contains(ran.out, "\nnot ok 1 - first layout\n# it crashed");
    assert_contains(ran.out, "\nnot ok 7 - second layout\n# it ran for more than 1 s");
    assert_contains(ran.out, "\nnot ok 13 - third layout\n# it did not link");
    assert_contains(ran.out, "\n# 16 passed, 8 failed");
}

TEST(a_link_that_the_reference_spoils_is_no_failure)
{
    emit_suite(THREE_FUNCTIONS);
    edit_file("my suite/tests/second.c", "static void fill_second(void)\n{",
              "void absent(void);\nstatic void fill_second(void)\n{ absent();");
    Ran ran = RUN_SUITE("CC=" X86_GCC);

    assert_status(ran, 0);
    assert_contains(ran.out, "\nok 7 - second layout # SKIP it does not link with REF_CC alone");
    assert_contains(ran.out, "\n# 18 passed, 0 failed");
}

TEST(broken_tools_are_no_success)
{
    emit_suite("void f(int);");
    Ran ran = RUN_SUITE("CC=false");

    assert_status(ran, 2);
    assert_contains(ran.out, "Bail out! CC (false)");
    ran = RUN_SUITE("CC=" X86_GCC, "RUN=true");
    assert_status(ran, 2);
    assert_contains(ran.out, "Bail out! test programs do not run");
}

TEST(only_its_own_files_are_replaced)
{
    emit_suite(THREE_FUNCTIONS);
    write_file("my suite/expected-failures.txt", "first\n");
    write_file("my suite/tests/copy.c", read_file("my suite/tests/first.c"));
    emit_suite("void fourth(void);");
    assert_string_equal(read_file("my suite/expected-failures.txt"), "first\n");
    assert_true(file_exists("my suite/tests/copy.c"));
    assert_false(file_exists("my suite/tests/first.c"));
    write_file("my suite/driver.c", "mine");
    expect_error(emit_for("x86_64", THREE_FUNCTIONS), 2, "driver.c is not from");
    assert_string_equal(read_file("my suite/driver.c"), "mine");
    assert_true(file_exists("my suite/tests/fourth.c"));
    assert_false(file_exists("my suite/tests/first.c"));
}

TEST(what_cannot_be_emitted_is_said)
{
    expect_error(emit_for("x86_64", "struct s; void f(struct s);"), 3, "f is left out");
    expect_error(CROSSCALL("emit", "s.h", "--target", "x86_64", "--target", "aarch64"), 2,
                 "one target");
    assert_contains(emit_for("x86_64", "void a$b(int); void f(int);").err, "a$b is left out");
    expect_error(emit_for("spirv64", "void f(int);"), 2, "a suite cannot run on spirv64");
    expect_error(emit_for("s390x", "void f(_BitInt(13));"), 3, "f is left out: its padding");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(gcc_passes_natively_and_under_qemu),
        PROGRAM_TEST(tccs_faults_show_and_can_be_expected),
        PROGRAM_TEST(another_layout_is_a_failure),
        PROGRAM_TEST(a_crash_a_hang_or_a_missing_symbol_loses_no_other_check),
        PROGRAM_TEST(a_link_that_the_reference_spoils_is_no_failure),
        PROGRAM_TEST(broken_tools_are_no_success),
        PROGRAM_TEST(only_its_own_files_are_replaced),
        PROGRAM_TEST(what_cannot_be_emitted_is_said),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
