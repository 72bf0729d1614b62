/* --against: only what differs from one side's behaviour counts. */
#include "tests/support/program.h"

#define AGAINST(header, old, ...)                                                                  \
    CHECK((header), "x86_64", "--against", "old", "-c", "old=" old, "-c", __VA_ARGS__)

static json_t *expect_change(Ran ran, const char *change, const char *at_fault)
{
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "change"), change);
    assert_string_equal(member(finding, "at_fault"), at_fault);
    return finding;
}

TEST(a_change_is_a_fix_or_a_regression)
{
    Ran ran = AGAINST(SPLIT_INT128, "clang-14", "new=clang-22");

    expect_change(ran, "fix", "[\"old\"]");
    assert_contains(ran.out, "fix: old breaks the ABI");
    ran = AGAINST(SPLIT_INT128, "clang-22", "new=clang-14");
    expect_change(ran, "regression", "[\"new\"]");
    assert_contains(ran.out, "regression: new breaks the ABI");
}

TEST(a_change_on_which_the_abi_is_silent_blames_nobody)
{
    Ran ran = AGAINST("void f(_Atomic struct { char a[3]; });", X86_GCC, "new=clang-14");

    assert_string_equal(member(expect_change(ran, "silent", "[]"), "rule"), "null");
}

/* Both reject __bf16, but without optimisation clang 14 then crashes on a vector of them. */
TEST(a_feature_is_not_lost_if_no_type_could_have_it)
{
    Ran ran = SHORT_FUZZ("1", "--guide", "none", "--no-reduce", "--against", "old", "-c",
                         "old=clang-14 -O0", "-c", "new=clang-14 -O2");

    assert_status(ran, 0);
}

TEST(a_shared_fault_hides_no_regression)
{
    Ran ran = AGAINST("struct { enum { A } a, b; } f(long, long, long, long, long, __int128);"
                      "void g(long, long, long, long, long, __int128);",
                      "clang-14", "new=clang-14 -fshort-enums");
    json_t *finding = expect_change(ran, "regression", "[\"new\"]");

    assert_string_equal(member(finding, "functions"), "[\"f\"]");
    assert_null(strstr(member(finding, "declaration"), "__int128"));
}

TEST(a_new_crash_is_a_regression_and_a_shared_one_is_nothing)
{
    write_file("cc", "#!/bin/sh\nfor word; do case $word in *.c)\n"
                     "if grep -q '\\[77\\]' \"$word\"; then kill -SEGV $$; fi ;;\n"
                     "esac; done\nexec tcc \"$@\"\n");
    const char *header = "void f(struct { char a[77]; }); void g(int);";
    json_t *finding = only_finding(AGAINST(header, "tcc", "new=./cc", "--no-reduce"));

    assert_string_equal(member(finding, "kind"), "compiler-crash");
    assert_string_equal(member(finding, "change"), "regression");
    finding = only_finding(AGAINST(header, "./cc", "new=tcc", "--no-reduce"));
    assert_string_equal(member(finding, "change"), "fix");
    Ran ran = AGAINST(header, "./cc", "new=./cc");

    assert_status(ran, 0);
}

TEST(a_new_rejection_is_a_regression_and_a_shared_one_is_a_skip)
{
    write_file("cc", "#!/bin/sh\nfor word; do case $word in *.c)\n"
                     "if grep -qs '\\[77\\]' \"$word\" \"${word%/*}/signature.h\"; then echo "
                     "'error: no'; exit 1; fi ;;\n"
                     "esac; done\nexec tcc \"$@\"\n");
    const char *header = "void f(struct { char a[77]; }); void g(int);";
    Ran ran = AGAINST(header, "tcc", "new=./cc");

    assert_string_equal(member(expect_change(ran, "regression", "[\"new\"]"), "kind"), "rejection");
    assert_contains(ran.out, "new rejects a call with an array");
    assert_string_equal(run_shell("out/findings/*/repro.sh >/dev/null 2>&1 || echo $?"), "1\n");
    ran = AGAINST(header, "./cc", "new=./cc");
    assert_status(ran, 0);
}

TEST(a_lost_feature_is_a_regression_where_it_is_used)
{
    json_t *finding = expect_change(AGAINST("void f(__int128); void g(int);", X86_GCC, "new=tcc"),
                                    "regression", "[\"new\"]");

    assert_string_equal(member(finding, "kind"), "lost-feature");
    assert_string_equal(member(finding, "features"), "int128");
    Ran ran = AGAINST("void g(int);", X86_GCC, "new=tcc");

    assert_status(ran, 0);
}

TEST(shared_faults_take_no_time)
{
    write_file("run", "#!/bin/sh\necho >>runs\nexec \"$@\"\n");
    Ran ran = AGAINST("void f(int);", "clang-14", "new=clang-14", "--run", "x86_64=./run");
    const char *runs = run_shell("cat runs; rm runs");

    assert_status(ran, 0);
    ran = AGAINST(SPLIT_INT128, "clang-14", "new=clang-14", "--run", "x86_64=./run");
    assert_status(ran, 0);
    assert_string_equal(read_file("runs"), runs);
}

TEST(identical_compilers_agree_however_wrong_they_are)
{
    static const char *const COMPILERS[] = {"tcc", "clang-22"};

    for (size_t i = 0; i < G_N_ELEMENTS(COMPILERS); i++) {
        Ran ran = SHORT_FUZZ("200", "--against", "old", "-c", format("old=%s", COMPILERS[i]), "-c",
                             format("new=%s", COMPILERS[i]));

        assert_status(ran, 0);
        assert_string_equal(of_findings(ran, "id"), "");
    }
}

TEST(it_takes_a_named_side_and_another)
{
    expect_error(CHECK("void f(int);", "x86_64", "-c", "tcc", "--against", "old"), 2,
                 "is named 'old'");
    expect_error(CHECK("void f(int);", "x86_64", "-c", "old=tcc", "--against", "old"), 2,
                 "no other compiler");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_change_is_a_fix_or_a_regression),
        PROGRAM_TEST(a_change_on_which_the_abi_is_silent_blames_nobody),
        PROGRAM_TEST(a_feature_is_not_lost_if_no_type_could_have_it),
        PROGRAM_TEST(a_shared_fault_hides_no_regression),
        PROGRAM_TEST(a_new_crash_is_a_regression_and_a_shared_one_is_nothing),
        PROGRAM_TEST(a_new_rejection_is_a_regression_and_a_shared_one_is_a_skip),
        PROGRAM_TEST(a_lost_feature_is_a_regression_where_it_is_used),
        PROGRAM_TEST(shared_faults_take_no_time),
        PROGRAM_TEST(identical_compilers_agree_however_wrong_they_are),
        PROGRAM_TEST(it_takes_a_named_side_and_another),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
