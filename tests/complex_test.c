/* The complex suite, --runtime and -fclangir. */
#include "gen/complex/complex.h"
#include "tests/support/suite.h"

#define PRODUCT "_Complex double f(_Complex double a0, _Complex double a1) { return a0 * a1; }\n"
#define QUOTIENT "_Complex float f(_Complex float a0, _Complex float a1) { return a0 / a1; }\n"
#define PRODUCTS PRODUCT "// a0 = (3, -4), a1 = (1.5, 2)\n// a0 = (-inf, nan), a1 = (3, 0.25)\n"
#define GCC "gcc=" X86_GCC
#define FUZZ_COMPLEX(...) FUZZ_SUITE(COMPLEX_SUITE, __VA_ARGS__)

/* mine.a, whose __muldc3 has this imaginary part and never recovers an infinity. */
static void build_helper(const char *imaginary)
{
    write_file("mine.c", format("double nowhere(void);\n"
                                "_Complex double __muldc3(double a, double b, double c, double d)\n"
                                "{ return __builtin_complex(a * c - b * d, %s); }\n",
                                imaginary));
    run_shell(X86_GCC " -c mine.c && ar rc mine.a mine.o");
}

TEST(results_are_those_of_the_standard)
{
    static const char *const CASES[][2] = {
        {PRODUCT "// a0 = (3, -4), a1 = (1.5, 2)", "(12.5, 0)"},
        {PRODUCT "// a0 = (nan, -inf), a1 = (0, 1)", "an infinity"},
        {PRODUCT "// a0 = (nan, 1), a1 = (2, 1)", "a NaN"},
        {QUOTIENT "// a0 = (-5, 10), a1 = (1, 2)", "(3, 4)"},
        {QUOTIENT "// a0 = (1, 2), a1 = (inf, nan)", "(0, 0)"},
        {QUOTIENT "// a0 = (1, 2), a1 = (0, -0)", "an infinity"},
        {"_Complex float f(_Complex float a0) { return ~a0; }\n// a0 = (1, 0)", "(1, -0)"},
        {"short f(_Complex float a0) { return a0; }\n// a0 = (-2.75, nan)", "-2"},
        {"_Bool f(_Complex float a0) { return a0; }\n// a0 = (0, 0.25)", "1"},
    };
    g_autoptr(Arena) arena = arena_new();

    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const Operation *operation = operation_of(parse_case(&COMPLEX_SUITE, arena, CASES[i][0]));

        assert_non_null(operation);
        assert_string_equal(
            strstr(complex_quiz_text(arena, operation, operation->rows), "expected"),
            JOIN(arena, "expected ", CASES[i][1]));
    }
}

TEST(what_has_no_one_result_is_refused)
{
    static const char *const TEXTS[] = {
        PRODUCT,
        PRODUCT "// a0 = (1, 2)",
        PRODUCT "// a0 = (1, 2), a1 = (0.1, 0)",
        PRODUCT "// a0 = (inf, 0), a1 = (0, 0)",
        PRODUCT "// a0 = (1099511627777, 0), a1 = (1099511627777, 0)",
        QUOTIENT "// a0 = (1, 0), a1 = (3, 0)",
        QUOTIENT "// a0 = (10, 0), a1 = (1, 3)", /* Smith's algorithm starts with 1 / 3 */
        "int f(_Complex float a0) { return a0; }\n// a0 = (inf, 0)",
        "_Complex float f(int a0) { return a0; }\n// a0 = 16777217",
        "float f(int a0) { return a0; }\n// a0 = 1",
    };

    assert_refused(&COMPLEX_SUITE, TEXTS, G_N_ELEMENTS(TEXTS));
}

/* Following the last offer, which is the smallest step, must also come to an end. */
TEST(cases_and_their_simpler_forms_read_back_as_printed)
{
    const Target *target = target_find("x86_64");

    for (unsigned i = 0; i < 100; i++) {
        g_autoptr(Arena) arena = arena_new();
        const Case *subject = complex_generate(arena, target, ~HAS(FLOAT16), 1, i);

        for (unsigned steps = 0; subject != NULL && steps < (i < 8 ? 1000 : 2); steps++) {
            g_autoptr(GPtrArray) smaller = g_ptr_array_new();

            assert_null(strstr(assert_reads_back(&COMPLEX_SUITE, arena, subject), "_Float16"));
            assert_true(steps < 999);
            complex_shrink(arena, (Scope){target}, subject, SYMPTOM_ANSWER, smaller);
            subject = smaller->len > 0 ? smaller->pdata[smaller->len - 1] : NULL;
        }
    }
}

TEST(a_templates_negative_range_flag_undoes_only_its_own)
{
    static const struct {
        const char *flags[3];
        unsigned manners;
    } CASES[] = {
        {{"-fcx-fortran-rules", "-fno-cx-limited-range"}, KEEPS_IEEE},
        {{"-fcx-limited-range", "-fno-cx-fortran-rules"}, KEEPS_IEEE},
        {{"-fcx-fortran-rules", "-fno-cx-fortran-rules"}, KEEPS_IEEE | HAS_FULL_RANGE},
        {{"-fcx-limited-range", "-fno-cx-limited-range"}, KEEPS_IEEE | HAS_FULL_RANGE},
        {{"-fcx-fortran-rules", "-fcomplex-arithmetic=full"}, KEEPS_IEEE | HAS_FULL_RANGE},
        {{"-ffast-math"}, 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_int_equal(complex_manners(&(Settings){"", CASES[i].flags}),
                         CASES[i].manners | DIVIDES_EXACTLY);
}

TEST(gcc_and_clang_are_clean_on_both_targets)
{
    assert_status(FUZZ_COMPLEX("60", "x86_64", "-c", X86_GCC " -fexcess-precision=16", "-c",
                               X86_GCC " -fcx-fortran-rules", "-c", "clang-22 -Ofast", "-c",
                               "clang-22 -fcomplex-arithmetic=basic"),
                  0);
    assert_status(FUZZ_COMPLEX("60", "aarch64", "-c", ARM_GCC " -O2", "-c", "clang-22"), 0);
}

/* Both give an imaginary part of about 3e-8 for 0. */
TEST(an_estimated_quotient_is_no_fault)
{
    write_corpus(&COMPLEX_SUITE, QUOTIENT "// a0 = (1, 1), a1 = (1, 1)\n");
    assert_status(FUZZ_COMPLEX("2", "x86_64", "-c", GCC " -Ofast -mrecip -fcx-fortran-rules", "-c",
                               "clang-22 -Ofast -mrecip -fcomplex-arithmetic=improved"),
                  0);
}

TEST(a_wrong_helper_is_blamed_on_its_side_alone)
{
    build_helper("a * d - b * c");
    write_corpus(&COMPLEX_SUITE, PRODUCTS);
    json_t *finding = only_finding(
        FUZZ_COMPLEX("2", "x86_64", "-c", GCC, "-c", "bad=" X86_GCC, "--runtime", "bad=mine.a"));

    assert_string_equal(member(finding, "declaration"), PRODUCT "// a0 = (1, 1), a1 = (1, 1)");
    assert_string_equal(member(finding, "at_fault"), "[\"bad\"]");
    assert_contains(member(finding, "title"), "bad gives a wrong result");
    assert_contains(member(finding, "rule"), "C11 6.5.5");
    assert_contains(run_reproducer(finding, NULL).out, "expected (0, 2), received");
    build_helper("a * d + b * c");
    assert_string_equal(run_reproducer(finding, NULL).out, "agree\n");
}

/* The helper is wrong only for infinities, on which just one of these sides makes a promise. */
TEST(infinities_are_expected_by_the_last_range_flag)
{
    build_helper("a * d + b * c");
    write_corpus(&COMPLEX_SUITE, PRODUCTS);
    json_t *finding = only_finding(
        FUZZ_COMPLEX("2", "x86_64", "-c", "finite=" X86_GCC " -ffinite-math-only", "-c",
                     "full=clang-22 -fcx-limited-range -fcomplex-arithmetic=full", "-c",
                     "limited=clang-22 -fcomplex-arithmetic=full -fcx-limited-range", "--runtime",
                     "finite=mine.a", "--runtime", "full=mine.a"));

    assert_string_equal(member(finding, "at_fault"), "[\"full\"]");
    assert_contains(member(finding, "declaration"), "inf");
    assert_contains(member(finding, "rule"), "C11 G.5.1");
    assert_contains(run_reproducer(finding, NULL).out, "expected an infinity");
}

TEST(compiler_rt_14_is_wrong_for_complex_float128)
{
    g_autofree char *archive =
        g_strdup(run_shell("clang-14 --rtlib=compiler-rt -print-libgcc-file-name"));

    write_corpus(&COMPLEX_SUITE, "_Complex __float128 g(_Complex __float128 a0, _Complex float a1) "
                                 "{ return a0 / a1; }\n// a0 = (-5, 10), a1 = (1, 2)\n");
    json_t *finding = only_finding(FUZZ_COMPLEX("2", "x86_64", "--without", "float16", "-c", GCC,
                                                "-c", "rt=clang-22", "--runtime",
                                                format("rt=%s", g_strchomp(archive))));

    assert_string_equal(member(finding, "declaration"),
                        "_Complex __float128 f(_Complex __float128 a0, _Complex __float128 a1) "
                        "{ return a0 / a1; }\n// a0 = (1, 1), a1 = (1, 1)");
    assert_string_equal(member(finding, "at_fault"), "[\"rt\"]");
    assert_string_equal(member(finding, "title"),
                        "rt gives a wrong result in a call with complex __float128");
    assert_int_equal(run_reproducer(finding, NULL).status, 1);
}

TEST(what_a_side_cannot_be_asked_is_skipped_with_the_reason)
{
    build_helper("nowhere()");
    write_corpus(&COMPLEX_SUITE,
                 PRODUCTS "_Complex long double g(int a0) { return a0; }\n// a0 = 3\n");
    Ran ran = FUZZ_COMPLEX("4", "x86_64", "-c", GCC " -mlong-double-64", "--runtime", "gcc=mine.a");

    assert_status(ran, 0);
    assert_contains(member(ran.report, "skipped"), "its code calls nowhere");
    assert_contains(member(ran.report, "skipped"), "64 bits of precision");
}

TEST(a_runtime_needs_a_side_and_an_archive_for_its_target)
{
    build_helper("0.0");
    assert_status(CHECK("int f(int);", "x86_64", "-c", GCC, "--runtime", "gcc=mine.a"), 0);
    expect_error(SHORT_FUZZ("1", "-c", GCC, "--runtime", "other=mine.a"), 2, "NAME=ARCHIVE");
    expect_error(SHORT_FUZZ("1", "-c", GCC, "--runtime", "gcc=mine.c"), 2, "not a static library");
    expect_error(FUZZ_COMPLEX("1", "aarch64", "-c", "a=clang-22", "-c", "b=clang-22", "--runtime",
                              "a=mine.a"),
                 3, "cannot link its runtime library mine.a");
}

TEST(a_clang_that_ignores_fclangir_is_refused)
{
    write_file("cir", "#!/bin/sh\ncase \"$*\" in *-emit-cir*) echo 'cir.func @f()' ;;\n"
                      "*) exec clang-22 \"$@\" ;;\nesac\n");
    expect_error(SHORT_FUZZ("1", "-c", "clang-22 -fclangir"), 3, "ignores -fclangir");
    expect_error(SHORT_FUZZ("1", "-c", "clang-19 -fclangir"), 3, "ignores -fclangir");
    assert_status(FUZZ_COMPLEX("1", "x86_64", "-c", "./cir -fclangir", "-c",
                               "clang-22 -fclangir -fno-clangir"),
                  0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_those_of_the_standard),
        cmocka_unit_test(what_has_no_one_result_is_refused),
        cmocka_unit_test(cases_and_their_simpler_forms_read_back_as_printed),
        cmocka_unit_test(a_templates_negative_range_flag_undoes_only_its_own),
        PROGRAM_TEST(gcc_and_clang_are_clean_on_both_targets),
        PROGRAM_TEST(an_estimated_quotient_is_no_fault),
        PROGRAM_TEST(a_wrong_helper_is_blamed_on_its_side_alone),
        PROGRAM_TEST(infinities_are_expected_by_the_last_range_flag),
        PROGRAM_TEST(compiler_rt_14_is_wrong_for_complex_float128),
        PROGRAM_TEST(what_a_side_cannot_be_asked_is_skipped_with_the_reason),
        PROGRAM_TEST(a_runtime_needs_a_side_and_an_archive_for_its_target),
        PROGRAM_TEST(a_clang_that_ignores_fclangir_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
