/* Shards divide a campaign, and merge joins their folders. */
#include <signal.h>
#include <unistd.h>

#include "corpus/store.h"
#include "tests/support/program.h"

#define PLAIN "plain=" X86_GCC
/* It returns small structs in memory, which many signatures show. */
#define ODD "odd=" X86_GCC " -fpcc-struct-return"
#define SMALL_STRUCT "struct s { int a; }; struct s f(void);"

#define FUZZ(out, ...)                                                                             \
    CROSSCALL("fuzz", "--target", "x86_64", "--seed", "1", "--types", "iso",                       \
              "--no-shipped-corpus", "-c", PLAIN, "--out", (out), __VA_ARGS__)
#define MERGE(...) CROSSCALL("merge", __VA_ARGS__, "--out", "out")

/* Moves the run just made out of the way of the next. */
static Ran keep_as(const char *folder, Ran ran)
{
    assert_int_equal(rename("out", folder), 0);
    return ran;
}

static Ran shard(const char *folder, const char *which)
{
    Ran ran = FUZZ("out", "-c", ODD, "--shard", which, "--guide", "none", "--count", "40");

    assert_status(ran, 1);
    return keep_as(folder, ran);
}

static Ran checked(const char *folder, const char *header, const char *side)
{
    return keep_as(folder, CHECK(header, "x86_64", "-c", PLAIN, "-c", side));
}

static const char *of_target(Ran ran, const char *key)
{
    return member(json_array_get(json_object_get(ran.report, "targets"), 0), key);
}

static json_int_t occurrences(Ran ran)
{
    json_int_t sum = 0;

    for (size_t i = 0; i < json_array_size(ran.findings); i++)
        sum += json_integer_value(json_object_get(json_array_get(ran.findings, i), "occurrences"));
    return sum;
}

typedef struct {
    unsigned all, shared;
} Overlap;

/* The entries of `folder`, and how many of them `other` has too. */
static Overlap overlap(const char *folder, const char *other)
{
    g_autoptr(Arena) arena = arena_new();
    Overlap counts = {0, 0};

    for (const char *const *name = list_folder(arena, folder); *name != NULL; name++) {
        counts.all++;
        counts.shared += file_exists(format("%s/%s", other, *name));
    }
    return counts;
}

static void expect_included(const char *folder, const char *other)
{
    Overlap counts = overlap(folder, other);

    assert_true(counts.all > 0);
    assert_int_equal(counts.shared, counts.all);
}

/* Unreduced, each failing signature is a finding with a folder of its own. */
static Ran detect(const char *folder, const char *which, const char *count)
{
    return keep_as(folder, FUZZ("out", "-c", ODD, "--no-reduce", "--guide", "none", "--shard",
                                which, "--count", count));
}

TEST(unguided_shards_divide_one_sequence)
{
    Ran whole = detect("whole", "1/1", "120");

    detect("a", "0/2", "60");
    detect("b", "1/2", "60");
    expect_included("a/findings", "whole/findings");
    expect_included("b/findings", "whole/findings");
    assert_int_equal(overlap("a/findings", "b/findings").shared, 0);
    Ran merged = MERGE("a", "b");

    assert_status(merged, 1);
    expect_included("whole/findings", "out/findings");
    assert_string_equal(member(merged.report, "signatures"), "120");
    assert_string_equal(of_target(merged, "rules"), of_target(whole, "rules"));
    assert_string_equal(of_target(merged, "matrix"), of_target(whole, "matrix"));
}

TEST(guided_shards_go_their_own_ways)
{
    static const char *const SHARDS[][2] = {{"first", "0/2"}, {"second", "1/2"}, {"last", "2/2"}};

    for (size_t i = 0; i < G_N_ELEMENTS(SHARDS); i++) {
        Ran ran = FUZZ(SHARDS[i][0], "--count", "60", "--shard", SHARDS[i][1]);

        assert_status(ran, 0);
    }
    Overlap counts = overlap("first/corpus", "second/corpus");

    /* Two streams may come upon the same small signature. */
    assert_true(counts.all >= 10 && counts.shared <= counts.all / 10);
    expect_included("first/corpus", "last/corpus");
    Ran merged = MERGE("first", "second");

    assert_status(merged, 0);
    assert_string_equal(member(merged.report, "signatures"), "120");
    expect_included("first/corpus", "out/corpus");
    expect_included("second/corpus", "out/corpus");
}

TEST(a_cause_that_two_shards_find_is_one_finding)
{
    Ran a = shard("a", "0/2"), b = shard("b", "1/2");
    Ran merged = MERGE("a", "b");
    size_t count = json_array_size(merged.findings);

    assert_status(merged, 1);
    assert_true(count < json_array_size(a.findings) + json_array_size(b.findings));
    assert_int_equal(occurrences(merged), occurrences(a) + occurrences(b));
    assert_string_equal(member(merged.report, "error"), "null");
    assert_int_equal(overlap("out/findings", ".").all, count);
    assert_true(file_exists("out/report.html"));
    for (size_t i = 0; i < count; i++) {
        const char *id = member(json_array_get(merged.findings, i), "id");
        Ran repro = run_program(ARGV(format("out/findings/%s/repro.sh", id)));

        assert_status(repro, 1);
        assert_contains(read_file("out/summary.md"), strchr(id, '-'));
        assert_contains(read_file("out/junit.xml"), id);
    }
    assert_string_equal(member(MERGE("b", "a").report, "findings"),
                        member(merged.report, "findings"));
}

TEST(other_causes_stay_apart_and_other_sides_are_added)
{
    checked("a", SMALL_STRUCT, ODD);
    checked("b", SMALL_STRUCT, "too=" X86_GCC " -fpcc-struct-return");
    checked("c", "enum e { A }; void g(enum e);", "short=" X86_GCC " -fshort-enums");
    Ran merged = MERGE("a", "b", "c");
    json_t *finding = finding_with(merged, "declaration", "struct");

    assert_int_equal(json_array_size(merged.findings), 2);
    assert_true(has_pair(finding, "plain", "odd") && has_pair(finding, "plain", "too"));
    assert_string_equal(member(finding, "at_fault"), "[\"odd\",\"too\"]");
    assert_contains(member(finding, "title"), "odd and too");
}

static Ran replayed(const char *folder, const char *side)
{
    return keep_as(folder,
                   CHECK("void g(int);", "x86_64", "-c", PLAIN, "-c", side, "--baseline", "known"));
}

static void expect_standing(Ran ran, int status, const char *standing)
{
    assert_status(ran, status);
    assert_int_equal(json_array_size(ran.findings), 1);
    assert_string_equal(member(json_array_get(ran.findings, 0), "status"), standing);
}

TEST(the_best_evidence_decides_a_standing)
{
    checked("new", SMALL_STRUCT, ODD);
    assert_int_equal(CROSSCALL("merge", "new", "--out", "merged").status, 1);
    assert_int_equal(CROSSCALL("accept", "merged", "--baseline", "known").status, 0);
    replayed("failing", ODD);
    replayed("passing", "odd=" X86_GCC);
    replayed("untried", "other=" X86_GCC);
    expect_standing(MERGE("failing", "new"), 1, "new");
    expect_standing(MERGE("passing", "failing"), 0, "known");
    expect_standing(MERGE("untried"), 0, "known");
    expect_standing(MERGE("untried", "passing"), 0, "fixed");
}

/* Its compiler signals it once it has saved anything in `folder`/`awaited`. */
static void stop_shard(const char *folder, const char *flags, const char *awaited, int how)
{
    write_file("cc", format("#!/bin/sh\n[ -z \"$(ls %s/%s 2>/dev/null)\" ] || kill -%d $PPID\n"
                            "exec " X86_GCC " %s \"$@\"\n",
                            folder, awaited, how, flags));
    Ran ran = FUZZ(folder, "-c", "odd=./cc", "--shard", "1/2", "--count", "5000");

    assert_status(ran, 128 + how);
    /* A killed run cannot tidy up. */
    remove_tree("tmp");
    assert_true(make_folder("tmp", NULL));
}

TEST(a_killed_shard_keeps_its_findings)
{
    checked("clean", "void g(int);", ODD);
    stop_shard("killed", "-fpcc-struct-return", "findings", SIGKILL);
    Ran merged = MERGE("clean", "killed");

    assert_status(merged, 1);
    assert_string_equal(member(merged.report, "error"), "killed: the run did not end");
    assert_true(file_exists(finding_file(json_array_get(merged.findings, 0), "repro.sh")));
    expect_included("killed/corpus", "out/corpus");
}

TEST(shards_that_stopped_early_are_never_green)
{
    checked("clean", "void g(int);", ODD);
    stop_shard("killed", "", "corpus", SIGKILL);
    stop_shard("ended", "", "corpus", SIGTERM);
    Ran merged = MERGE("clean", "killed", "ended");

    assert_status(merged, 3);
    assert_contains(merged.err, "killed: the run did not end; ended: interrupted");
    assert_contains(read_file("out/summary.md"), "not whole");
    assert_status(MERGE("killed"), 3);
    assert_contains(read_file("out/junit.xml"), "<error message=\"killed: the run did not end");
}

TEST(a_damaged_finding_of_a_killed_shard_is_named)
{
    const char *id = member(only_finding(checked("a", SMALL_STRUCT, ODD)), "id");

    assert_int_equal(unlink("a/report.json"), 0);
    write_file(format("a/findings/%s/finding.json", id), "{");
    Ran merged = MERGE("a");

    assert_status(merged, 3);
    assert_contains(merged.err, format("%s/finding.json is damaged", id));
}

TEST(a_merge_replaces_no_corpus_file_and_cuts_none_short)
{
    const char *id = member(only_finding(checked("a", SMALL_STRUCT, ODD)), "id");

    run_shell(format("mkdir -p b/corpus out/corpus; printf 'a\\0b' | tee a/corpus/cut.h "
                     ">a/findings/%s/caller.o",
                     id));
    write_file("out/corpus/edited.h", "void mine(int);");
    write_file("a/corpus/edited.h", "void theirs(int);");
    write_file("a/corpus/both.h", "void first(int);");
    write_file("b/corpus/both.h", "void second(int);");
    write_file("a/corpus/same.h", "void same(int);");
    write_file("b/corpus/same.h", "void same(int);");
    Ran merged = MERGE("a", "b");

    assert_status(merged, 1);
    assert_string_equal(read_file("out/corpus/edited.h"), "void mine(int);");
    assert_string_equal(read_file("out/corpus/both.h"), "void first(int);");
    assert_contains(merged.err,
                    "a/corpus/edited.h is not copied: it differs from out/corpus/edited.h");
    assert_contains(merged.err, "b/corpus/both.h is not copied");
    assert_contains(merged.err, "a/corpus/cut.h is damaged");
    assert_null(strstr(merged.err, "same.h"));
    assert_false(file_exists("out/corpus/cut.h") ||
                 file_exists(format("out/findings/%s/caller.o", id)));
}

TEST(a_check_that_one_shard_could_not_make_is_named)
{
    static const char REPORT[] =
        "{\"format\": 1, \"findings\": [], \"targets\": [{\"name\": \"spirv64\", \"signatures\": "
        "1, "
        "\"sides\": [{\"name\": \"cc\", \"checks\": [{\"name\": \"spirv-val\"}]}]}]}";

    run_shell("mkdir a b");
    write_file("a/report.json", REPORT);
    edit_file(write_file("b/report.json", REPORT), "val\"", "val\", \"reason\": \"missing\"");
    assert_contains(MERGE("a", "b").out, "not checked by spirv-val: missing");
    assert_contains(MERGE("b", "a").out, "not checked by spirv-val: missing");
}

TEST(bad_input_changes_nothing)
{
    static const char *const CASES[][3] = {
        {"absent", "merged", "cannot read absent"},
        {"empty", "merged", "empty is not the --out of a run"},
        {"damaged", "merged", "damaged/report.json is damaged"},
        {"./a/", "merged", "./a/ is given twice"},
        {"link", "merged", "link is given twice"},
        {"b", "a", "a is also the --out"},
        {"b", "link", "a is also the --out"},
    };

    checked("a", SMALL_STRUCT, ODD);
    checked("b", "void g(int);", ODD);
    assert_int_equal(CROSSCALL("merge", "b", "--out", "merged").status, 0);
    assert_true(make_folder("empty", NULL) && make_folder("damaged", NULL));
    assert_int_equal(symlink("a", "link"), 0);
    const char *shard_report = read_file("a/report.json"),
               *report = read_file("merged/report.json");

    write_file("damaged/report.json", format("%.200s", shard_report));
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Ran ran = CROSSCALL("merge", "a", CASES[i][0], "--out", CASES[i][1]);

        assert_status(ran, 2);
        assert_contains(ran.err, CASES[i][2]);
        assert_string_equal(read_file("a/report.json"), shard_report);
        assert_string_equal(read_file("merged/report.json"), report);
    }
}

TEST(a_merge_that_fails_leaves_no_earlier_verdict)
{
    const char *id = member(only_finding(checked("a", SMALL_STRUCT, ODD)), "id");

    checked("b", "void g(int);", ODD);
    assert_int_equal(CROSSCALL("merge", "b", "--out", "merged").status, 0);
    write_file(format("merged/findings/%s", id), "a file in the way of a folder");
    Ran ran = CROSSCALL("merge", "a", "b", "--out", "merged");

    assert_status(ran, 3);
    assert_false(file_exists("merged/report.json"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(unguided_shards_divide_one_sequence),
        PROGRAM_TEST(guided_shards_go_their_own_ways),
        PROGRAM_TEST(a_cause_that_two_shards_find_is_one_finding),
        PROGRAM_TEST(other_causes_stay_apart_and_other_sides_are_added),
        PROGRAM_TEST(the_best_evidence_decides_a_standing),
        PROGRAM_TEST(a_killed_shard_keeps_its_findings),
        PROGRAM_TEST(shards_that_stopped_early_are_never_green),
        PROGRAM_TEST(a_damaged_finding_of_a_killed_shard_is_named),
        PROGRAM_TEST(a_merge_replaces_no_corpus_file_and_cuts_none_short),
        PROGRAM_TEST(a_check_that_one_shard_could_not_make_is_named),
        PROGRAM_TEST(bad_input_changes_nothing),
        PROGRAM_TEST(a_merge_that_fails_leaves_no_earlier_verdict),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
