/* Compilers that are neither gcc nor clang. */
#include "tests/support/program.h"

#define PCC_TEMPLATE "me=pcc -S {in} -o {asm}"
/* pcc passes this struct on the stack, although r9 is free. */
#define LAST_REGISTER "void f(long, long, long, long, long, struct { long a; });"
#define AGREED "double g(char, float, long, struct { int a, b; }); int v(int, ...);"

/* A compiler that does not say what it is, and keeps its arguments and its input. */
static const char *write_recorder(const char *compiler)
{
    return write_file("./cc", format("#!/bin/sh\n"
                                     "case \"$*\" in *' -E '*) exit 1 ;; esac\n"
                                     "echo \"$*\" >>arguments\n"
                                     "cat \"$2\" >>sources\n"
                                     "exec %s \"$@\"\n",
                                     compiler));
}

TEST(pcc_is_blamed_for_its_fault_alone)
{
    static const char *const WAYS[] = {"me=pcc", PCC_TEMPLATE};

    for (size_t i = 0; i < G_N_ELEMENTS(WAYS); i++) {
        Ran ran = CHECK(LAST_REGISTER AGREED, "x86_64", "-c", X86_GCC, "-c", WAYS[i]);
        json_t *finding = only_finding(ran);

        assert_string_equal(member(ran.report, "skipped"), "[]");
        assert_string_equal(member(finding, "functions"), "[\"f\"]");
        assert_string_equal(member(finding, "at_fault"), "[\"me\"]");
        assert_int_equal(run_reproducer(finding, NULL).status, 1);
        run_shell("rm -r out");
    }
}

TEST(an_unidentified_compiler_gets_no_flags_and_standard_c)
{
    Ran ran =
        CROSSCALL("fuzz", "--count", "160", "--seed", "1", "--types", "iso", "--target", "x86_64",
                  "--out", "out", "--no-reduce", "-c", X86_GCC, "-c", write_recorder("tcc"));

    assert_string_equal(member(ran.report, "signatures"), "160");
    assert_contains(read_file("sources"), "va_arg");
    assert_string_equal(
        run_shell("grep -Ev '^(--version|-c /.*[.]c -o /.*[.]o)$' arguments || true"), "");
    assert_string_equal(run_shell("grep -E '__|#pragma|\\w{64}' sources || true"), "");
    /* Nor were there any extensions to skip. */
    assert_null(strstr(member(ran.report, "skipped"), "attribute"));
}

/* It takes no flag and nothing but standard C. On anything else it does this. */
static const char *write_strict(const char *reaction)
{
    return write_file("./cc", format("#!/bin/sh\n"
                                     "[ $# = 4 ] && [ \"$1\" = -c ] || exit 1\n"
                                     "! grep -Eq '__|#pragma' \"$2\" &&\n"
                                     "    " X86_GCC " -std=c11 -pedantic-errors \"$@\" && exit\n"
                                     "basename \"$2\" >>refused\n%s\n",
                                     reaction));
}

TEST(however_it_fails_on_an_extension_it_only_lacks_it)
{
    static const char *const REACTIONS[] = {"exit 1", "kill -SEGV $$", "exec sleep 600"};

    for (size_t i = 0; i < G_N_ELEMENTS(REACTIONS); i++) {
        const char *strict = write_strict(REACTIONS[i]);
        Ran ran = SHORT_FUZZ("20", "--guide", "none", "-c", X86_GCC, "-c", strict);

        assert_status(ran, 0);
        assert_contains(member(ran.report, "skipped"), " is not supported");
        ran = CHECK("struct s { int a : 3; long b; }; int v(struct s, ...);", "x86_64", "-c",
                    X86_GCC, "-c", strict);
        assert_status(ran, 0);
        assert_string_equal(member(ran.report, "skipped"), "[]");
        assert_string_equal(run_shell("sort -u refused"), "probe.c\n");
    }
}

TEST(a_flexible_array_is_measured_in_standard_c)
{
    Ran ran = CHECK("struct s { char n; double d[]; }; void f(struct s);", "x86_64", "-c", X86_GCC,
                    "-c", write_strict("exit 1"), "-c", "tcc");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "skipped"), "[]");
}

TEST(its_reproducer_is_standard_c)
{
    only_finding(CHECK(LAST_REGISTER, "x86_64", "-c", X86_GCC, "-c", PCC_TEMPLATE));
    assert_string_equal(run_shell("cat out/findings/*/*.[ch] >all && grep __ all || true"), "");
    assert_contains(read_file("all"), "int main(void)");
}

TEST(a_template_can_bring_its_own_library)
{
    Ran ran = CHECK(AGREED, "x86_64", "-c", X86_GCC, "-c", "me=tcc -c {in} -o {obj}");

    assert_status(ran, 0);
    assert_contains(member(ran.report, "skipped"), "its code calls __va_arg");
    ran = CHECK(AGREED, "x86_64", "-c", X86_GCC, "-c",
                "me=tcc -r {in} /usr/lib/x86_64-linux-gnu/tcc/libtcc1.a -o {obj}");
    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "skipped"), "[]");
}

TEST(a_helper_of_any_name_costs_only_its_side)
{
    write_file("cc", "#!/bin/sh\n" X86_GCC " -include helper.h -c \"$1\" -o \"$2\"\n");
    write_file("helper.h", "void my_copy(void);\n#define switch(x) my_copy(); switch (x)\n");
    Ran ran =
        CHECK("void f(int); void g(long);", "x86_64", "-c", X86_GCC, "-c", "me=./cc {in} {obj}");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "2");
    assert_contains(member(ran.report, "skipped"), "its code calls my_copy");
}

static void assert_crash_reproduces(Ran ran)
{
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "kind"), "compiler-crash");
    assert_string_equal(member(finding, "at_fault"), "[\"me\"]");
    assert_int_equal(run_reproducer(finding, NULL).status, 1);
}

TEST(bad_assembly_counts_against_its_side_alone)
{
    write_file("cc", "#!/bin/sh\n" X86_GCC " -S \"$1\" -o \"$2\" || exit\n"
                     "if grep -q 'short.*short' \"$1\"; then echo nonsense >>\"$2\"; fi\n");
    Ran ran = CHECK("void f(short, short); void g(int);", "x86_64", "-c", X86_GCC, "-c",
                    "me=./cc {in} {asm}");

    assert_crash_reproduces(ran);
    assert_contains(ran.out, "its output does not assemble: ");
    assert_string_equal(member(ran.report, "signatures"), "2");
    assert_string_equal(member(ran.report, "skipped"), "[]");
}

TEST(a_compiler_error_is_a_crash_unless_it_follows_a_complaint)
{
    write_file("cc", "#!/bin/sh\n"
                     "grep -q 'short.*short' \"$1\" || exec tcc -c \"$1\" -o \"$2\"\n"
                     "echo \"$1, line 2: warning: odd\" >&2\n"
                     "echo \"$1, line 3: compiler error: no register\" >&2; exit 1\n");
    assert_crash_reproduces(CHECK("void f(short, short);", "x86_64", "-c", "me=./cc {in} {obj}"));
    run_shell("rm -r out");
    edit_file("cc", "warning: odd", "syntax error");
    Ran ran = CHECK("void f(short, short); void g(int);", "x86_64", "-c", "me=./cc {in} {obj}");

    assert_status(ran, 0);
}

TEST(half_a_template_is_bad_usage)
{
    static const char *const HALVES[] = {"tcc -c {in}", "tcc -o {obj}", "tcc {in} {obj} {asm}"};

    for (size_t i = 0; i < G_N_ELEMENTS(HALVES); i++)
        expect_error(CHECK("void f(int);", "x86_64", "-c", HALVES[i]), 2, "needs {in}, and either");
}

TEST(compilers_that_never_meet_are_pointed_out)
{
    Ran ran = CROSSCALL("check", write_file("f.h", "void f(int);"), "-c", X86_GCC, "-c", ARM_GCC);

    assert_status(ran, 0);
    assert_contains(ran.err, "'" ARM_GCC "' is the only compiler for aarch64");
}

TEST(a_crash_is_told_without_its_line)
{
    Ran ran = CHECK("void f(struct { long double a; });", "x86_64", "-c", "pcc");

    assert_string_equal(member(only_finding(ran), "kind"), "compiler-crash");
    assert_contains(ran.out, "pcc: internal compiler error\n");
}

TEST(a_rejection_is_told_in_the_compilers_words)
{
    write_file("cc", "#!/bin/sh\n"
                     "grep -q 'short' \"$1\" || exec tcc -c \"$1\" -o \"$2\"\n"
                     "echo \"$1, line 3: no shorts\"; echo 'error: pass 1 failed'; exit 1\n");
    Ran ran = CHECK("void f(short); void g(int);", "x86_64", "-c", "./cc {in} {obj}");

    assert_status(ran, 0);
    assert_contains(member(ran.report, "skipped"), "\"rejected: no shorts\"");
}

TEST(probes_are_cached_from_one_second_to_the_next)
{
    write_file("cc", "#!/bin/sh\necho \"$*\" >>arguments\nexec pcc \"$@\"\n");
    assert_status(CHECK("void f(int);", "x86_64", "-c", "./cc"), 0);
    run_shell("grep probe arguments && rm arguments && sleep 1");
    assert_status(CHECK("void f(int);", "x86_64", "-c", "./cc"), 0);
    assert_null(strstr(read_file("arguments"), "probe"));
}

/* No macro shows these flags. */
TEST(an_answer_is_cached_for_its_environment_alone)
{
    const char *side = write_file("./cc", "#!/bin/sh\nexec clang \"$@\"\n");
    const char *header = "void f(_Complex int); void g(int);";

    g_setenv("CCC_OVERRIDE_OPTIONS", "x-w +-Werror=gnu-complex-integer", TRUE);
    Ran ran = CHECK(header, "x86_64", "-c", side);

    g_unsetenv("CCC_OVERRIDE_OPTIONS");
    assert_contains(ran.err, "note: CCC_OVERRIDE_OPTIONS changes");
    assert_contains(member(ran.report, "skipped"), "a complex integer is not supported");
    assert_string_equal(member(CHECK(header, "x86_64", "-c", side).report, "skipped"), "[]");
}

TEST(tcc_has_its_library_whatever_its_flags)
{
    Ran ran = CHECK(AGREED, "x86_64", "-c", "tcc -O2");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "skipped"), "[]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(pcc_is_blamed_for_its_fault_alone),
        PROGRAM_TEST(an_unidentified_compiler_gets_no_flags_and_standard_c),
        PROGRAM_TEST(however_it_fails_on_an_extension_it_only_lacks_it),
        PROGRAM_TEST(a_flexible_array_is_measured_in_standard_c),
        PROGRAM_TEST(its_reproducer_is_standard_c),
        PROGRAM_TEST(a_template_can_bring_its_own_library),
        PROGRAM_TEST(a_helper_of_any_name_costs_only_its_side),
        PROGRAM_TEST(bad_assembly_counts_against_its_side_alone),
        PROGRAM_TEST(a_compiler_error_is_a_crash_unless_it_follows_a_complaint),
        PROGRAM_TEST(half_a_template_is_bad_usage),
        PROGRAM_TEST(compilers_that_never_meet_are_pointed_out),
        PROGRAM_TEST(a_crash_is_told_without_its_line),
        PROGRAM_TEST(a_rejection_is_told_in_the_compilers_words),
        PROGRAM_TEST(probes_are_cached_from_one_second_to_the_next),
        PROGRAM_TEST(an_answer_is_cached_for_its_environment_alone),
        PROGRAM_TEST(tcc_has_its_library_whatever_its_flags),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
