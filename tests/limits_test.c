/* Input past a limit is refused quickly, damaged files are kept, and a hostile machine gets a
 * message. survival_test.c has the compilers that misbehave on one signature. */
#include <fcntl.h>
#include <unistd.h>

#include "reports/text.h"
#include "signature/watch.h"
#include "tests/support/program.h"

#define SMALL "void small(int);\n"
#define TCC_FAULT "struct { float v[2]; } f(void);"

/* With ten seconds of CPU time: whatever grows exponentially is killed. */
#define CAPPED(...)                                                                                \
    run_program(ARGV("prlimit", "--cpu=10", CROSSCALL_PROGRAM, __VA_ARGS__, "--target", "x86_64"))

static const char *repeated(const char *text, unsigned count)
{
    g_autoptr(GString) all = g_string_new(NULL);

    for (unsigned i = 0; i < count; i++)
        g_string_append(all, text);
    return format("%s", all->str);
}

/* Each of NAME1 to NAME`depth` has `members` of the one before. NAME0 has `innermost`. */
static const char *chain(const char *name, const char *innermost, const char *members,
                         unsigned depth)
{
    g_autoptr(GString) text = g_string_new(format("%s0 { %s };\n", name, innermost));

    for (unsigned i = 1; i <= depth; i++)
        g_string_append_printf(text, "%s%u { %s%u %s; };\n", name, i, name, i - 1, members);
    return format("%s", text->str);
}

static void expect_refusal(const char *text, const char *reason)
{
    expect_error(CAPPED("explain", write_file("input.h", text)), 3, reason);
}

TEST(each_limit_is_named)
{
    expect_refusal(format("void f(%sint);", repeated("int, ", 255)), "limit of 255");
    expect_refusal(format("void f(struct { int %sa; });", repeated(": 1, ", 8192)),
                   "more members than the limit of 8192");
    expect_refusal(format("%svoid f(struct s128);", chain("struct s", "int a;", "a", 128)),
                   "deeper than the limit of 128");
    expect_refusal("void f(struct { char a[256 * 1024 + 1]; });", "limit of 256 KiB");
    run_shell("truncate -s 65M large.h");
    expect_error(CAPPED("explain", "large.h"), 2, "large.h: it is larger than the limit of 64 MiB");
}

TEST(reading_stops_at_the_limit_on_memory)
{
    expect_error(CHECK("#include \"/dev/zero\"\n", "x86_64", "-c", "tcc"), 2,
                 "input.h: it takes more than the limit of 1 GiB");
    assert_string_equal(run_shell("ls -A tmp"), "");
}

TEST(an_expression_that_overflows_libclangs_stack_is_bad_input)
{
    g_autofree char *operators = g_strnfill(200000, '~');

    write_file("deep.h", format("enum { A = %s1 };\nvoid f(void);\n", operators));
    /* libclang frees nothing after a crash. */
    expect_error(run_program(ARGV("env", "LSAN_OPTIONS=detect_leaks=0", CROSSCALL_PROGRAM,
                                  "explain", "deep.h")),
                 2, "libclang cannot read deep.h: it crashes");
}

TEST(check_refuses_a_header_that_can_be_read_only_once)
{
    run_shell("mkfifo pipe.h");
    expect_error(CROSSCALL("check", "pipe.h", "-c", "tcc"), 2, "pipe.h is no regular file");
}

static char *last_words;

static void end_the_pipe(const char *message)
{
    last_words = g_strdup(message);
    close(open("pipe", O_WRONLY | O_CLOEXEC));
}

/* The program's own limit would take too long. */
TEST(reading_stops_at_the_limit_on_time)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Declaration));

    run_shell("mkfifo pipe");
    watch_set_limits((ReadLimits){0.1, 0, end_the_pipe});
    read_declarations(arena, &(Source){"input.h", "#include \"pipe\"\n", "x86_64-linux-gnu"}, read,
                      NULL);
    watch_set_limits((ReadLimits){0});
    assert_contains(last_words, "input.h: it takes more than the limit of 0.1 s");
    g_free(last_words);
}

/* The second type is within the limit if only what the first has not read is counted. */
TEST(depth_does_not_depend_on_what_was_read_before)
{
    Ran ran = CHECK(format("%svoid f(struct s127); void g(struct s128);",
                           chain("struct s", "int a;", "a", 128)),
                    "x86_64", "-c", "tcc");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "1");
    assert_contains(ran.out, "skipped g: struct s128 is nested deeper");
}

TEST(shared_types_do_not_expand_in_any_command)
{
    static const char *const REASON = "has more nested members than the limit of 65536";

    write_file("input.h",
               format("%s%s%sstruct inner { %s%s };\n"
                      "void f(struct s40); void g(struct e40); void h(union u40);" SMALL,
                      chain("struct s", "char a;", "a, b", 40), chain("struct e", "", "a, b", 40),
                      chain("union u", "char a;", "a, b", 40), repeated("struct { ", 40),
                      repeated("} a, b; ", 40)));
    Ran ran = CAPPED("check", "input.h", "-c", "tcc", "-c", "clang", "--out", "out");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "1");
    for (const char *const *name = ARGV("struct s40", "struct e40", "union u40"); *name != NULL;
         name++)
        assert_contains(member(ran.report, "skipped"), format("%s %s", *name, REASON));
    assert_contains(member(ran.report, "skipped"), "the members of struct inner");
    assert_contains(CAPPED("explain", "input.h").out, REASON);
    assert_status(CAPPED("emit", "input.h", "--out", "suite"), 0);
}

TEST(nested_arrays_and_pointers_do_not_expand)
{
    const char *text = format("%svoid f(struct e40); void g(int %s);\nextern void (*p0)(int);\n",
                              chain("struct e", "", "a[2]", 40), repeated("*", 1000));

    for (unsigned i = 0; i < 40; i++)
        text = format("%sextern void (*p%u)(typeof(p%u), typeof(p%u));\n", text, i + 1, i, i);
    Ran ran = CAPPED("check", write_file("input.h", text), "-c", "tcc", "--out", "out");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "43");
    assert_status(CAPPED("explain", "input.h"), 0);
    assert_status(CAPPED("emit", "input.h", "--out", "suite"), 0);
}

TEST(a_finding_in_a_huge_type_is_reduced_and_explained)
{
    write_file("input.h",
               format("%svoid f(union u9);", chain("union u", "float v[2];", "a, b", 9)));
    Ran ran = CAPPED("check", "input.h", "-c", "tcc", "--out", "out");

    assert_string_equal(member(only_finding(ran), "reduced"), "true");
    assert_in_range(strlen(member(only_finding(ran), "declaration")), 1, 100);
    write_file("input.h", format("%svoid f(struct { struct e40 e; float v[2]; });",
                                 chain("struct e", "", "a[2]", 40)));
    assert_contains(CAPPED("explain", "input.h", "-c", "tcc").out, "xmm0");
}

TEST(a_run_writes_over_nothing_that_is_damaged_or_newer)
{
    const char *id = member(only_finding(CHECK(TCC_FAULT, "x86_64", "-c", "tcc")), "id");
    const char *finding = format("out/findings/%s/finding.json", id),
               *kept = format("out/corpus/%s.h", id);

    write_file(finding, "{\"format\": 2}");
    expect_error(CHECK(TCC_FAULT, "x86_64", "-c", "tcc"), 2,
                 format("%s was written by a newer", finding));
    assert_string_equal(read_file(finding), "{\"format\": 2}");

    write_file(finding, "{");
    write_file(kept, "void f(");
    write_file("out/report.json", "second");
    write_file("out/report.json.damaged-1", "first");
    Ran ran = CHECK(TCC_FAULT, "x86_64", "-c", "tcc");

    assert_string_equal(member(only_finding(ran), "id"), id);
    assert_contains(ran.err, "out/report.json is damaged");
    assert_contains(ran.err, format("%s is damaged", finding));
    assert_string_equal(read_file("out/report.json.damaged-1"), "first");
    assert_string_equal(read_file("out/report.json.damaged-2"), "second");
    assert_string_equal(read_file(format("%s.damaged-1", finding)), "{");
    assert_string_equal(read_file(kept), "void f(");
}

TEST(a_time_that_overflows_is_damage)
{
    run_shell("mkdir shard");
    write_file("shard/report.json",
               "{\"format\": 1, \"targets\": [], \"findings\": [], \"elapsed_s\": 1e308}");
    expect_error(CROSSCALL("merge", "shard", "--out", "out"), 2,
                 "shard/report.json is damaged: \"elapsed_s\"");
}

TEST(a_stored_table_may_be_blank)
{
    g_autoptr(GString) text = g_string_new(NULL);

    append_table(text, &(Table){ARGV(""), 1, &(Row){"gcc", ARGV("rdi")}, 1}, "");
    assert_string_equal(text->str, "\ngcc   rdi\n");
}

/* As a crash of the machine leaves one. */
TEST(a_corpus_file_of_zeros_is_named)
{
    run_shell("mkdir -p out/corpus; truncate -s 100 out/corpus/zeros.h");
    assert_contains(
        member(SHORT_FUZZ("1", "-c", "tcc", "--types", "iso", "--no-reduce").report, "skipped"),
        "zeros.h");
    assert_true(file_exists("out/corpus/zeros.h"));
}

TEST(a_compiler_that_never_works)
{
    static const char *const WAYS[][3] = {{"exec sleep 1000", "0.1", "timed out"},
                                          {"exec yes", "60", "printed without end"},
                                          {"exit 0", "60", "writes no output"}};

    for (size_t i = 0; i < G_N_ELEMENTS(WAYS); i++) {
        write_file("cc", format("#!/bin/sh\n%s\n", WAYS[i][0]));
        expect_error(CHECK(SMALL, "x86_64", "-c", "odd=./cc", "--timeout", WAYS[i][1]), 3,
                     WAYS[i][2]);
    }
}

/* It goes once the call has failed, and before that can be reduced. */
TEST(a_compiler_that_vanishes_loses_no_finding)
{
    write_file("cc", "#!/bin/sh\nexec tcc \"$@\"\n");
    write_file(
        "run",
        "#!/bin/sh\nif grep -qs '\\[2\\]' \"${1%/*}\"/side0.c; then rm -f cc; fi\nexec \"$@\"\n");
    Ran ran = CHECK(TCC_FAULT, "x86_64", "-c", "odd=./cc", "--run", "x86_64=./run");

    assert_string_equal(member(only_finding(ran), "kind"), "call");
    assert_string_equal(member(only_finding(ran), "reduced"), "false");
    assert_contains(member(ran.report, "error"), "cannot run ./cc");
}

/* Mounting one takes privileges. To `access` and `execve` this is the same. */
TEST(a_noexec_temporary_folder)
{
    write_file("link",
               "#!/bin/sh\n" X86_GCC " -no-pie \"$@\" || exit\n"
               "for word; do [ \"$last\" != -o ] || chmod a-x \"$word\"; last=$word; done\n");
    expect_error(CHECK(SMALL, "x86_64", "-c", "tcc", "--link", "x86_64=./link"), 3, "set TMPDIR");
}

/* Root may write anywhere, so it becomes nobody, who may not be able to reach the build. */
static Ran check_as_user(const char *out)
{
    const char *user = geteuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : "";

    return run_program(
        ARGV("sh", "-c",
             format("XDG_CACHE_HOME=$PWD/locked exec %s ./crosscall check 'en tête.h' "
                    "--target x86_64 -c tcc --out '%s'",
                    user, out)));
}

TEST(an_ordinary_user_with_a_read_only_folder)
{
    write_file("en tête.h", SMALL);
    run_shell("cp '" CROSSCALL_PROGRAM
              "' .; mkdir -m 555 locked; chmod a+rwx . tmp; chmod a+rx crosscall *.h");
    expect_error(check_as_user("locked"), 3, "cannot write to the folder locked");
    assert_status(check_as_user("résultats du jour"), 0);
    assert_true(file_exists("résultats du jour/report.json"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(each_limit_is_named),
        PROGRAM_TEST(reading_stops_at_the_limit_on_memory),
        PROGRAM_TEST(reading_stops_at_the_limit_on_time),
        PROGRAM_TEST(an_expression_that_overflows_libclangs_stack_is_bad_input),
        PROGRAM_TEST(check_refuses_a_header_that_can_be_read_only_once),
        PROGRAM_TEST(depth_does_not_depend_on_what_was_read_before),
        PROGRAM_TEST(shared_types_do_not_expand_in_any_command),
        PROGRAM_TEST(nested_arrays_and_pointers_do_not_expand),
        PROGRAM_TEST(a_finding_in_a_huge_type_is_reduced_and_explained),
        PROGRAM_TEST(a_run_writes_over_nothing_that_is_damaged_or_newer),
        PROGRAM_TEST(a_time_that_overflows_is_damage),
        PROGRAM_TEST(a_stored_table_may_be_blank),
        PROGRAM_TEST(a_corpus_file_of_zeros_is_named),
        PROGRAM_TEST(a_compiler_that_never_works),
        PROGRAM_TEST(a_compiler_that_vanishes_loses_no_finding),
        PROGRAM_TEST(a_noexec_temporary_folder),
        PROGRAM_TEST(an_ordinary_user_with_a_read_only_folder),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
