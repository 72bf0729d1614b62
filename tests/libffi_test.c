/* libffi as a side. The faults are those of 3.4.4. */
#include "gen/call/call.h"
#include "tests/support/engine.h"
#include "tests/support/program.h"

static const char EVERY_KIND[] =
    "enum e { LOW = -1, HIGH = 7 }; enum __attribute__((packed)) small { SMALL = 200 };\n"
    "struct nest { char c[3]; struct { short s[2][2]; enum e e; }; long double l; _Bool b; };\n"
    "signed char narrow(_Bool, char, unsigned char, short, unsigned short, int, enum small);\n"
    "struct nest records(struct nest, struct { float f[3]; }, void *, void (*)(void));\n"
    "_Complex long double parts(_Complex float, _Complex double, long double);\n"
    "float variadic(int, ...); void crosscall_varargs_variadic(double, struct nest, long);\n"
    "void nothing(void);\n";

TEST(libffi_agrees_with_gcc_and_skips_what_it_cannot_describe)
{
    Ran ran = CHECK(EVERY_KIND, "x86_64", "-c", X86_GCC, "-c", "libffi");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "5");
    assert_string_equal(member(ran.report, "skipped"), "[]");
    ran = CHECK("void f(union { int a; }); void g(struct { char a[5000]; }); void h(int);",
                "x86_64", "-c", X86_GCC, "-c", "libffi");
    assert_status(ran, 0);
    assert_contains(member(ran.report, "skipped"), "union is not supported");
    assert_contains(member(ran.report, "skipped"), "too long to spell out");
}

TEST(ffi_call_is_blamed_for_its_wrong_argument)
{
    Ran ran = CHECK("int g(long, long, long, long, long, float, struct { long a; double b; });",
                    "x86_64", "-c", X86_GCC, "-c", "libffi");
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "at_fault"), "[\"libffi\"]");
    assert_true(has_pair(finding, "libffi", X86_GCC));
    assert_false(has_pair(finding, X86_GCC, "libffi"));
    assert_contains(read_file(finding_file(finding, "caller.c")), "ffi_call(");
    assert_int_equal(run_reproducer(finding, "CALLER_CC=").status, 1);
}

TEST(a_reproducer_has_a_closure_as_its_callee)
{
    Ran ran = CHECK("struct { long a; } f(short);", "x86_64", "-c", X86_GCC " -fpcc-struct-return",
                    "-c", "libffi");
    json_t *finding = only_finding(ran);

    assert_contains(read_file(finding_file(finding, "callee.c")), "ffi_prep_closure_loc(");
    assert_int_equal(run_reproducer(finding, "CALLER_CC=").status, 1);
    assert_int_equal(run_reproducer(finding, "CALLER_CC=" X86_GCC).status, 0);
}

/* No libffi for s390x is installed, so C that keeps the integer narrow stands in for the closure.
 */
TEST(a_big_endian_reproducer_expects_the_narrow_integer_that_it_sends)
{
    g_autoptr(Arena) arena = arena_new();
    Showing showing = {{target_find("s390x"), &BASE_VARIANT},
                       SYMPTOM_VALUE,
                       .caller_language = LANGUAGE_C,
                       .callee_language = LANGUAGE_LIBFFI};
    Sources sources =
        call_reproduce(arena, case_of(parse_one(arena, "s390x", "void f(short);")), &showing);

    write_file("signature.h", sources.header);
    write_file("caller.c", sources.caller);
    write_file("callee.c", "extern short got_a0;\nvoid f(short a0) { got_a0 = a0; }\n");
    run_shell("s390x-linux-gnu-gcc -static caller.c callee.c -o test && qemu-s390x test");
}

/* A side whose ffi.h ends in this text. */
static const char *libffi_with(const char *text)
{
    run_shell("mkdir 'my ffi' && cp \"$(" X86_GCC " -print-file-name=libffi.a)\" 'my ffi'");
    write_file("my ffi/ffi.h", format("#include_next <ffi.h>\n%s\n", text));
    return "mine=libffi -I './my ffi' 'my ffi/libffi.a'";
}

TEST(the_layout_is_libffis_own)
{
    Ran ran = CHECK("void f(struct { char c; short s; });", "x86_64", "-c", X86_GCC, "-c",
                    libffi_with("#define ffi_type_sint16 ffi_type_sint32"));
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "kind"), "layout");
    assert_string_equal(member(finding, "at_fault"), "[\"mine\"]");
    assert_int_equal(run_reproducer(finding, "CALLEE_CC=").status, 1);
    assert_int_equal(run_reproducer(finding, "CALLEE_CC=" X86_GCC).status, 0);
}

TEST(a_refusal_is_a_finding)
{
    Ran ran = CHECK("void v(int, ...); void f(int);", "x86_64", "-c", X86_GCC, "-c",
                    libffi_with("#define ffi_prep_cif_var(...) FFI_BAD_TYPEDEF"));
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "functions"), "[\"v\"]");
    assert_string_equal(member(finding, "at_fault"), "[\"mine\"]");
    assert_contains(run_reproducer(finding, NULL).err, "libffi refuses the call");
}

TEST(a_library_that_does_not_fit_is_an_error)
{
    expect_error(CHECK("int f(int);", "aarch64", "-c", ARM_GCC, "-c", libffi_with("")), 3,
                 "'mine' cannot take part on aarch64");
    expect_error(CHECK("int f(int);", "x86_64", "-c", "libffi no/libffi.a"), 2,
                 "no/libffi.a does not exist");
    expect_error(CHECK("int f(int);", "x86_64", "-c", "libffi libffi.so.8"), 2,
                 "give the path of a static library");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(libffi_agrees_with_gcc_and_skips_what_it_cannot_describe),
        PROGRAM_TEST(ffi_call_is_blamed_for_its_wrong_argument),
        PROGRAM_TEST(a_reproducer_has_a_closure_as_its_callee),
        PROGRAM_TEST(a_big_endian_reproducer_expects_the_narrow_integer_that_it_sends),
        PROGRAM_TEST(the_layout_is_libffis_own),
        PROGRAM_TEST(a_refusal_is_a_finding),
        PROGRAM_TEST(a_library_that_does_not_fit_is_an_error),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
