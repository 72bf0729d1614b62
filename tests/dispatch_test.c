/* The dispatch suite. */
#include "gen/dispatch/dispatch.h"
#include "gen/dispatch/trace.h"
#include "tests/support/suite.h"

#define FUZZ_DISPATCH(...) FUZZ_SUITE(DISPATCH_SUITE, __VA_ARGS__)

#define OVERRIDE "hierarchy h\n  class t0\n  class t1 extends t0\n  method void m0() in t0, t1\n"
#define EVERYTHING                                                                                 \
    "hierarchy all\n"                                                                              \
    "  class t0\n"                                                                                 \
    "  class t1 extends mixin, virtual t0\n"                                                       \
    "  class t2 extends mixin, t1\n"                                                               \
    "  class t3 extends t2\n"                                                                      \
    "  class t4 extends t0\n"                                                                      \
    "  method object m0(object, float, owner, big) pass(2) in t0, t2\n"                            \
    "  method this m1(pair, long) nopass in t0, t1, t4\n"                                          \
    "  seen as t0\n"                                                                               \
    "  select default, class is(t1), class is(t2), type is(t2), type is(t0)\n"                     \
    "  array of 3"

/* A compiler that edits what it compiles. */
static void write_faulty(const char *compiler, const char *edit)
{
    write_file("faulty", format("#!/bin/sh\n"
                                "for word; do\n"
                                "    shift\n"
                                "    case $word in *.cc | *.f90)\n"
                                "        copy=$(mktemp -p '%s' \"XXXXXX.${word##*.}\")\n"
                                "        sed -E '%s' \"$word\" >\"$copy\"\n"
                                "        word=$copy\n"
                                "    esac\n"
                                "    set -- \"$@\" \"$word\"\n"
                                "done\n"
                                "exec %s \"$@\"\n",
                                run_shell("printf %s \"$PWD\""), edit, compiler));
}

TEST(cases_and_their_simpler_forms_read_back_as_printed)
{
    for (unsigned i = 0; i < 100; i++) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GPtrArray) cases = g_ptr_array_new();
        const Case *subject = dispatch_generate(arena, NULL, ~HAS(FLOATS), 1, i);

        assert_int_equal(DISPATCH_SUITE.features(subject) & HAS(FLOATS), 0);
        dispatch_shrink(arena, (Scope){NULL}, subject, SYMPTOM_ANSWER, cases);
        g_ptr_array_add(cases, (void *)subject);
        for (unsigned n = 0; n < cases->len; n++)
            assert_reads_back(&DISPATCH_SUITE, arena, cases->pdata[n]);
    }
}

TEST(what_cannot_be_tested_is_refused)
{
    static const char *const TEXTS[] = {
        "class t0",
        "hierarchy h",
        OVERRIDE "class t2 extends t2",
        OVERRIDE "class t3 extends t0",
        OVERRIDE "method void m1() in t1",
        OVERRIDE "method void m1() in t0, t2",
        OVERRIDE "method void m1(void) in t0",
        OVERRIDE "method void m1(int) pass(2) in t0",
        OVERRIDE "select default, default",
        OVERRIDE "select type is(t0)\nseen as t1",
        OVERRIDE "array of 8",
        OVERRIDE "seen as t0 junk",
    };
    g_autoptr(Arena) arena = arena_new();

    assert_non_null(parse_case(&DISPATCH_SUITE, arena, OVERRIDE));
    assert_refused(&DISPATCH_SUITE, TEXTS, G_N_ELEMENTS(TEXTS));
}

TEST(predictions_follow_the_standards)
{
    static const int GUARDS[] = {5, 2, 4, 3, 1}, BINDINGS[] = {0, 0, 2, 2, 0};
    g_autoptr(Arena) arena = arena_new();
    const Hierarchy *hierarchy = hierarchy_of(parse_case(&DISPATCH_SUITE, arena, EVERYTHING));

    for (unsigned object = 0; object < G_N_ELEMENTS(GUARDS); object++) {
        const Prediction *trace = predict(arena, hierarchy, LANGUAGE_FORTRAN, object);

        assert_int_equal(trace[CELL_GUARD].value, GUARDS[object]);
        assert_int_equal(trace[method_cells(hierarchy, 0).binding].value, BINDINGS[object]);
    }
    assert_int_equal(predict(arena, hierarchy, LANGUAGE_CXX, 0)[CELL_BUILT].value, 123);
    assert_int_equal(predict(arena, hierarchy, LANGUAGE_CXX, 0)[CELL_DESTROYED].value, 321);
}

TEST(real_compilers_agree_and_only_kin_are_paired)
{
    write_corpus(&DISPATCH_SUITE, EVERYTHING);
    Ran ran = FUZZ_DISPATCH("4", "aarch64", "-c", "gxx=aarch64-linux-gnu-g++ -O2", "-c",
                            "clangxx=clang++-22", "-c", "gfortran=aarch64-linux-gnu-gfortran -O2",
                            "-c", "flang=flang-22");
    const json_t *matrix =
        json_object_get(json_array_get(json_object_get(ran.report, "targets"), 0), "matrix");
    g_autoptr(GString) pairs = g_string_new(NULL);

    assert_status(ran, 0);
    for (size_t i = 0; i < json_array_size(matrix); i++) {
        const json_t *pair = json_array_get(matrix, i);

        if (!g_str_equal(member(pair, "ran"), "0"))
            APPEND(pairs, member(pair, "caller"), ">", member(pair, "callee"), " ");
    }
    assert_string_equal(pairs->str, "gxx>gxx gxx>clangxx clangxx>gxx clangxx>clangxx "
                                    "gfortran>gfortran flang>flang ");
    assert_contains(ran.out, "its code calls _FortranAClassIs, which no library here provides");
    assert_contains(format("%s%s", ran.out, ran.err), "can be paired with 'gfortran'");
}

TEST(an_optimised_caller_knows_the_callees_types)
{
    write_corpus(&DISPATCH_SUITE, EVERYTHING);
    Ran ran = FUZZ_DISPATCH("16", "aarch64", "-c", "aarch64-linux-gnu-gfortran -O0", "-c",
                            "aarch64-linux-gnu-gfortran -O2");

    assert_status(ran, 0);
    assert_contains(ran.out, "16 signatures checked");
}

TEST(flang_19_and_22_select_no_type)
{
    write_corpus(&DISPATCH_SUITE, "hierarchy g\nclass t0\nselect class is(t0), type is(t0)\n");
    json_t *finding =
        only_finding(FUZZ_DISPATCH("2", "x86_64", "-c", "old=flang-new-19", "-c", "new=flang-22"));

    assert_string_equal(member(finding, "declaration"),
                        "hierarchy h\n  class t0\n  seen as t0\n  select type is(t0)");
    assert_string_equal(member(finding, "title"), "old and new disagree on a SELECT TYPE");
    assert_contains(run_reproducer(finding, "A=").out, "(0 is none): expected 1, found 0");
    assert_false(file_exists("hierarchy.mod"));
}

/* Were the linker to give all sides one table, every pair would pass or every pair would fail. */
TEST(a_lost_override_fails_wherever_its_side_makes_the_object)
{
    write_faulty("gfortran", "/=> m0_t1/d");
    write_corpus(&DISPATCH_SUITE, OVERRIDE);
    json_t *finding =
        only_finding(FUZZ_DISPATCH("2", "x86_64", "-c", "good=gfortran -O2", "-c", "bad=./faulty"));

    assert_string_equal(member(finding, "declaration"), OVERRIDE "  seen as t0");
    assert_string_equal(member(finding, "at_fault"), "[\"bad\"]");
    assert_contains(member(finding, "rule"), "the binding of the object's dynamic type");
    assert_true(has_pair(finding, "good", "bad"));
    assert_false(has_pair(finding, "bad", "good"));
    assert_contains(run_reproducer(finding, "A=").out, "whose m0 ran: expected 1, found 0");
    assert_string_equal(run_reproducer(finding, "CALLEE_CC=gfortran").out, "agree\n");
}

TEST(a_shifted_virtual_table_fails_only_across_the_boundary)
{
    write_faulty("g++", "s/^struct t0 \\{/& virtual void extra() {}/");
    write_corpus(&DISPATCH_SUITE, OVERRIDE);
    Ran ran = FUZZ_DISPATCH("2", "x86_64", "-c", "good=clang++-22", "-c", "bad=./faulty");
    json_t *finding = finding_with(ran, "title", "disagree on a dispatched call");

    assert_true(has_pair(finding, "good", "bad") && has_pair(finding, "bad", "good"));
    assert_string_equal(member(finding, "at_fault"), "[]");
    assert_int_equal(run_reproducer(finding, "A=").status, 1);
}

TEST(elements_that_are_not_destroyed_are_missed)
{
    write_faulty("g++", "/delete\\[\\] array/d");
    write_corpus(&DISPATCH_SUITE, "hierarchy g\nclass t0\narray of 2\n");
    json_t *finding = only_finding(FUZZ_DISPATCH("2", "x86_64", "-c", "bad=./faulty"));

    assert_string_equal(member(finding, "title"),
                        "bad gives a wrong result in an array of objects");
    assert_contains(member(finding, "declaration"), "array of 1");
    assert_contains(member(finding, "rule"), "destroyed in reverse");
    assert_string_equal(
        run_reproducer(finding, "CALLER_CC=clang++-22 -fno-rtti -fno-exceptions").out, "agree\n");
}

TEST(a_side_must_take_the_suites_language)
{
    expect_error(FUZZ_DISPATCH("1", "x86_64", "-c", X86_GCC), 2, "takes C, which the suite");
    expect_error(SHORT_FUZZ("1", "-c", "g++"), 2, "takes C++, which the suite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_and_their_simpler_forms_read_back_as_printed),
        cmocka_unit_test(what_cannot_be_tested_is_refused),
        cmocka_unit_test(predictions_follow_the_standards),
        PROGRAM_TEST(real_compilers_agree_and_only_kin_are_paired),
        PROGRAM_TEST(an_optimised_caller_knows_the_callees_types),
        PROGRAM_TEST(flang_19_and_22_select_no_type),
        PROGRAM_TEST(a_lost_override_fails_wherever_its_side_makes_the_object),
        PROGRAM_TEST(a_shifted_virtual_table_fails_only_across_the_boundary),
        PROGRAM_TEST(elements_that_are_not_destroyed_are_missed),
        PROGRAM_TEST(a_side_must_take_the_suites_language),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
