/* Each answer is worked out from Microsoft's "x64 calling convention". */
#include "gen/call/call.h"
#include "tests/support/engine.h"
#include "tests/support/program.h"

#define MS "__attribute__((ms_abi)) "
#define VECTOR(name, type, bytes)                                                                  \
    "typedef " #type " " #name " __attribute__((vector_size(" #bytes ")));"
#define TYPES                                                                                      \
    VECTOR(m64, int, 8)                                                                            \
    VECTOR(m128, float, 16)                                                                        \
    VECTOR(m256, float, 32)                                                                        \
    "typedef struct { int j, k, l; } Three; typedef struct { float j, k; } Two;"                   \
    "typedef struct { char a[3]; } Odd; typedef struct {} Empty;"

static void expect(const char *text, const char *placement)
{
    g_autofree char *whole = g_strconcat(TYPES MS, text, NULL);

    assert_placement("x86_64", whole, placement);
}

TEST(each_argument_has_one_position)
{
    expect("void f(int, int, int, int, int, int);", "rcx, rdx, r8, r9, stack+32, stack+40");
    expect("void f(float, double, float, double, float, float);",
           "xmm0, xmm1, xmm2, xmm3, stack+32, stack+40");
    expect("void f(int, double, int, float, int, float);",
           "rcx, xmm1, r8, xmm3, stack+32, stack+40");
}

TEST(only_the_sizes_of_integers_go_by_value)
{
    expect("void f(m64, m128, Three, float, m128, m128);",
           "rcx, [rdx], [r8], xmm3, [stack+32], [stack+40]");
    expect("void f(Two, Odd, struct { double a; }, union { char a[2]; });", "rcx, [rdx], r8, r9");
    expect("void f(__int128, long double, __float128, m256, _Complex double);",
           "[rcx], [rdx], [r8], [r9], [stack+32]");
}

TEST(a_hidden_pointer_shifts_the_arguments)
{
    expect("long f(int, float, int, int, int);", "rcx, xmm1, r8, r9, stack+32 -> rax");
    expect("m128 f(float, double, int, m64);", "xmm0, xmm1, r8, r9 -> xmm0");
    expect("Three f(int, double, int, float);", "rdx, xmm2, r9, stack+32 -> [rcx]");
    expect("Two f(int, double, int, float);", "rcx, xmm1, r8, xmm3 -> rax");
    expect("Odd f(void);", "-> [rcx]");
    expect("m64 f(void);", "-> rax");
}

TEST(a_variadic_double_is_in_both_registers)
{
    expect("void f(double, ...); void crosscall_varargs_f(float, Three, double, double);",
           "xmm0, rdx:xmm1, [r8], r9:xmm3, stack+32");
}

TEST(silent_on_what_msvc_lacks)
{
    expect("void f(_Complex float, Empty, int);", "?, ?, r8");
    expect("long double f(void);", "-> ?");
    expect("__int128 f(void);", "-> ?");
    expect("m256 f(void);", "-> ?");
    expect("Empty f(void);", "-> ?");
}

static void assert_is_ms(const void *subject)
{
    assert_non_null(subject);
    assert_int_equal(signature_of(subject)->convention, CONVENTION_MS);
}

TEST(the_convention_stays_with_its_signature)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) smaller = g_ptr_array_new();
    const Target *target = target_find("x86_64");
    Scope scope = {target, target->variants};
    const Case *subject = case_of(parse_one(arena, "x86_64", TYPES MS "Odd f(int, Three, ...);"));
    g_autofree char *printed = CALL_SUITE.print(subject);
    Code code = {0};

    assert_is_ms(parse_one(arena, "x86_64", printed));
    assert_true(CALL_SUITE.encode(subject, &code));
    assert_is_ms(CALL_SUITE.decode(arena, target, &code, "f"));
    assert_null(CALL_SUITE.decode(arena, target_find("aarch64"), &code, "f"));
    assert_is_ms(CALL_SUITE.strip(arena, scope, subject,
                                  CALL_SUITE.needs(scope, subject, SYMPTOM_VALUE), STRIP_WHOLE));
    CALL_SUITE.shrink(arena, scope, subject, SYMPTOM_VALUE, smaller);
    assert_true(smaller->len > 0);
    for (unsigned i = 0; i < smaller->len; i++)
        assert_is_ms(smaller->pdata[i]);
}

TEST(causes_do_not_cross_conventions)
{
    g_autoptr(Arena) arena = arena_new();
    Scope scope = {target_find("x86_64"), target_find("x86_64")->variants};
    const Case *cases[] = {case_of(parse_one(arena, "x86_64", "void f(short);")),
                           case_of(parse_one(arena, "x86_64", MS "void f(short);"))};

    for (unsigned known = 0; known < 2; known++)
        for (unsigned later = 0; later < 2; later++)
            assert_int_equal(profile_has(CALL_SUITE.profile(arena, scope, cases[later]),
                                         CALL_SUITE.essence(
                                             CALL_SUITE.needs(scope, cases[known], SYMPTOM_VALUE))),
                             known == later);
}

TEST(a_mixed_header_is_clean_in_every_form)
{
    Ran ran = CHECK(
        TYPES "Three plain(Odd, double, ...);\n" MS
              "Three direct(Odd, double, Two, m128, signed char, m128);\n" MS
              "m128 tail(float, Three, int, int, short, Odd);\n" MS
              "Two forward(int, int, int, int, double, Two);\n" MS
              "Odd member(long double, _Bool);\n" MS "double varies(double, ...);\n" MS
              "void crosscall_register_pressure(void);\n"
              "void crosscall_form_direct_direct(void), crosscall_form_tail_tail(void),\n"
              "    crosscall_form_forward_forward(void), crosscall_form_member_member(void);\n",
        "x86_64", "-c", X86_GCC " -O0", "-c", "clang-22 -O2");

    assert_status(ran, 0);
    assert_contains(ran.out, "7 signatures checked (the ABI is silent on 0)");
}

TEST(a_float128_in_a_register_is_blamed_and_reproduced)
{
    Ran ran =
        CHECK(MS "void f(__float128, long);", "x86_64", "-c", "gcc=" X86_GCC, "-c", "clang-14");
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "at_fault"), "[\"clang-14\"]");
    assert_contains(member(finding, "title"), "with __float128 under ms_abi");
    assert_contains(member(finding, "rule"), "is passed as one pointer");
    assert_contains(member(finding, "declaration"), MS "void f(__float128");
    assert_contains(ran.out, "[rcx]");
    assert_status(run_reproducer(finding, NULL), 1);
}

/* With a compiler that first edits its source by this sed script. */
static void expect_broken_promise(const char *edit, const char *text, const char *rule)
{
    write_file(
        "cc",
        format("#!/bin/sh\nfor word; do case $word in *.c) sed -i '%s' \"$word\";; esac; done\n"
               "exec " X86_GCC " \"$@\"\n",
               edit));
    Ran ran = CHECK(text, "x86_64", "-c", "./cc");

    assert_status(ran, 1);
    assert_contains(of_findings(ran, "rule"), rule);
}

TEST(a_callee_must_keep_xmm15)
{
    expect_broken_promise("/ms_abi.*_callee(/{n;s/{/{ __asm__(\"pxor %xmm15, %xmm15\");/}",
                          MS "void f(void);", "xmm6 to xmm15");
}

TEST(a_side_without_the_attribute_skips_the_case)
{
    Ran ran = CHECK(MS "int f(int); int g(int);", "x86_64", "-c", X86_GCC, "-c",
                    "ignores=" X86_GCC " -Dms_abi=unused");

    assert_status(ran, 0);
    assert_contains(ran.out, "ignores skipped f: ms_abi is not supported");
}

TEST(the_option_chooses_the_convention_and_the_target)
{
    Ran ran = SHORT_FUZZ("24", "--convention", "ms", "--types", "iso", "--without",
                         "varargs,atomic,flexible-arrays", "-c", X86_GCC);

    assert_status(ran, 0);
    assert_contains(member(ran.report, "targets"), "Microsoft x64");
    assert_contains(CROSSCALL("gen", "--count", "1", "--convention", "ms").out, "\n" MS);
    assert_contains(CROSSCALL("explain", MS "void f(int);").out, "Microsoft x64");
    assert_contains(CROSSCALL("explain", MS "void f(int); void g(int);", "--target", "aarch64").out,
                    UNKNOWN_CONVENTION);
    expect_error(CROSSCALL("fuzz", "--convention", "ms", "--target", "aarch64"), 2,
                 "does not go with --target aarch64");
    expect_error(CROSSCALL("fuzz", "--convention", "ms", "--suite", "ir"), 2,
                 "does not go with --suite ir");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_argument_has_one_position),
        cmocka_unit_test(only_the_sizes_of_integers_go_by_value),
        cmocka_unit_test(a_hidden_pointer_shifts_the_arguments),
        cmocka_unit_test(a_variadic_double_is_in_both_registers),
        cmocka_unit_test(silent_on_what_msvc_lacks),
        cmocka_unit_test(the_convention_stays_with_its_signature),
        cmocka_unit_test(causes_do_not_cross_conventions),
        PROGRAM_TEST(a_mixed_header_is_clean_in_every_form),
        PROGRAM_TEST(a_float128_in_a_register_is_blamed_and_reproduced),
        PROGRAM_TEST(a_callee_must_keep_xmm15),
        PROGRAM_TEST(a_side_without_the_attribute_skips_the_case),
        PROGRAM_TEST(the_option_chooses_the_convention_and_the_target),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
