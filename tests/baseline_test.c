/* Baselines: `accept`, and what --baseline then calls known, fixed and new. */
#include "tests/support/program.h"

#define KNOWN "né connu/known faults.json"
#define GCC "gcc=" X86_GCC
#define NIGHT(header, ...) CHECK((header), "x86_64", "--baseline", KNOWN, __VA_ARGS__)

static const char *accept_run(const char *folder)
{
    Ran ran = CROSSCALL("accept", folder, "--baseline", KNOWN);

    assert_status(ran, 0);
    return read_file(KNOWN);
}

/* A folder that the previous release wrote, with SPLIT_INT128 between "gcc" and "clang". */
static const char *accept_split_int128(void)
{
    run_shell("cp -R '" FOLDERS "previous_release' previous");
    return accept_run("previous");
}

static void expect_statuses(Ran ran, int status, const char *statuses)
{
    assert_status(ran, status);
    assert_string_equal(of_findings(ran, "status"), statuses);
}

TEST(accept_is_sorted_stable_and_idempotent)
{
    const char *both = SPLIT_INT128 "void g(_Atomic struct { char a[3]; });";

    expect_statuses(CHECK(both, "x86_64", "-c", GCC, "-c", "clang=clang-14"), 1, "new new");
    const char *first = accept_run("out"), *one = strstr(first, "\"id\"");

    assert_true(strcmp(one, strstr(one + 1, "\"id\"")) < 0);
    assert_string_equal(accept_run("out"), first);
    /* Neither the order of the sides nor a night without news shows in it. */
    expect_statuses(NIGHT(both, "-c", "clang=clang-14", "-c", GCC), 0, "known known");
    assert_string_equal(accept_run("out"), first);
    run_shell("rm '" KNOWN "'");
    assert_string_equal(accept_run("out"), first);
}

TEST(a_pair_that_also_fails_the_other_way_is_no_news)
{
    accept_split_int128();
    edit_file(KNOWN, "        {\"caller\": \"clang\", \"callee\": \"gcc\"},\n", "");
    expect_statuses(NIGHT("void g(int);", "-c", GCC, "-c", "clang=clang-14"), 0, "known");
    assert_null(strstr(accept_run("out"), "{\"caller\": \"clang\", \"callee\": \"gcc\"}"));
}

TEST(a_known_cause_is_known_in_any_form_and_by_the_name_of_its_side)
{
    accept_split_int128();
    run_shell("mkdir tonight; ln -s \"$(command -v clang-14)\" tonight/clang");
    Ran ran = NIGHT("int h(double, int, int, char, long, void *, unsigned __int128, float);", "-c",
                    "gcc=gcc-11", "-c", "clang=tonight/clang -O1");

    expect_statuses(ran, 0, "known");
    assert_string_equal(of_findings(ran, "functions"), "[\"h\"]");
    assert_null(strstr(ran.err, "found"));
}

TEST(a_fixed_finding_leaves_the_baseline_and_is_new_if_it_returns)
{
    accept_split_int128();
    Ran ran = NIGHT("void g(int);", "-c", GCC, "-c", "clang=clang-22");

    expect_statuses(ran, 0, "fixed");
    assert_contains(ran.out, "fixed x86_64-");
    assert_contains(accept_run("out"), "\"findings\": []");
    expect_statuses(NIGHT(SPLIT_INT128, "-c", GCC, "-c", "clang=clang-14"), 1, "new");
}

TEST(a_known_declaration_on_another_side_is_new)
{
    accept_split_int128();
    Ran ran = NIGHT("void g(int);", "-c", GCC, "-c", "clang=clang-14", "-c", "other=clang-14");

    expect_statuses(ran, 1, "new");
    assert_contains(of_findings(ran, "at_fault"), "other");
    accept_run("out");
    /* A run without that side cannot speak for it. */
    expect_statuses(NIGHT("void g(int);", "-c", GCC, "-c", "clang=clang-14"), 0, "known");
    assert_contains(accept_run("out"), "\"clang\",\n        \"other\"\n");
    assert_contains(read_file(KNOWN), "{\"caller\": \"other\", \"callee\": \"engine\"}");
}

TEST(a_flag_that_changes_the_abi_is_not_hidden_by_a_known_cause)
{
    accept_split_int128();
    Ran ran = NIGHT("struct { int a; } f(long, long, long, long, long, __int128);", "-c",
                    GCC " -fpcc-struct-return", "-c", "clang=clang-14");

    expect_statuses(ran, 1, "new known");
    assert_string_equal(of_findings(ran, "at_fault"), "[\"gcc\"] [\"clang\"]");
}

TEST(a_finding_that_cannot_be_replayed_is_never_fixed)
{
    const char *id = format("%.15s", strstr(accept_split_int128(), "x86_64-"));
    static const char *const WAYS[][2] = {{"other=tcc", "takes no part"},
                                          {"clang=tcc", "__int128 is not supported"}};

    for (size_t i = 0; i < G_N_ELEMENTS(WAYS); i++) {
        Ran ran = NIGHT("void g(int);", "-c", GCC, "-c", WAYS[i][0]);

        expect_statuses(ran, 0, "known");
        assert_contains(of_findings(ran, "not_replayed"), WAYS[i][1]);
        assert_contains(accept_run("out"), id);
    }
}

TEST(a_lost_feature_is_new_until_it_is_accepted)
{
    /* Neither its path nor its version shows the change. */
    write_file("cc", "#!/bin/sh\nfor word; do case $word in *.c)\n"
                     "if [ -e broken ]; then sed -i 's/_Bool/no_such_type/' \"$word\"; fi ;;\n"
                     "esac; done\nexec tcc \"$@\"\n");
    const char *header = "void f(_Bool); void g(int);";

    expect_statuses(CHECK(header, "x86_64", "-c", "trunk=./cc"), 0, "");
    accept_run("out");
    expect_statuses(NIGHT(header, "-c", "trunk=./cc"), 0, "");
    write_file("broken", "");
    json_t *finding = only_finding(NIGHT(header, "-c", "trunk=./cc"));

    assert_string_equal(member(finding, "kind"), "lost-feature");
    assert_string_equal(member(finding, "at_fault"), "[\"trunk\"]");
    assert_string_equal(member(finding, "features"), "bool");
    run_shell("cp -R out red; rm broken");
    expect_statuses(NIGHT(header, "-c", "trunk=./cc"), 0, "");
    write_file("broken", "");
    expect_statuses(NIGHT("void g(int);", "-c", "trunk=./cc"), 0, "");
    accept_run("red");
    expect_statuses(NIGHT(header, "-c", "trunk=./cc"), 0, "");
}

TEST(running_again_never_turns_red_to_green)
{
    const char *id =
        member(only_finding(CHECK("struct { float v[2]; } f(void);", "x86_64", "-c", "tcc")), "id");

    /* With the same compilers, with others, and without reduction. */
    assert_string_equal(member(finding_with(SHORT_FUZZ("1", "-c", "tcc"), "id", id), "status"),
                        "new");
    assert_string_equal(
        member(finding_with(SHORT_FUZZ("1", "-c", "tcc -g", "--guide", "none"), "id", id),
               "status"),
        "new");
    assert_string_equal(
        member(finding_with(SHORT_FUZZ("1", "-c", "tcc", "--no-reduce"), "id", id), "status"),
        "new");
    write_file(format("out/findings/%s/finding.json", id), "{\"format\": 1, \"id");
    Ran ran = SHORT_FUZZ("1", "-c", "tcc");

    assert_string_equal(member(finding_with(ran, "id", id), "status"), "new");
    assert_contains(ran.err, "finding.json is damaged");
    accept_run("out");
    ran = SHORT_FUZZ("1", "-c", "tcc", "--baseline", KNOWN);
    assert_status(ran, 0);
    assert_contains(of_findings(ran, "id"), id);
}

TEST(without_reduction_a_finding_is_known_by_its_declaration)
{
    const char *header = "struct { float v[2]; } f(void);";

    expect_statuses(CHECK(header, "x86_64", "-c", "tcc", "--no-reduce"), 1, "new");
    accept_run("out");
    expect_statuses(NIGHT(header, "-c", "tcc", "--no-reduce"), 0, "known");
    expect_statuses(NIGHT("struct { float v[2]; } f(int);", "-c", "tcc", "--no-reduce"), 1,
                    "new known");
}

TEST(a_bad_baseline_is_named_and_left_alone)
{
    static const char *const FAULTS[][3] = {
        {"\"format\": 1", "\"format\": 2", "was written by a newer crosscall"},
        {"  \"findings\"", "<<<<<<< HEAD\n  \"findings\"", "is damaged: line"},
        {"\"findings\"", "\"finds\"", "is damaged: \"findings\""},
        {"\"kind\": \"call\"", "\"kind\": \"cal\"", "is damaged: \"kind\""},
        {"\"id\": \"", "\"id\": \"../../", "is damaged: \"id\""},
    };

    expect_error(NIGHT("void f(int);", "-c", "tcc"), 2, KNOWN);
    const char *good = accept_split_int128();

    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        edit_file(write_file(KNOWN, good), FAULTS[i][0], FAULTS[i][1]);
        const char *bad = read_file(KNOWN), *message = format(KNOWN " %s", FAULTS[i][2]);

        expect_error(NIGHT("void f(int);", "-c", "tcc"), 2, message);
        expect_error(CROSSCALL("accept", "previous", "--baseline", KNOWN), 2, message);
        assert_string_equal(read_file(KNOWN), bad);
    }
    write_file(KNOWN, good);
    expect_error(NIGHT("void f(int);", "-c", "tcc", "--json", "./" KNOWN), 2, "both the baseline");
    expect_error(CROSSCALL("accept", "previous", "--baseline", "previous/report.json"), 2,
                 "both the baseline");
    assert_string_equal(read_file(KNOWN), good);
}

TEST(a_bad_report_is_named_and_left_alone)
{
    const char *good = accept_split_int128(), *newer = "{\"format\": 2}";

    expect_error(CROSSCALL("accept", "absent", "--baseline", KNOWN), 2,
                 "absent has no report.json");
    run_shell("mkdir out; head -c 900 previous/report.json >out/report.json");
    expect_error(CROSSCALL("accept", "out", "--baseline", KNOWN), 2, "out/report.json is damaged");
    write_file("out/report.json", newer);
    expect_error(CROSSCALL("accept", "out", "--baseline", KNOWN), 2,
                 "out/report.json was written by a newer");
    expect_error(SHORT_FUZZ("1", "-c", "tcc"), 2, "out/report.json was written by a newer");
    assert_string_equal(read_file("out/report.json"), newer);
    assert_string_equal(read_file(KNOWN), good);
}

TEST(an_editor_may_add_crlf_and_a_byte_order_mark)
{
    const char *plain = accept_split_int128();

    edit_file(write_file(KNOWN, format("\xef\xbb\xbf%s", plain)), "\n", "\r\n");
    expect_statuses(NIGHT("void g(int);", "-c", GCC, "-c", "clang=clang-14"), 0, "known");
    assert_string_equal(accept_run("previous"), plain);
}

TEST(a_baseline_runs_no_command_and_reads_no_file)
{
    const char *good = accept_split_int128();

    write_file("cc", "#!/bin/sh\ntouch ran\n");
    edit_file(KNOWN, "\"clang\"", "\"./cc\"");
    expect_statuses(NIGHT("void g(int);", "-c", "gcc=tcc"), 0, "known");
    assert_false(file_exists("ran"));
    write_file("private.h", "#error private text\n");
    edit_file(write_file(KNOWN, good), "void f(",
              "# /**/ incl\\\\\\nude \\\"private.h\\\"\\nvoid f(");
    assert_string_equal(of_findings(NIGHT("void g(int);", "-c", "gcc=tcc"), "not_replayed"),
                        "its declaration includes a file");
}

TEST(a_folder_of_the_previous_release_opens_whole)
{
    const char *id = format("%.15s", strstr(accept_split_int128(), "x86_64-"));
    Ran ran = CROSSCALL("merge", "previous", "--out", "out");

    assert_string_equal(member(only_finding(ran), "id"), id);
    assert_string_equal(of_findings(ran, "at_fault"), "[\"clang\"]");
    assert_contains(of_findings(ran, "table"), "r9");
    assert_contains(member(ran.report, "skipped"), "_BitInt is not supported");
    run_shell("diff -r previous/findings out/findings; rm -r out; cp -R previous out");
    ran = SHORT_FUZZ("1", "-c", GCC, "-c", "clang=clang-14");
    assert_string_equal(member(finding_with(ran, "id", id), "status"), "new");
    /* It lists no features, which must not erase those that are known. */
    const char *with_features = accept_run("out");

    assert_contains(with_features, "long-double");
    assert_string_equal(accept_run("previous"), with_features);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(accept_is_sorted_stable_and_idempotent),
        PROGRAM_TEST(a_pair_that_also_fails_the_other_way_is_no_news),
        PROGRAM_TEST(a_known_cause_is_known_in_any_form_and_by_the_name_of_its_side),
        PROGRAM_TEST(a_fixed_finding_leaves_the_baseline_and_is_new_if_it_returns),
        PROGRAM_TEST(a_known_declaration_on_another_side_is_new),
        PROGRAM_TEST(a_flag_that_changes_the_abi_is_not_hidden_by_a_known_cause),
        PROGRAM_TEST(a_finding_that_cannot_be_replayed_is_never_fixed),
        PROGRAM_TEST(a_lost_feature_is_new_until_it_is_accepted),
        PROGRAM_TEST(running_again_never_turns_red_to_green),
        PROGRAM_TEST(without_reduction_a_finding_is_known_by_its_declaration),
        PROGRAM_TEST(a_bad_baseline_is_named_and_left_alone),
        PROGRAM_TEST(a_bad_report_is_named_and_left_alone),
        PROGRAM_TEST(an_editor_may_add_crlf_and_a_byte_order_mark),
        PROGRAM_TEST(a_baseline_runs_no_command_and_reads_no_file),
        PROGRAM_TEST(a_folder_of_the_previous_release_opens_whole),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
