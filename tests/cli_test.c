/* The commands, and what they say to bad input. */
#include "tests/support/program.h"

TEST(bad_usage_is_status_2)
{
    expect_error(CROSSCALL("explain", "void f(int"), 2, "declarations:1:11: error: expected ')'");
    expect_error(CROSSCALL("frob"), 2, "unknown command 'frob'");
    expect_error(CROSSCALL("fuzz", "--frob"), 2, "--frob");
    expect_error(CROSSCALL("fuzz", "--time", "soon"), 2, "--time takes a time");
    expect_error(CROSSCALL("fuzz", "--target", "vax"), 2, "x86_64, aarch64");
    expect_error(CROSSCALL("gen", "--count", "1", "--without", "frob"), 2, "bit-fields");
    expect_error(CROSSCALL("check"), 2, "FILE.h");
    expect_error(CROSSCALL("check", "absent.h"), 2, "absent.h");
    expect_error(CHECK("int f(void);\nvoid g(frob x);", "x86_64", "-c", "clang"), 2,
                 "input.h:2:8: error: unknown type name 'frob'");
    expect_error(CHECK("void f(void);", "aarch64", "-c", "tcc"), 2,
                 "'tcc' does not compile for aarch64");
}

TEST(a_broken_environment_is_status_3)
{
    expect_error(CHECK("void f(void);", "x86_64", "-c", "clang-99"), 3, "apt install clang-99");
    expect_error(CHECK("void f(void);", "x86_64", "-c", "clang -fno-such-flag"), 3,
                 "-fno-such-flag");
    expect_error(CHECK("void f(void);", "aarch64", "-c", "clang", "--run", "aarch64=qemu-absent"),
                 3, "apt install qemu-user");
    expect_error(CHECK("void f(void);", "aarch64", "-c", "clang", "--run", "aarch64=true"), 3,
                 "do not run");
    expect_error(CHECK("void f(void);", "x86_64", "-c", X86_GCC " --coverage"), 3, "--link");
    expect_error(CHECK("void f(void);", "x86_64", "-c", "lto=clang -flto"), 3,
                 "the object of 'lto'");
}

TEST(checking_nothing_is_no_success)
{
    expect_error(CHECK("struct s { int a; };", "x86_64", "-c", "clang"), 3, "nothing to check");
    Ran ran = CHECK("void f(_BitInt(7));", "x86_64", "-c", "tcc");

    assert_status(ran, 3);
    assert_contains(ran.out, "_BitInt is not supported");
}

TEST(a_default_target_without_the_convention_is_left_out)
{
    write_file("ms.h", "__attribute__((ms_abi)) void f(int);");
    Ran ran = CROSSCALL("check", "ms.h", "-c", "clang", "--out", "out");

    assert_status(ran, 0);
    assert_contains(ran.err, "aarch64 is left out");
    assert_string_equal(member(ran.report, "signatures"), "1");
    assert_status(CROSSCALL("check", "ms.h", "-c", "clang", "--target", "aarch64"), 3);
}

TEST(json_on_standard_output_stands_alone)
{
    Ran ran = CHECK("#if N == 2\nvoid f(int); void g(int);\n#endif", "x86_64", "-c", "clang",
                    "-DN=2", "--only", "g*", "--json", "-");

    assert_status(ran, 0);
    assert_string_equal(ran.out, read_file("out/report.json"));
    assert_string_equal(member(ran.report, "signatures"), "1");
}

TEST(a_template_is_run_as_written)
{
    Ran ran = CHECK("struct { int a; } f(int, ...);", "x86_64", "-c", "clang", "-c",
                    "me=" X86_GCC " -fpcc-struct-return -S {in} -o {asm}");

    assert_string_equal(member(only_finding(ran), "at_fault"), "[\"me\"]");
}

TEST(gen_is_repeatable_and_iso_is_standard)
{
    Ran ran = CROSSCALL("gen", "--count", "1000", "--seed", "9", "--types", "iso");

    assert_status(ran, 0);
    assert_string_equal(ran.out,
                        CROSSCALL("gen", "--count", "1000", "--seed", "9", "--types", "iso").out);
    assert_string_not_equal(
        strchr(ran.out, '\n'),
        strchr(CROSSCALL("gen", "--count", "1000", "--seed", "8", "--types", "iso").out, '\n'));
    write_file("iso.c", ran.out);
    ran = run_program(ARGV(X86_GCC, "-std=c11", "-pedantic-errors", "-fsyntax-only", "iso.c"));
    assert_status(ran, 0);
}

TEST(explain_shows_the_abi_and_each_side)
{
    Ran ran = CROSSCALL("explain", "struct { char a[24]; } f(double x)", "--target", "aarch64");

    assert_status(ran, 0);
    assert_true(g_regex_match_simple("result +\\[x8\\].*\n +x +v0", ran.out, 0, 0));
    assert_contains(ran.out, "AAPCS64 C.1");
    ran = CROSSCALL("explain", "struct { float v[2]; } f(_Bool b, struct { char a[24]; } s)", "-c",
                    "tcc");
    assert_status(ran, 0);
    assert_true(g_regex_match_simple(
        "ABI +rdi +stack\\+0 +xmm0\n +tcc +rdi +stack\\+0 +rax +<- differs", ran.out, 0, 0));
}

TEST(doctor_names_what_is_missing)
{
    Ran ran = CROSSCALL("doctor");

    assert_status(ran, 0);
    assert_contains(ran.out, "flang-22: found");
    assert_contains(CROSSCALL("doctor", "--suite", "ir", "--target", "x86_64").out, "ok: a test");
    ran = run_program(ARGV("env", "PATH=/nonexistent", CROSSCALL_PROGRAM, "doctor"));
    assert_contains(ran.out, "rustc: not on PATH (Debian's package is rustc-web)");
    assert_status(ran, 3);
    assert_contains(ran.out, "apt install gcc");
}

TEST(doctor_takes_sides_as_a_run_does)
{
    Ran ran = CROSSCALL("doctor", "-c", "tcc");

    assert_status(ran, 0);
    assert_contains(ran.out, "x86_64\n  tcc: ");
    expect_error(CROSSCALL("doctor", "--selectors", "-c", "tcc"), 2, "--selectors: no side has");
    expect_error(CROSSCALL("doctor", "--run", "true"), 2, "TARGET=COMMAND");
    ran = CROSSCALL("doctor", "-c", "clang-99");
    assert_status(ran, 3);
    assert_contains(ran.out, "apt install clang-99");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(bad_usage_is_status_2),
        PROGRAM_TEST(a_broken_environment_is_status_3),
        PROGRAM_TEST(checking_nothing_is_no_success),
        PROGRAM_TEST(a_default_target_without_the_convention_is_left_out),
        PROGRAM_TEST(json_on_standard_output_stands_alone),
        PROGRAM_TEST(a_template_is_run_as_written),
        PROGRAM_TEST(gen_is_repeatable_and_iso_is_standard),
        PROGRAM_TEST(explain_shows_the_abi_and_each_side),
        PROGRAM_TEST(doctor_names_what_is_missing),
        PROGRAM_TEST(doctor_takes_sides_as_a_run_does),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
