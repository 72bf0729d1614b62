/* LLVM's instruction selectors as sides, and what a fallback does to counts and blame. */
#include "tests/support/program.h"

#define FELL_BACK "it fell back to another selector"

/* On x86-64, GlobalISel lowers no struct that goes on the stack, and FastISel only its call. */
#define ON_STACK "typedef struct { long a, b, c; } Big; void big(Big);"
/* clang 22's GlobalISel extends the char with a shift by cl, which holds the fourth argument. */
#define SHIFT_BY_CL "void f(long, long, long, long, char);"
/* The front end puts it on the stack, whatever the selector. */
#define FLEXIBLE "typedef struct { long a; long b[]; } T; void f(T);"

/* Each as FUNCTION:SIDE, and followed by a space. */
static const char *fallbacks(Ran ran)
{
    const char *text = "";
    size_t i = 0;
    json_t *skip = NULL;

    json_array_foreach(json_object_get(ran.report, "skipped"), i, skip)
    {
        assert_string_equal(member(skip, "reason"), FELL_BACK);
        text = format("%s%s:%s ", text, member(skip, "function"), member(skip, "side"));
    }
    return text;
}

/* How many signatures the pair was tested on. */
static const char *tested(Ran ran, const char *caller, const char *callee)
{
    json_t *target = json_array_get(json_object_get(ran.report, "targets"), 0), *pair = NULL;
    size_t i = 0;

    json_array_foreach(json_object_get(target, "matrix"), i, pair)
    {
        if (g_str_equal(member(pair, "caller"), caller) &&
            g_str_equal(member(pair, "callee"), callee))
            return member(pair, "ran");
    }
    return "0";
}

static const char *repro_path(const json_t *finding)
{
    return finding_file(finding, "repro.sh");
}

TEST(a_fallback_is_no_pass_and_spoils_no_other_case)
{
    for (const char *const *clang = ARGV("c=clang-14", "c=clang-19", "c=clang-22"); *clang != NULL;
         clang++) {
        Ran ran = CHECK("void plain(long);" ON_STACK, "x86_64", "--selectors", "-c", *clang);

        assert_status(ran, 0);
        assert_string_equal(fallbacks(ran), "big:c/GlobalISel big:c/FastISel ");
        assert_contains(ran.out, "c/GlobalISel and c/FastISel skipped big: " FELL_BACK);
        assert_contains(read_file("out/report.html"), FELL_BACK);
        assert_string_equal(tested(ran, "c/GlobalISel", "engine"), "1");
        assert_string_equal(tested(ran, "engine", "c/GlobalISel"), "1");
        assert_string_equal(tested(ran, "c/FastISel", "engine"), "2");
        assert_string_equal(tested(ran, "engine", "c/FastISel"), "1");
        assert_string_equal(tested(ran, "c/SelectionDAG", "c/SelectionDAG"), "2");
    }
}

TEST(a_selectors_own_fault_is_its_alone)
{
    Ran ran = CHECK(SHIFT_BY_CL, "x86_64", "--selectors", "-c", "c=clang-22");

    assert_status(ran, 1);
    assert_string_equal(member(only_finding(ran), "at_fault"), "[\"c/GlobalISel\"]");
    assert_contains(read_file(repro_path(only_finding(ran))), "-fglobal-isel");
    assert_contains(run_program(ARGV(repro_path(only_finding(ran)))).out, "disagree");
}

/* GlobalISel stores four bytes of the three, over the saved frame pointer. */
TEST(a_callee_is_judged_though_its_caller_fell_back)
{
    Ran ran = CHECK("typedef struct { char a, b, c; } T; void f(T);", "x86_64", "--selectors", "-c",
                    "c=clang-22");

    assert_string_equal(member(only_finding(ran), "at_fault"), "[\"c/GlobalISel\"]");
    assert_contains(ran.out, "c/GlobalISel (caller fell back)");
    assert_contains(run_program(ARGV(repro_path(only_finding(ran)))).out, "disagree");
}

TEST(a_selector_does_not_answer_for_the_one_that_took_over)
{
    Ran ran = CHECK(FLEXIBLE, "x86_64", "--selectors", "-c", "c=clang-22");

    assert_string_equal(member(only_finding(ran), "at_fault"),
                        "[\"c/FastISel\",\"c/SelectionDAG\"]");
    assert_null(strstr(read_file(repro_path(only_finding(ran))), "-fglobal-isel"));
}

TEST(a_side_that_chooses_a_selector_keeps_its_failures)
{
    Ran ran = CHECK(FLEXIBLE, "x86_64", "-c", "g=clang-22 -fglobal-isel");

    assert_string_equal(fallbacks(ran), "f:g ");
    assert_string_equal(member(only_finding(ran), "at_fault"), "[\"g\"]");
    assert_contains(ran.out, "(after a fallback to another selector)");
}

/* SelectionDAG lowers the argument, and FastISel then reads it from the wrong registers. */
TEST(a_fault_of_two_selectors_together_is_not_lost)
{
    Ran ran = CHECK("typedef _Bool T __attribute__((ext_vector_type(64))); void f(T);", "aarch64",
                    "--selectors", "-c", "c=clang-22");

    assert_contains(fallbacks(ran), "f:c/FastISel ");
    assert_non_null(finding_with(ran, "at_fault", "[\"c/FastISel\"]"));
}

TEST(against_and_baselines_take_the_expanded_names)
{
    Ran ran = CHECK(SHIFT_BY_CL, "x86_64", "--selectors", "-c", "c=clang-22", "--against",
                    "c/SelectionDAG");

    assert_string_equal(member(only_finding(ran), "change"), "regression");
    assert_status(CROSSCALL("accept", "out", "--baseline", "known.json"), 0);
    assert_contains(read_file("known.json"), "c/GlobalISel");
    assert_status(
        CHECK(SHIFT_BY_CL, "x86_64", "--selectors", "-c", "c=clang-22", "--baseline", "known.json"),
        0);
    expect_error(CHECK(SHIFT_BY_CL, "x86_64", "--selectors", "-c", "c=clang-22", "--against", "c"),
                 2, "such as 'c/SelectionDAG'");
}

TEST(only_sides_with_a_choice_are_expanded)
{
    Ran ran = CROSSCALL("explain", "void f(long);", "--selectors", "--target", "x86_64");

    assert_contains(ran.out, "    gcc -O2 ");
    assert_contains(ran.out, "    clang -O0/GlobalISel ");
    assert_contains(ran.out, "    clang -O2/FastISel ");
    ran = CROSSCALL("explain", "void f(long);", "--selectors", "--target", "x86_64", "-c",
                    "g=clang -fglobal-isel");
    assert_status(ran, 0);
    assert_null(strstr(ran.out, "g/"));
    expect_error(CHECK("void f(long);", "x86_64", "--selectors", "-c", X86_GCC), 2,
                 "no side has instruction selectors");
}

TEST(llc_has_selectors_too)
{
    for (const char *const *llc = ARGV("c=llc-14 -O0", "c=llc-22 -O0"); *llc != NULL; llc++) {
        Ran ran = SHORT_FUZZ("6", "--suite", "ir", "--guide", "none", "--no-reduce", "--without",
                             "bf16,float16", "--selectors", "-c", *llc);

        assert_contains(fallbacks(ran), ":c/GlobalISel ");
        assert_contains(fallbacks(ran), ":c/FastISel ");
        assert_null(strstr(fallbacks(ran), ":c/SelectionDAG "));
        assert_string_equal(tested(ran, "c/SelectionDAG", "c/SelectionDAG"), "6");
        assert_string_not_equal(tested(ran, "c/SelectionDAG", "c/FastISel"), "6");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_fallback_is_no_pass_and_spoils_no_other_case),
        PROGRAM_TEST(a_selectors_own_fault_is_its_alone),
        PROGRAM_TEST(a_callee_is_judged_though_its_caller_fell_back),
        PROGRAM_TEST(a_selector_does_not_answer_for_the_one_that_took_over),
        PROGRAM_TEST(a_side_that_chooses_a_selector_keeps_its_failures),
        PROGRAM_TEST(a_fault_of_two_selectors_together_is_not_lost),
        PROGRAM_TEST(against_and_baselines_take_the_expanded_names),
        PROGRAM_TEST(only_sides_with_a_choice_are_expanded),
        PROGRAM_TEST(llc_has_selectors_too),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
