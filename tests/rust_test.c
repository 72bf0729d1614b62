/* rustc as a side. */
#include "tests/support/program.h"

static const char EVERY_KIND[] =
    "enum e { LOW = -1, HIGH = 7 }; enum __attribute__((packed)) small { SMALL = 200 };\n"
    "enum wide { WIDE = 1L << 40 };\n"
    "struct nest { char c; union { float f; struct { short s; enum e e; }; }; _Bool b[2][3]; };\n"
    "struct __attribute__((packed)) tight { char c; double d; };\n"
    "struct __attribute__((aligned(32))) loose { float f; };\n"
    "#pragma pack(2)\nstruct two { char c; long l; };\n#pragma pack()\n"
    "signed char narrow(_Bool, char, unsigned char, short, unsigned short, int, unsigned);\n"
    "enum small enums(enum e, enum small, enum wide);\n"
    "struct nest records(struct nest, struct tight, struct loose, struct two, struct {});\n"
    "__int128 wide(long, long, long, long, long, unsigned __int128, void *, void (*)(void));\n"
    "void fixed(long, double); void variadic(long, ...); void "
    "crosscall_varargs_variadic(double);\n";

TEST(rustc_agrees_with_gcc_on_all_that_rust_can_say)
{
    Ran ran = CHECK(EVERY_KIND, "x86_64", "-c", X86_GCC, "-c", "rustc", "-c", "rustc -O");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "6");
    assert_string_equal(member(ran.report, "skipped"), "[]");
}

TEST(what_rust_cannot_say_is_skipped_with_a_reason)
{
    Ran ran = CHECK("void a(struct { char c; int i __attribute__((packed)); });\n"
                    "void b(struct __attribute__((packed, aligned(4))) { char c; int i; });\n"
                    "void c(long double); void d(union {}); void e(int);",
                    "x86_64", "-c", X86_GCC, "-c", "rustc");

    assert_status(ran, 0);
    assert_contains(member(ran.report, "skipped"), "cannot align or pack a single member");
    assert_contains(member(ran.report, "skipped"), "no packed type that is aligned");
    assert_contains(member(ran.report, "skipped"), "long double is not supported");
    assert_contains(member(ran.report, "skipped"), "no empty union");
}

/* A rustc with a fault: it compiles its source as this command of sed leaves it. */
static const char *write_faulty(const char *edit)
{
    return write_file("./faulty", format("#!/bin/sh\n"
                                         "for word; do\n"
                                         "    shift\n"
                                         "    case $word in *.rs)\n"
                                         "        copy=$(mktemp -d -p '%s')/${word##*/}\n"
                                         "        sed '%s' \"$word\" >\"$copy\" && word=$copy\n"
                                         "    esac\n"
                                         "    set -- \"$@\" \"$word\"\n"
                                         "done\n"
                                         "exec rustc \"$@\"\n",
                                         g_strchomp((char *)run_shell("pwd")), edit));
}

TEST(a_wrong_variadic_call_is_blamed_and_reproduced_in_rust)
{
    const char *faulty = write_faulty("s/, [.][.][.])/, a1: f64)/");
    Ran ran = CHECK("void v(long, ...); void crosscall_varargs_v(double);", "x86_64", "-c", X86_GCC,
                    "-c", format("r=%s", faulty));
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "at_fault"), "[\"r\"]");
    assert_true(has_pair(finding, "r", "engine"));
    assert_false(has_pair(finding, "engine", "r"));
    assert_contains(read_file(finding_file(finding, "caller.rs")), "fn callee(a0: c_long, ...);");
    assert_int_equal(run_reproducer(finding, "CALLER_CC=").status, 1);
    assert_int_equal(run_reproducer(finding, "CALLER_CC=rustc").status, 0);
}

TEST(a_wrong_layout_is_blamed_and_reproduced_in_rust)
{
    const char *faulty = write_faulty("s/repr(C)/repr(C, packed)/");
    Ran ran = CHECK("void f(struct { char c; long l; });", "x86_64", "-c", X86_GCC, "-c",
                    format("r=%s", faulty));
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "kind"), "layout");
    assert_string_equal(member(finding, "at_fault"), "[\"r\"]");
    assert_int_equal(run_reproducer(finding, "CALLEE_CC=").status, 1);
    assert_int_equal(run_reproducer(finding, "CALLEE_CC=rustc").status, 0);
}

TEST(a_side_with_no_callee_has_one_row)
{
    Ran ran = CROSSCALL("explain", "long v(int, ...); void crosscall_varargs_v(double);",
                        "--target", "x86_64", "-c", "rustc");

    assert_status(ran, 0);
    assert_true(g_regex_match_simple("\n +rustc +rdi +xmm0 +rax\n", ran.out, 0, 0));
}

TEST(a_target_without_core_is_a_note_unless_it_is_named)
{
    const char *lacking = write_file("./lacking", "#!/bin/sh\n"
                                                  "case \"$*\" in *aarch64*)\n"
                                                  "    set -- --sysroot . \"$@\"\n"
                                                  "esac\n"
                                                  "exec rustc \"$@\"\n");
    Ran ran = CROSSCALL("check", write_file("f.h", "int f(int);"), "--out", "out", "-c", lacking);

    assert_status(ran, 0);
    assert_contains(ran.err, "note: './lacking' cannot take part on aarch64: it has no `core`");
    expect_error(CHECK("int f(int);", "aarch64", "-c", ARM_GCC, "-c", lacking), 3,
                 "rustup target add aarch64-unknown-linux-gnu");
}

TEST(an_old_rustc_is_refused)
{
    const char *old = write_file("./old", "#!/bin/sh\necho rustc 1.63.0\n");

    expect_error(CHECK("int f(int);", "x86_64", "-c", old), 3,
                 "is rustc 1.63.0, and the oldest that works is 1.77");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(rustc_agrees_with_gcc_on_all_that_rust_can_say),
        PROGRAM_TEST(what_rust_cannot_say_is_skipped_with_a_reason),
        PROGRAM_TEST(a_wrong_variadic_call_is_blamed_and_reproduced_in_rust),
        PROGRAM_TEST(a_wrong_layout_is_blamed_and_reproduced_in_rust),
        PROGRAM_TEST(a_side_with_no_callee_has_one_row),
        PROGRAM_TEST(a_target_without_core_is_a_note_unless_it_is_named),
        PROGRAM_TEST(an_old_rustc_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
