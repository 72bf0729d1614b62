/* Compilers and calls that misbehave cost only their own signature, and a run that is cut short
 * loses nothing that it has announced. */
#include <signal.h>
#include <stdlib.h>

#include "tests/support/program.h"

#define THREE_FUNCTIONS "void before(int); void marked(struct { char a[77]; }); void after(double);"

/* A real gcc, which does `mischief` first whenever its input, $1, has the marked struct. */
static const char *wrapper(const char *mischief)
{
    write_file("cc", format("#!/bin/sh\nmischief() { %s; }\n"
                            "for word; do case $word in *.c) if grep -q '\\[77\\]' \"$word\"; then "
                            "mischief \"$word\"; fi ;; esac; done\n"
                            "exec " X86_GCC " \"$@\"\n",
                            mischief));
    return "odd=./cc";
}

static json_t *expect_narrowed(const char *mischief, const char *kind)
{
    Ran ran = CHECK(THREE_FUNCTIONS, "x86_64", "-c", X86_GCC, "-c", wrapper(mischief),
                    "--no-reduce", "--timeout", "3");
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "kind"), kind);
    assert_string_equal(member(finding, "functions"), "[\"marked\"]");
    assert_string_equal(member(ran.report, "signatures"), "3");
    assert_string_equal(member(ran.report, "skipped"), "[]");
    return finding;
}

TEST(a_compiler_that_crashes_hangs_or_babbles)
{
    expect_narrowed("kill -SEGV $$", "compiler-crash");
    expect_narrowed("sleep 1000", "compiler-hang");
    expect_narrowed("yes >&2", "compiler-hang");
}

TEST(a_compiler_that_rejects_one_signature)
{
    static const char *const WAYS[][2] = {{"echo 'error: no, thanks' >&2; exit 1", "no, thanks"},
                                          {"exit 0", "no output"}};

    for (size_t i = 0; i < G_N_ELEMENTS(WAYS); i++) {
        Ran ran = CHECK(THREE_FUNCTIONS, "x86_64", "-c", wrapper(WAYS[i][0]));

        assert_status(ran, 0);
        assert_string_equal(member(ran.report, "signatures"), "2");
        assert_contains(member(ran.report, "skipped"), "\"marked\"");
        assert_contains(member(ran.report, "skipped"), WAYS[i][1]);
    }
}

/* Miscompiles the callee that takes a struct. */
static void expect_bad_call(const char *statement, const char *what)
{
    json_t *finding =
        expect_narrowed(format("sed -i '/_callee(T1 a0)/{n;s/{/{ %s/}' \"$1\"", statement), "call");

    assert_true(has_pair(finding, X86_GCC, "odd"));
    assert_false(has_pair(finding, "odd", X86_GCC));
    assert_contains(member(finding, "pairs"), what);
}

TEST(a_call_that_crashes_hangs_or_exits)
{
    expect_bad_call("*(volatile int *)8 = 0;", "crashes");
    expect_bad_call("for (;;);", "does not return");
    expect_bad_call("__builtin__exit(0);", "ends the program");
}

TEST(a_case_that_spoils_the_link)
{
    Ran ran = CHECK(THREE_FUNCTIONS, "x86_64", "-c",
                    wrapper("echo 'int main(void) { return 0; }' >>\"$1\""));

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "2");
    assert_contains(member(ran.report, "skipped"), "multiple definition of `main'");
}

TEST(an_interrupt_leaves_no_process_or_file)
{
    const char *side = wrapper("echo $$ >pid; kill -INT $PPID; exec sleep 1000");

    signal(SIGINT, SIG_DFL); /* a shell's background job inherits it ignored */
    Ran ran = CHECK(THREE_FUNCTIONS, "x86_64", "-c", side);

    assert_status(ran, 128 + SIGINT);
    assert_int_equal(kill((pid_t)strtol(read_file("pid"), NULL, 10), 0), -1);
}

#define TWO_CAUSES SPLIT_INT128 "void g(int, _Atomic struct { char a[3]; });"
#define GCC_AND_CLANG "-c", "gcc=" X86_GCC, "-c", "clang=clang-14"

/* Test programs are run by a script, which first does `mischief` once a finding has been saved.
 * Its parent is crosscall. */
static const char *after_a_finding(const char *mischief)
{
    write_file("run", format("#!/bin/sh\nfor saved in out/corpus/*; do\n"
                             "if [ -f \"$saved\" ]; then %s; fi\ndone\nexec \"$@\"\n",
                             mischief));
    return "x86_64=./run";
}

static void expect_whole_and_continued(Ran stopped)
{
    static const char *const FILES[] = {"signature.h", "caller.c",  "callee.c",
                                        "repro.sh",    "report.md", "finding.json"};
    g_auto(GStrv) lines = g_strsplit(stopped.err, "\n", 0);
    Ran next = SHORT_FUZZ("1", GCC_AND_CLANG);

    assert_contains(stopped.err, "found x86_64-");
    assert_status(next, 1);
    assert_null(strstr(next.err, "note:"));
    for (char **line = lines; *line != NULL; line++) {
        if (!g_str_has_prefix(*line, "found "))
            continue;
        const char *id = format("%.15s", *line + strlen("found "));

        assert_contains(of_findings(next, "id"), id);
        for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++)
            assert_string_not_equal(read_file(format("out/findings/%s/%s", id, FILES[i])), "");
    }
    assert_string_equal(run_shell("find out -name '.partial-*'"), "");
}

TEST(a_killed_run_leaves_whole_findings_and_no_stale_report)
{
    run_shell("mkdir out; echo 'last night' >out/report.json; echo 'last night' >out/junit.xml");
    Ran ran = CHECK(TWO_CAUSES, "x86_64", GCC_AND_CLANG, "--run",
                    after_a_finding("sleep 0.2; kill -KILL $PPID; exit"));

    assert_status(ran, 128 + SIGKILL);
    assert_false(file_exists("out/report.json") || file_exists("out/junit.xml"));
    expect_error(CROSSCALL("accept", "out", "--baseline", "known.json"), 2,
                 "out has no report.json");
    /* As if it had been killed while writing. */
    run_shell("mkdir out/findings/.partial-x86_64-00000000; echo '{' >out/.partial-report.json");
    expect_whole_and_continued(ran);
}

/* A limit on the size of files makes writes fail half way, as a full disk does. */
TEST(a_full_disk_leaves_whole_findings)
{
    signal(SIGXFSZ, SIG_IGN);
    Ran ran = CHECK(TWO_CAUSES, "x86_64", GCC_AND_CLANG, "--jobs", "1", "--run",
                    after_a_finding("sleep 0.2; prlimit --pid $PPID --fsize=20"));

    signal(SIGXFSZ, SIG_DFL);
    assert_status(ran, 1);
    assert_contains(ran.err, "not every report was written");
    assert_false(file_exists("out/report.json"));
    assert_string_equal(run_shell("find out -name '.partial-*'"), "");
    expect_whole_and_continued(ran);
}

TEST(sigint_and_sigterm_write_the_reports)
{
    static const int SIGNALS[] = {SIGINT, SIGTERM};

    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        signal(SIGNALS[i], SIG_DFL);
        const char *run = after_a_finding(format("kill -%d $PPID; exec sleep 1000", SIGNALS[i]));
        /* The second is stopped while it replays what the first has found. */
        Ran ran = i == 0 ? CHECK(TWO_CAUSES, "x86_64", GCC_AND_CLANG, "--run", run)
                         : SHORT_FUZZ("9999", GCC_AND_CLANG, "--run", run);

        assert_status(ran, 128 + SIGNALS[i]);
        assert_string_equal(member(ran.report, "error"), "interrupted");
        assert_contains(of_findings(ran, "status"), "new");
        assert_true(file_exists("out/junit.xml") && file_exists("out/summary.md") &&
                    file_exists("out/report.html"));
    }
}

TEST(a_second_run_on_one_folder_is_refused)
{
    write_file("run",
               "#!/bin/sh\nif [ ! -e status ]; then\n'" CROSSCALL_PROGRAM
               "' check input.h -c tcc --out out 2>said; echo $? >status\nfi\nexec \"$@\"\n");
    Ran ran =
        CHECK("void f(int);", "x86_64", "-c", "tcc", "--run", "x86_64=./run", "--memory", "0");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "1");
    assert_string_equal(read_file("status"), "3\n");
    assert_contains(read_file("said"), "another run is using the folder out");
}

TEST(the_time_is_kept_and_what_is_unreduced_is_reported)
{
    /* Once a test program has run, compiling takes for ever, and so does every reduction. */
    write_file("slow", "#!/bin/sh\nif [ -e ran ]; then exec sleep 1000; fi\nexec tcc \"$@\"\n");
    write_file("run", "#!/bin/sh\n\"$@\"; status=$?\n"
                      "if grep -qs '(.*,' \"${1%/*}\"/side0.c; then touch ran; fi\nexit $status\n");
    gint64 start_us = g_get_monotonic_time();
    Ran ran = SHORT_FUZZ("40", "--time", "1.5", "--types", "iso", "--guide", "none", "-c",
                         "slow=./slow", "--run", "x86_64=./run");

    assert_in_range(g_get_monotonic_time() - start_us, 0, (1.5 + 5) * G_USEC_PER_SEC);
    assert_true(file_exists(finding_file(finding_with(ran, "reduced", "false"), "signature.h")));
}

static Ran check_under_env(const char *option, const char *mischief)
{
    return run_program(ARGV("env", option, CROSSCALL_PROGRAM, "check",
                            write_file("input.h", THREE_FUNCTIONS), "--target", "x86_64", "--out",
                            "out", "--no-reduce", "-c", wrapper(mischief)));
}

TEST(signals_that_the_parent_ignores_or_blocks_change_no_verdict)
{
    Ran ran = check_under_env("--ignore-signal=CHLD", "kill -SEGV $$");

    assert_string_equal(member(only_finding(ran), "kind"), "compiler-crash");
    /* Only the driver's own handler tells a missing instruction from a crash. */
    ran = check_under_env("--block-signal=ILL",
                          "sed -i '/_callee(T1 a0)/{n;s/{/{ __builtin_trap();/}' \"$1\"");
    assert_status(ran, 0);
    assert_contains(member(ran.report, "skipped"), "\"marked\"");
}

TEST(a_spent_quota_is_no_crash)
{
    Ran ran = CHECK(THREE_FUNCTIONS, "x86_64", "-c",
                    wrapper("echo 'error in backend: IO failure on output stream: Disk quota "
                            "exceeded' >&2; exit 70"));

    assert_status(ran, 3);
    assert_contains(ran.err, "is full");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_compiler_that_crashes_hangs_or_babbles),
        PROGRAM_TEST(a_compiler_that_rejects_one_signature),
        PROGRAM_TEST(a_call_that_crashes_hangs_or_exits),
        PROGRAM_TEST(a_case_that_spoils_the_link),
        PROGRAM_TEST(an_interrupt_leaves_no_process_or_file),
        PROGRAM_TEST(a_killed_run_leaves_whole_findings_and_no_stale_report),
        PROGRAM_TEST(a_full_disk_leaves_whole_findings),
        PROGRAM_TEST(sigint_and_sigterm_write_the_reports),
        PROGRAM_TEST(a_second_run_on_one_folder_is_refused),
        PROGRAM_TEST(the_time_is_kept_and_what_is_unreduced_is_reported),
        PROGRAM_TEST(signals_that_the_parent_ignores_or_blocks_change_no_verdict),
        PROGRAM_TEST(a_spent_quota_is_no_crash),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
