/* Real compilers: what agrees is clean, and what differs is caught. */
#include "tests/support/program.h"

static void expect_clean(const char *header, const char *target, const char *gcc, const char *count)
{
    Ran ran = CHECK(read_file(header), target, "-c", format("%s -O0", gcc), "-c",
                    format("%s -O2", gcc), "-c", "clang-14 -O0", "-c", "clang-14 -O2", "-c",
                    "clang-22 -O0", "-c", "clang-22 -O2");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), count);
    assert_string_equal(member(ran.report, "skipped"), "[]");
}

TEST(agreed_prototypes_are_clean)
{
    expect_clean(SHIPPED "x86_64/rule_edges.h", "x86_64", X86_GCC, "53");
    expect_clean(SHIPPED "aarch64/rule_edges.h", "aarch64", ARM_GCC, "35");
}

static void expect_caught(const char *target, const char *gcc, const char *flag, const char *text,
                          const char *kind)
{
    for (int level = 0; level <= 2; level += 2) {
        Ran ran = CHECK(text, target, "-c", format("plain=%s -O%d", gcc, level), "-c",
                        format("odd=%s -O%d %s", gcc, level, flag));
        json_t *finding = finding_with(ran, "kind", kind);

        assert_true(has_pair(finding, "plain", "odd") || has_pair(finding, "odd", "plain") ||
                    has_pair(finding, "odd", "engine"));
        assert_string_equal(member(finding, "at_fault"), "[\"odd\"]");
        assert_int_equal(run_reproducer(finding, NULL).status, 1);
    }
}

TEST(flags_that_change_the_abi_are_caught)
{
    expect_caught("x86_64", X86_GCC, "-fpcc-struct-return", "struct { int a; } f(int);", "call");
    expect_caught("x86_64", X86_GCC, "-fshort-enums", "void f(enum { A });", "layout");
    expect_caught("x86_64", X86_GCC, "-fpack-struct=2", "void f(struct { char a; int b; });",
                  "layout");
    expect_caught("x86_64", X86_GCC, "-mlong-double-64", "void f(long double);", "layout");
    expect_caught("x86_64", X86_GCC, "-mlong-double-128", "void f(long double);", "layout");
}

TEST(registers_that_must_survive_are_checked)
{
    expect_caught("x86_64", X86_GCC, "-fcall-used-rbx", "void f(void);", "call");
    expect_caught("x86_64", X86_GCC, "-fcall-saved-r10", "void f(void);", "call");
    expect_caught("aarch64", ARM_GCC, "-fcall-used-x19", "void f(void);", "call");
    expect_caught("aarch64", ARM_GCC, "-fcall-used-v9", "void f(void);", "call");
}

TEST(the_sign_of_char_and_invalid_values_are_no_finding)
{
    Ran ran =
        CHECK("char f(char);", "x86_64", "-c", "clang -O2", "-c", "clang -O2 -funsigned-char");

    assert_status(ran, 0);
    ran = CHECK("enum e : _Bool { A }; enum e f(enum e, struct { enum e a; });", "x86_64", "-c",
                "clang-22 -O0", "-c", "clang-22 -O2");
    assert_status(ran, 0);
}

TEST(a_side_is_skipped_only_for_what_it_lacks)
{
    Ran ran = CHECK("typedef int V __attribute__((vector_size(8))); void f(V); void g(int);",
                    "x86_64", "-c", X86_GCC, "-c", "tcc");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "2");
    assert_string_equal(member(ran.report, "skipped"),
                        "[{\"function\":\"f\",\"target\":\"x86_64\",\"side\":\"tcc\",\"reason\":"
                        "\"vector_size is not supported\",\"count\":1},"
                        "{\"function\":\"V\",\"target\":\"x86_64\",\"side\":\"tcc\",\"reason\":"
                        "\"it cannot be measured: vector_size is not supported\",\"count\":1}]");
}

TEST(a_missing_helper_costs_only_its_own_calls)
{
    Ran ran = CHECK("__bf16 f(__bf16); void g(int);", "x86_64", "-c", "clang-22 -O0");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "1");
    assert_contains(member(ran.report, "skipped"), "__truncsfbf2");
}

TEST(a_mismatch_names_the_field_and_its_bytes)
{
    Ran ran = CHECK("struct s { float v[2]; }; void ok(int); void bad(long n, struct s point);",
                    "x86_64", "-c", X86_GCC, "-c", "tcc", "--no-reduce");
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "functions"), "[\"bad\"]");
    assert_true(g_regex_match_simple("point\\.v\\[0\\]: sent [0-9a-f]{8}, received [0-9a-f]{8}",
                                     member(finding, "pairs"), 0, 0));
}

TEST(what_no_value_shows_is_caught)
{
    assert_contains(member(only_finding(CHECK("struct { long double a; } f(void);", "x86_64", "-c",
                                              X86_GCC, "-c", "tcc")),
                           "rule"),
                    "x87");
    assert_contains(member(only_finding(CHECK(
                               "void f(int, ...); void crosscall_varargs_f(unsigned _BitInt(13));",
                               "aarch64", "-c", "clang-14 -O2")),
                           "rule"),
                    "unused bits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(agreed_prototypes_are_clean),
        PROGRAM_TEST(flags_that_change_the_abi_are_caught),
        PROGRAM_TEST(registers_that_must_survive_are_checked),
        PROGRAM_TEST(the_sign_of_char_and_invalid_values_are_no_finding),
        PROGRAM_TEST(a_side_is_skipped_only_for_what_it_lacks),
        PROGRAM_TEST(a_missing_helper_costs_only_its_own_calls),
        PROGRAM_TEST(a_mismatch_names_the_field_and_its_bytes),
        PROGRAM_TEST(what_no_value_shows_is_caught),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
