/* gfortran and flang as sides. */
#include "tests/support/program.h"

#define X86_GFORTRAN "x86_64-linux-gnu-gfortran"
#define ARM_GFORTRAN "aarch64-linux-gnu-gfortran"

static const char EVERY_KIND[] =
    "enum e { LOW = -3, HIGH = 70000 };\n"
    "struct inner { char c; short s[2][3]; };\n"
    "struct outer { struct inner i[2]; void *p; _Bool b; enum e e; long double l; };\n"
    "unsigned char narrow(unsigned char, unsigned short, _Bool, unsigned, enum e);\n"
    "char character(char);\n"
    "void *pointers(void *, void (*)(void));\n"
    "struct outer records(struct outer, struct inner);\n"
    "__int128 wide(long double, _Complex long double, __int128);\n"
    "_Complex float complexes(_Complex float, _Complex double);\n";

/* Its script fails as it should, and nothing has left a module's file behind. */
static void expect_reproduced(const json_t *finding)
{
    Ran ran = run_reproducer(finding, NULL);

    assert_status(ran, 1);
    assert_contains(ran.out, "disagree");
    assert_string_equal(run_shell("find . -name '*.mod'"), "");
}

TEST(gfortran_agrees_with_gcc_on_every_kind)
{
    Ran ran = CHECK(EVERY_KIND, "x86_64", "--target", "aarch64", "-c", X86_GCC, "-c", X86_GFORTRAN,
                    "-c", ARM_GCC, "-c", ARM_GFORTRAN);

    assert_status(ran, 0);
    assert_contains(ran.out, "x86_64: 6 signatures checked");
    assert_contains(ran.out, "aarch64: 6 signatures checked");
    assert_null(strstr(ran.out, "skipped"));
    assert_string_equal(run_shell("find . -name '*.mod'"), "");
}

/* clang relies on its caller to extend these with zeros, and Fortran takes them to be signed. */
TEST(an_unsigned_value_may_be_extended_with_its_sign)
{
    Ran ran = CHECK("unsigned short f(unsigned char, unsigned short);", "x86_64", "-c",
                    "clang-22 -O2", "-c", "flang-22");

    assert_status(ran, 0);
    assert_null(strstr(ran.out, "skipped"));
}

/* Through a pointer, flang would already fail on this struct without the last argument. */
TEST(flang_is_aimed_and_blamed_for_a_direct_call)
{
    Ran ran = CHECK("struct s { long a, b; };\n"
                    "void f(long, long, long, long, long, long, long, struct s, long);",
                    "aarch64", "-c", ARM_GCC, "-c", "flang-22");
    json_t *finding = only_finding(ran);

    assert_contains(ran.out, "long a6, T1 a7, long a8);");
    assert_contains(ran.out, "At fault: flang-22.");
    assert_true(has_pair(finding, ARM_GCC, "flang-22"));
    assert_true(has_pair(finding, "flang-22", ARM_GCC));
    assert_false(has_pair(finding, "flang-22", "flang-22"));
    expect_reproduced(finding);
}

TEST(a_result_in_the_wrong_place_is_observed)
{
    Ran ran = CHECK("struct s { int a; } f(void);", "x86_64", "-c", X86_GCC, "-c", "flang-new-19");

    assert_contains(ran.out, "[rdi]");
    assert_contains(ran.out, "At fault: flang-new-19.");
    expect_reproduced(only_finding(ran));
}

TEST(the_layout_is_the_compilers_own)
{
    Ran ran = CHECK("struct s { char c; long l; }; void f(struct s);", "x86_64", "-c", X86_GCC,
                    "-c", "packed=" X86_GFORTRAN " -fpack-derived");
    json_t *finding = finding_with(ran, "kind", "layout");

    assert_contains(ran.out, "At fault: packed.");
    expect_reproduced(finding);
}

TEST(what_is_not_implemented_or_expressible_is_skipped)
{
    Ran ran = CHECK("struct s { _Complex __float128 z; }; void f(struct s);\n"
                    "union u { int i; }; void g(union u);\n"
                    "void h(int);",
                    "x86_64", "-c", "clang-22", "-c", "flang-new-19");

    assert_status(ran, 0);
    assert_contains(ran.out,
                    "flang-new-19 skipped f: rejected: not yet implemented: passing struct");
    assert_contains(ran.out, "flang-new-19 skipped g: union is not supported");
}

TEST(flags_that_leave_bind_c_alone_change_nothing)
{
    Ran ran = CHECK("enum e { E }; struct s { char c; long double l; }; void f(struct s, enum e);",
                    "x86_64", "-c", X86_GFORTRAN " -fdefault-integer-8 -fno-align-commons", "-c",
                    "flang-22 -fdefault-integer-8");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "skipped"), "[]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(gfortran_agrees_with_gcc_on_every_kind),
        PROGRAM_TEST(an_unsigned_value_may_be_extended_with_its_sign),
        PROGRAM_TEST(flang_is_aimed_and_blamed_for_a_direct_call),
        PROGRAM_TEST(a_result_in_the_wrong_place_is_observed),
        PROGRAM_TEST(the_layout_is_the_compilers_own),
        PROGRAM_TEST(what_is_not_implemented_or_expressible_is_skipped),
        PROGRAM_TEST(flags_that_leave_bind_c_alone_change_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
