/* The IR suite, and several suites side by side. */
#include "gen/ir/ir.h"
#include "tests/support/suite.h"

#define DAG "dag=llc-22 -O2"
#define FAST "fast=llc-22 -O0 -global-isel=0 -fast-isel=1"
#define ONE_LANE "declare void @f(<1 x i128> %a0)"
#define KNOWN "known.json"
#define FUZZ_IR(...) FUZZ_SUITE(IR_SUITE, __VA_ARGS__)

TEST(cases_and_their_simpler_forms_read_back_as_printed)
{
    const Target *target = target_find("aarch64");

    for (unsigned i = 0; i < 300; i++) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GPtrArray) cases = g_ptr_array_new();
        const Case *subject = ir_generate(arena, target, ~HAS(FLOAT16), 1, i);

        if (i < 30)
            ir_shrink(arena, (Scope){target}, subject, SYMPTOM_VALUE, cases);
        g_ptr_array_add(cases, (void *)subject);
        for (unsigned n = 0; n < cases->len; n++)
            assert_null(strstr(assert_reads_back(&IR_SUITE, arena, cases->pdata[n]), "half"));
    }
}

TEST(no_simpler_form_is_too_large_to_read_back)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) cases = g_ptr_array_new();

    ir_shrink(arena, (Scope){target_find("aarch64")},
              parse_case(&IR_SUITE, arena, "declare [200 x i8] @f([200 x i8] %a) ; returns %a"),
              SYMPTOM_VALUE, cases);
    assert_true(cases->len > 0);
    for (unsigned i = 0; i < cases->len; i++)
        assert_reads_back(&IR_SUITE, arena, cases->pdata[i]);
}

TEST(what_cannot_be_tested_is_refused)
{
    static const char *const TEXTS[] = {
        "define void @f()",
        "declare void @f(i8",
        "declare void @f() junk",
        "declare void @f(i129)",
        "declare void @f(<0 x i8>)",
        "declare void @f(<2 x <2 x i8>>)",
        "declare void @f([200 x [200 x i8]])",
        "declare void @f([200 x i8], [200 x i8])",
        "declare void @f(float signext)",
        "declare void @f(i8 %a) ; returns %a",
        "declare i16 @f(i8 %a) ; returns %a",
        "declare i8 @f(i8 %a) ; returns %b",
    };

    assert_refused(&IR_SUITE, TEXTS, G_N_ELEMENTS(TEXTS));
}

TEST(a_miscompile_is_reduced_blamed_and_reproduced)
{
    write_corpus(&IR_SUITE, "declare i17 @g(i64 %x, <1 x i128> %y, i32 %z)\n");
    json_t *finding = only_finding(FUZZ_IR("2", "aarch64", "-c", DAG, "-c", FAST));
    const char *script = finding_file(finding, "repro.sh");

    assert_string_equal(member(finding, "declaration"), ONE_LANE);
    assert_string_equal(member(finding, "at_fault"), "[\"fast\"]");
    assert_string_equal(read_file(finding_file(finding, "signature.ll")), ONE_LANE "\n");
    assert_contains(read_file(finding_file(finding, "report.md")), "```llvm\n" ONE_LANE);
    assert_contains(read_file(finding_file(finding, "report.md")), "NZCV");
    assert_contains(run_program(ARGV(script)).out, "%a0[0]: expected ");
    assert_string_equal(
        run_program(ARGV("env", "CALLEE_CC=llc-22 -mtriple=aarch64-linux-gnu", script)).out,
        "agree\n");
}

TEST(the_default_sides_blame_a_crash_on_the_selector_that_has_it)
{
    write_corpus(&IR_SUITE,
                 "declare <3 x float> @g([8 x double] %x, <3 x float> %y) ; returns %y\n");
    json_t *finding = only_finding(FUZZ_IR("2", "aarch64", "--no-shipped-corpus"));

    assert_string_equal(member(finding, "kind"), "compiler-crash");
    assert_contains(member(finding, "declaration"), "double %a7, <3 x float> %a8)");
    assert_contains(member(finding, "at_fault"), "/SelectionDAG");
    assert_null(strstr(member(finding, "at_fault"), "ISel"));
    assert_int_equal(run_reproducer(finding, NULL).status, 1);
}

TEST(versions_agree_on_odd_types_and_differ_on_half)
{
    write_corpus(
        &IR_SUITE,
        "declare signext i7 @g(<4 x i1>, i17, { i1 , [2 x <2 x i16>] }, i1 zeroext, i65, ptr)\n"
        "declare <3 x float> @h(<3 x float> %x, fp128) ; returns %x\n"
        "declare void @k(i32, half)\n");
    json_t *finding = only_finding(
        FUZZ_IR("6", "x86_64", "--without", "bf16,wide-bitint", "-c", "llc-14", "-c", "llc-22"));

    assert_string_equal(member(finding, "declaration"), "declare void @f(half %a0)");
    assert_string_equal(member(finding, "at_fault"), "[]");
}

TEST(suites_share_a_folder_and_a_baseline)
{
    run_shell("cp -R '" FOLDERS "previous_release' out");
    assert_status(CROSSCALL("accept", "out", "--baseline", KNOWN), 0);
    write_corpus(&IR_SUITE, "declare void @f(half)\n");
    Ran ran = FUZZ_IR("2", "x86_64", "-c", "gcc=llc-14", "-c", "clang=llc-22", "--baseline", KNOWN);

    assert_string_equal(of_findings(ran, "suite"), "ir");
    assert_null(strstr(member(ran.report, "skipped"), "45f01abd"));
    assert_status(CROSSCALL("accept", "out", "--baseline", KNOWN), 0);
    run_shell("cp -R out ir");
    ran = SHORT_FUZZ("1", "--guide", "none", "-c", "gcc=" X86_GCC, "-c", "clang=clang-14",
                     "--baseline", KNOWN);
    assert_string_equal(of_findings(ran, "id"), "x86_64-45f01abd");
    assert_string_equal(of_findings(ran, "status"), "known");
    assert_null(strstr(member(ran.report, "skipped"), "x86_64-"));
    assert_status(CROSSCALL("accept", "out", "--baseline", KNOWN), 0);
    run_shell("mv out call");
    assert_string_equal(of_findings(CROSSCALL("merge", "call", "ir", "--out", "out"), "suite"),
                        "ir call");
    ran = FUZZ_IR("1", "x86_64", "-c", "gcc=llc-14", "-c", "clang=llc-22", "--baseline", KNOWN);
    assert_string_equal(of_findings(ran, "status"), "known");
    assert_contains(read_file(KNOWN), "{\"name\": \"gcc\", \"suite\": \"ir\", ");
    assert_contains(read_file(KNOWN), "{\"name\": \"gcc\", \"features\": ");
}

TEST(a_side_must_take_the_suites_language)
{
    expect_error(FUZZ_IR("1", "x86_64", "-c", X86_GCC), 2,
                 "which the suite 'ir' is not written in");
    expect_error(SHORT_FUZZ("1", "-c", "llc-22"), 2, "takes LLVM IR");
    expect_error(FUZZ_IR("1", "x86_64", "-c", "llc-22 -mtriple=aarch64-linux-gnu"), 2,
                 "does not compile for x86_64");
}

TEST(march_chooses_the_target)
{
    Ran ran = CROSSCALL("doctor", "--suite", "ir", "-c", "llc-22 -march=arm64");

    assert_status(ran, 0);
    assert_contains(ran.out, "qemu-aarch64");
    expect_error(FUZZ_IR("1", "x86_64", "-c", "llc-22 -march=aarch64"), 2,
                 "does not compile for x86_64");
    expect_error(FUZZ_IR("1", "x86_64", "-c", "llc-22 -march=x86"), 2,
                 "does not compile for x86_64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_and_their_simpler_forms_read_back_as_printed),
        cmocka_unit_test(no_simpler_form_is_too_large_to_read_back),
        cmocka_unit_test(what_cannot_be_tested_is_refused),
        PROGRAM_TEST(a_miscompile_is_reduced_blamed_and_reproduced),
        PROGRAM_TEST(the_default_sides_blame_a_crash_on_the_selector_that_has_it),
        PROGRAM_TEST(versions_agree_on_odd_types_and_differ_on_half),
        PROGRAM_TEST(suites_share_a_folder_and_a_baseline),
        PROGRAM_TEST(a_side_must_take_the_suites_language),
        PROGRAM_TEST(march_chooses_the_target),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
