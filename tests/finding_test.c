/* Blame, reduction and reproducers, on real disagreements. */
#include "corpus/store.h"
#include "tests/support/program.h"

#define SPLIT "void f(long a0, long a1, long a2, long a3, long a4, __int128 a5);"
#define GCC_AND(other) "-c", ("gcc=" X86_GCC " -O2"), "-c", (other)

TEST(a_finding_shows_places_rule_and_neighbour)
{
    Ran ran = CHECK("float big(double x, int a, char *b, struct { int n; } c, short d, long e, "
                    "unsigned __int128 v, float y);",
                    "x86_64", GCC_AND("clang-14 -O2"));
    json_t *finding = only_finding(ran);
    const char *markdown = read_file(finding_file(finding, "report.md"));

    assert_string_equal(member(finding, "declaration"), SPLIT);
    assert_string_equal(member(finding, "functions"), "[\"big\"]");
    assert_string_equal(member(finding, "at_fault"), "[\"clang-14 -O2\"]");
    assert_contains(member(finding, "rule"), "never split");
    assert_contains(member(finding, "nearest_passing"), "long a3, __int128 a4);");
    assert_contains(markdown, "               a5[0..7]   a5[8..15]\n"
                              "ABI            stack+0    stack+8\n"
                              "gcc            stack+0    stack+8\n"
                              "clang-14 -O2   r9         stack+0     <- differs\n");
    assert_contains(markdown, "clang 14.");
    assert_contains(markdown, "%r9");
}

TEST(the_reproducer_suits_git_bisect)
{
    json_t *finding = only_finding(CHECK(SPLIT, "x86_64", GCC_AND("clang-14 -O2")));

    assert_int_equal(run_reproducer(finding, "CALLEE_CC=").status, 1);
    assert_int_equal(run_reproducer(finding, "CALLEE_CC=clang-22 -O2").status, 0);
    assert_int_equal(run_reproducer(finding, "CALLEE_CC=false").status, 125);
}

TEST(the_forms_of_one_cause_are_one_finding)
{
    static const char *const FORMS[] = {
        "struct A { int a : 1; }; struct __attribute__((aligned(16))) E {};"
        "void f(struct __attribute__((packed)) { char a; struct A b; });"
        "void g(struct __attribute__((packed)) { long a; struct E b; });",
        "struct P { int : 9; }; struct { struct P a[3][3]; } f(void);"
        "struct { long : 64; long : 64; long : 1; } g(void);",
        "void f(struct { _Float16 a, b; long c[0]; int d; });"
        "void g(struct { _Float16 a, b; _Alignas(8) int d; });",
        "void f(struct { struct __attribute__((packed)) { short a; char b; } e[2]; });"
        "void g(struct { struct { char a; _Float16 b, c; } e[2]; });"};

    for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        json_t *finding = only_finding(CHECK(FORMS[i], "x86_64", GCC_AND("clang-22")));

        assert_int_equal(json_array_size(json_object_get(finding, "functions")), 2);
    }
}

TEST(two_wrong_sides_lead_to_the_simplest_form_too)
{
    json_t *finding = only_finding(CHECK(
        "void f(int, ...); void crosscall_varargs_f(struct { _Float16 a, b; _Alignas(8) int c; });",
        "x86_64", "-c", "clang-22 -O0", "-c", "clang-22 -O2"));

    assert_null(strstr(member(finding, "declaration"), "..."));
}

TEST(one_feature_can_have_two_causes)
{
    Ran ran = CHECK("void f(_Atomic struct { int a, b, c; });"
                    "void g(struct { _Atomic struct { long a, b; } all[1]; });",
                    "x86_64", GCC_AND("clang-22"));

    assert_string_equal(member(finding_with(ran, "declaration", "int c;"), "functions"), "[\"f\"]");
    assert_string_equal(member(finding_with(ran, "declaration", "[1]"), "functions"), "[\"g\"]");
}

TEST(the_minority_can_be_right)
{
    json_t *finding = only_finding(CHECK(SPLIT, "x86_64", GCC_AND("a=clang-14 -O0"), "-c",
                                         "b=clang-14 -O1", "-c", "c=clang-14 -O2"));

    assert_string_equal(member(finding, "at_fault"), "[\"a\",\"b\",\"c\"]");
}

TEST(the_engine_alone_can_disagree)
{
    json_t *finding = only_finding(CHECK(SPLIT, "x86_64", "-c", "clang-14"));

    assert_contains(read_file(finding_file(finding, "engine.s")), "got_a5");
    assert_int_equal(run_reproducer(finding, "CALLER_CC=").status, 1);
    assert_int_equal(run_reproducer(finding, "CALLER_CC=clang-22").status, 0);
}

TEST(where_the_abi_is_silent_there_are_camps)
{
    json_t *finding =
        only_finding(CHECK("void f(struct { _Atomic int a; });", "x86_64", GCC_AND("clang-22")));

    assert_string_equal(member(finding, "rule"), "null");
    assert_string_equal(member(finding, "at_fault"), "[]");
    assert_contains(member(finding, "table"), "[\"rdi\"],\"note\":\"camp 1\"");
    assert_contains(member(finding, "table"), "[\"stack+0\"],\"note\":\"camp 2\"");
}

TEST(failing_against_itself_is_a_fault_even_then)
{
    json_t *finding = only_finding(
        CHECK("typedef _Bool V __attribute__((ext_vector_type(64))); void f(struct { V a; });",
              "aarch64", "-c", "clang-22 -O2"));

    assert_string_equal(member(finding, "rule"), "null");
    assert_string_equal(member(finding, "at_fault"), "[\"clang-22 -O2\"]");
}

TEST(two_variants_have_nobody_at_fault)
{
    json_t *finding =
        only_finding(CHECK("typedef float V __attribute__((vector_size(32))); void f(V);", "x86_64",
                           GCC_AND(X86_GCC " -mavx")));

    assert_string_equal(member(finding, "variant"), "sse+avx");
    assert_string_equal(member(finding, "at_fault"), "[]");
}

TEST(a_layout_finding_shows_the_numbers)
{
    json_t *finding = only_finding(CHECK("void f(struct { char c; _BitInt(100) a; });", "aarch64",
                                         "-c", "clang-14", "-c", "clang-22"));

    assert_string_equal(member(finding, "kind"), "layout");
    assert_true(has_pair(finding, "clang-14", "clang-22") &&
                has_pair(finding, "clang-22", "clang-14"));
    assert_contains(member(finding, "table"),
                    "{\"label\":\"clang-14\",\"cells\":[\"16\",\"8\"],\"note\":\"differs\"}");
    assert_int_equal(run_reproducer(finding, "CALLER_CC=").status, 1);
    assert_int_equal(
        run_reproducer(finding, "CALLER_CC=clang-22 --target=aarch64-linux-gnu").status, 0);
}

TEST(one_cause_has_one_id_whatever_shows_it)
{
    static const char *const FORMS[] = {
        "void f(struct { float a; int : 8; });",
        "struct { float a; char : 3; } f(int, char);",
        "void f(float, struct { long a; unsigned : 5; }, short);",
    };
    const char *id = member(only_finding(CHECK(FORMS[0], "x86_64", GCC_AND("clang-14"))), "id");

    for (size_t i = 1; i < G_N_ELEMENTS(FORMS); i++)
        assert_string_equal(
            member(only_finding(CHECK(FORMS[i], "x86_64", GCC_AND("other=clang-22 -O1"))), "id"),
            id);
}

TEST(a_known_cause_hides_no_second_one)
{
    Ran ran = CHECK("union u { float a; int : 0; }; void first(union u);"
                    "void both(union u, long, long, long, long, struct { _Atomic int a; });"
                    "void inside(struct { union u a; _Atomic int b; });"
                    "void innocent(long, long, long, long, long, long, double, double, double, "
                    "double, double, double, double, double, union u);",
                    "x86_64", GCC_AND("clang-22"));

    assert_int_equal(json_array_size(ran.findings), 2);
    assert_contains(member(finding_with(ran, "declaration", ": 0"), "functions"), "\"first\"");
    assert_contains(member(finding_with(ran, "declaration", ": 0"), "functions"), "\"both\"");
    assert_contains(member(finding_with(ran, "declaration", "_Atomic"), "functions"), "\"both\"");
    assert_contains(member(finding_with(ran, "declaration", "_Atomic"), "functions"), "\"inside\"");
    assert_null(strstr(member(ran.report, "findings"), "innocent"));
    assert_non_null(json_string_value(json_object_get(json_array_get(ran.findings, 0), "rule")));
}

TEST(a_real_compiler_crash_is_reduced)
{
    json_t *finding = finding_with(
        CHECK("typedef char V __attribute__((vector_size(1))); V f(int, double); V g(long);",
              "aarch64", "-c", "clang-14 -O2 -mllvm -global-isel"),
        "kind", "compiler-crash");

    assert_contains(member(finding, "declaration"), "f(void);");
    assert_string_equal(member(finding, "functions"), "[\"f\",\"g\"]");
    assert_int_equal(run_reproducer(finding, "CALLER_CC=").status, 1);
    assert_int_equal(
        run_reproducer(finding, "CALLER_CC=clang-22 --target=aarch64-linux-gnu").status, 0);
}

TEST(crashes_that_differ_only_in_their_operands_are_one)
{
    Ran ran = CHECK("void f(long, ...); int g(double, char, ...);", "aarch64", "-c",
                    "clang-14 -O2 -mllvm -global-isel");

    assert_string_equal(member(only_finding(ran), "functions"), "[\"f\",\"g\"]");
}

TEST(a_reproducer_does_not_pass_by_luck)
{
    Ran ran = CHECK("typedef float V __attribute__((vector_size(4))); void f(long, ...); void "
                    "crosscall_varargs_f(V);",
                    "aarch64", "-c", ARM_GCC " -O1");

    assert_int_equal(run_reproducer(only_finding(ran), "RUN=").status, 1);
}

TEST(a_seed_gives_the_same_findings_with_any_jobs)
{
    const char *ids[2] = {"", ""};

    for (int i = 0; i < 2; i++) {
        remove_tree("out"); /* or the second run would start from the first one's corpus */
        Ran ran = CROSSCALL("fuzz", "--count", "80", "--seed", "5", "--no-shipped-corpus",
                            "--target", "x86_64", "-c", X86_GCC, "-c", "clang-22", "--out", "out",
                            "--jobs", i ? "7" : "1");

        assert_status(ran, 1);
        for (size_t n = 0; n < json_array_size(ran.findings); n++) {
            const json_t *finding = json_array_get(ran.findings, n);

            ids[i] =
                format("%s %s*%s", ids[i], member(finding, "id"), member(finding, "occurrences"));
            assert_int_equal(run_reproducer(finding, "RUN=").status, 1);
        }
    }
    assert_string_equal(ids[0], ids[1]);
}

TEST(triage_brings_in_no_cause_of_its_own)
{
    assert_contains(member(only_finding(CHECK(SPLIT, "x86_64", GCC_AND("clang-14"), "-c",
                                              X86_GCC " -fpack-struct=2")),
                           "rule"),
                    "never split");
    assert_contains(member(only_finding(CHECK(
                               "struct { long a[3]; } f(int, ...); void crosscall_varargs_f(long);",
                               "x86_64", GCC_AND("tcc"))),
                           "rule"),
                    "hidden");
}

TEST(a_reproducer_works_from_any_folder)
{
    write_file("extra.h", "");
    json_t *finding =
        only_finding(CHECK("enum e { A } f(void);", "x86_64", "-c", "tcc -include extra.h"));

    assert_int_equal(run_program(ARGV("env", "-C", format("out/findings/%s", member(finding, "id")),
                                      "./repro.sh"))
                         .status,
                     1);
}

TEST(a_reproducer_finds_a_plain_name_in_a_folder_of_any_encoding)
{
    assert_true(make_folder("caf\xe9", NULL));
    write_file("caf\xe9/flags", "-fpcc-struct-return\n");
    write_file("input.h", "struct { long a; } f(void);");
    json_t *finding = only_finding(
        run_program(ARGV("env", "-C", "caf\xe9", CROSSCALL_PROGRAM, "check", "../input.h",
                         "--target", "x86_64", "-c", (X86_GCC " @flags"), "--out", "../out")));

    assert_int_equal(run_reproducer(finding, "RUN=").status, 1);
}

TEST(a_reduction_does_not_slide_into_another_cause)
{
    /* tcc also misplaces struct { long a; double b; }, which is simpler. */
    Ran ran = CHECK("void f(struct { float v[2]; double d; });", "x86_64", GCC_AND("tcc"));

    assert_contains(member(only_finding(ran), "declaration"), "{ double a[1]; }");
    ran = CHECK("void f(struct { float v[2]; int n; });", "x86_64", GCC_AND("tcc"));
    finding_with(ran, "declaration", "{ double a[1]; }");
    finding_with(ran, "declaration", "{ long a; double b; }");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_finding_shows_places_rule_and_neighbour),
        PROGRAM_TEST(the_reproducer_suits_git_bisect),
        PROGRAM_TEST(the_forms_of_one_cause_are_one_finding),
        PROGRAM_TEST(two_wrong_sides_lead_to_the_simplest_form_too),
        PROGRAM_TEST(one_feature_can_have_two_causes),
        PROGRAM_TEST(the_minority_can_be_right),
        PROGRAM_TEST(the_engine_alone_can_disagree),
        PROGRAM_TEST(where_the_abi_is_silent_there_are_camps),
        PROGRAM_TEST(failing_against_itself_is_a_fault_even_then),
        PROGRAM_TEST(two_variants_have_nobody_at_fault),
        PROGRAM_TEST(a_layout_finding_shows_the_numbers),
        PROGRAM_TEST(one_cause_has_one_id_whatever_shows_it),
        PROGRAM_TEST(a_known_cause_hides_no_second_one),
        PROGRAM_TEST(a_real_compiler_crash_is_reduced),
        PROGRAM_TEST(crashes_that_differ_only_in_their_operands_are_one),
        PROGRAM_TEST(a_reproducer_does_not_pass_by_luck),
        PROGRAM_TEST(a_seed_gives_the_same_findings_with_any_jobs),
        PROGRAM_TEST(triage_brings_in_no_cause_of_its_own),
        PROGRAM_TEST(a_reproducer_works_from_any_folder),
        PROGRAM_TEST(a_reproducer_finds_a_plain_name_in_a_folder_of_any_encoding),
        PROGRAM_TEST(a_reduction_does_not_slide_into_another_cause),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
