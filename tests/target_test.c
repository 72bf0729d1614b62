/* Targets with no engine: 32 bits, big-endian, and those that only a compiler describes. */
#include <string.h>

#include "targets/layout.h"
#include "tests/support/program.h"

/* Debian's i686 compiler, under a triple that crosscall does not list. */
#define UNLISTED "i586-unknown-linux-gnu"
#define UNLISTED_LINK "i586-unknown-linux-gnu=i686-linux-gnu-gcc -static"

static const char VALUES[] =
    "struct bits { signed char c; int a : 3, : 0; unsigned b : 17; _Bool flag; };\n"
    "union any { long double x; double d; float f; _Bool flag; long long n; };\n"
    "short narrow(char, signed char, unsigned short, _Bool, int, unsigned long);\n"
    "long double wide(int, long long, float, long double, double _Complex);\n"
    "struct bits records(struct bits, union any);\n"
    "union any varies(int, ...);\n";

TEST(gcc_agrees_with_itself_where_there_is_no_engine)
{
    for (const Target *const *target = TARGETS; *target != NULL; target++) {
        if ((*target)->abi != NULL || (*target)->is_spirv)
            continue;
        Ran ran = CHECK(VALUES, (*target)->name, "-c", format("%s-gcc -O0", (*target)->triple),
                        "-c", format("%s-gcc -O2", (*target)->triple));

        assert_status(ran, 0);
        assert_string_equal(member(ran.report, "signatures"), "4");
        assert_string_equal(member(ran.report, "skipped"), "[]");
    }
}

TEST(each_row_gives_the_sizes_that_its_gcc_has)
{
    static const Scalar SCALARS[] = {SCALAR_LONG, SCALAR_DOUBLE, SCALAR_LONG_DOUBLE};
    static const char *const NAMES[] = {"long", "double", "long double"};

    for (const Target *const *target = TARGETS; *target != NULL; target++) {
        g_autoptr(Layouts) layouts = layouts_new(*target);
        const char *claims = format("_Static_assert((__BYTE_ORDER__ == 4321) == %d, \"\");\n",
                                    (*target)->is_big_endian);

        for (size_t i = 0; i < G_N_ELEMENTS(SCALARS); i++) {
            const Layout *layout = layout_of(layouts, type_scalar(SCALARS[i]));

            claims =
                format("%s_Static_assert(sizeof(%s) == %u && _Alignof(%s) == %u, \"\");\n", claims,
                       NAMES[i], (unsigned)layout->size_bytes, NAMES[i], layout->align_bytes);
        }
        bool is_spirv = (*target)->is_spirv;
        Ran ran = run_program(ARGV(is_spirv ? "clang-22" : format("%s-gcc", (*target)->triple),
                                   "-fsyntax-only", write_file("claims.c", claims),
                                   is_spirv ? "--target=spirv64-intel" : NULL));

        assert_status(ran, 0);
    }
}

/* The flag returns a small struct in registers, and not through a hidden pointer. */
TEST(a_mismatch_is_reduced_and_reproduced_without_blame)
{
    Ran ran = CHECK("struct pair { short a, b; }; struct pair f(double, char *, int);", "i686",
                    "-c", "memory=i686-linux-gnu-gcc", "-c",
                    "registers=i686-linux-gnu-gcc -freg-struct-return");
    json_t *finding = only_finding(ran);

    assert_status(ran, 1);
    assert_true(has_pair(finding, "memory", "registers"));
    assert_false(has_pair(finding, "memory", "memory"));
    assert_contains(member(finding, "declaration"), "f(void)");
    assert_string_equal(member(finding, "at_fault"), "[]");
    assert_string_equal(member(finding, "rule"), "null");
    ran = run_reproducer(finding, NULL);
    assert_status(ran, 1);
}

/* Each call from `integers` to `x87` leaves a value on the x87 stack, which holds eight. */
TEST(a_leaked_register_does_not_fail_the_next_pair)
{
    g_autoptr(GString) header = g_string_new(NULL);

    for (int i = 0; i < 12; i++)
        g_string_append_printf(header, "double f%d(void);\n", i);
    Ran ran =
        CHECK(header->str, "i686", "--no-reduce", "-c",
              "integers=i686-linux-gnu-gcc -mno-fp-ret-in-387", "-c", "x87=i686-linux-gnu-gcc");

    assert_int_equal(json_array_size(ran.findings), 12);
    for (size_t i = 0; i < json_array_size(ran.findings); i++)
        assert_false(has_pair(json_array_get(ran.findings, i), "x87", "x87"));
}

/* gcc prefers 8 bytes for a double, but the ABI's alignment is 4. */
TEST(a_preferred_alignment_is_no_difference)
{
    Ran ran = CHECK("long long f(double);", "i686", "-c", "i686-linux-gnu-gcc", "-c",
                    "template=i686-linux-gnu-gcc -c {in} -o {obj}");

    assert_status(ran, 0);
}

TEST(big_endian_bit_fields_are_counted_in_the_order_of_allocation)
{
    Ran ran = CROSSCALL("explain", "struct s { int a : 3, b : 30; } f(void)", "--target", "s390x",
                        "-c", "s390x-linux-gnu-gcc", "-c", "s390x-linux-gnu-gcc -fpack-struct");

    assert_status(ran, 0);
    assert_contains(ran.out, "32 for the caller, 3 for the callee");
}

/* clang 14 keeps this value in the first three of its four bytes. */
TEST(padding_that_is_not_known_is_not_compared)
{
    Ran ran = CHECK("struct s { _BitInt(17) a; }; void f(struct s); void g(int);", "s390x", "-c",
                    "clang-14");

    assert_status(ran, 0);
    assert_contains(member(ran.report, "skipped"), "the padding of _BitInt is not known");
}

/* gcc 12 loads this value with lpq from its frame. That needs 16 bytes of alignment, the stack has
 * 8, and the processor answers with SIGILL. */
TEST(a_fault_at_one_phase_of_an_8_byte_stack_is_found_and_reproduced)
{
    Ran ran = CHECK("typedef long V __attribute__((vector_size(16))); void f(_Atomic(V));", "s390x",
                    "-c", "gcc=s390x-linux-gnu-gcc -O2");
    json_t *finding = only_finding(ran);

    assert_string_equal(member(ran.report, "skipped"), "[]");
    assert_string_equal(member(finding, "at_fault"), "[\"gcc\"]");
    assert_string_equal(member(finding, "reduced"), "true");
    ran = run_reproducer(finding, NULL);
    assert_status(ran, 1);
}

/* gcc passes this by reference and clang in registers. At 16 bytes, gcc fails against itself. */
TEST(a_disagreement_is_not_reduced_to_a_fault_of_one_side)
{
    Ran ran = CHECK("typedef float V __attribute__((vector_size(8))); void f(int, _Atomic(V));",
                    "s390x", "-c", "s390x-linux-gnu-gcc -O2", "-c", "clang-14 -O2");
    json_t *finding = only_finding(ran);

    assert_contains(member(finding, "declaration"), "vector_size(8)");
    assert_string_equal(member(finding, "at_fault"), "[]");
    assert_string_equal(member(finding, "reduced"), "true");
}

TEST(an_unlisted_target_takes_its_facts_from_the_compiler)
{
    Ran ran = CROSSCALL("fuzz", "--count", "40", "--seed", "1", "--types", "iso", "--out", "out",
                        "--target", UNLISTED, "--link", UNLISTED_LINK, "-c", "i686-linux-gnu-gcc");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "40");
    assert_string_equal(member(ran.report, "skipped"), "[]");
    assert_contains(ran.out, UNLISTED);
}

TEST(a_cross_compiler_chooses_its_target)
{
    Ran ran = CROSSCALL("check", write_file("f.h", "int f(int);"), "-c", "s390x-linux-gnu-gcc",
                        "-c", "clang");

    assert_status(ran, 0);
    assert_contains(ran.out, "s390x: 1 signature checked");
    assert_null(strstr(ran.out, "x86_64"));
}

TEST(a_target_that_cannot_be_served_says_why)
{
    expect_error(CROSSCALL("fuzz", "--target", "vax-dec-ultrix"), 3, "vax-dec-ultrix-gcc");
    expect_error(CROSSCALL("fuzz", "--target", "../a-b"), 2, "unknown target");
    expect_error(CROSSCALL("explain", "void f(int)", "--target", "s390x"), 2, "-c");
    expect_error(CROSSCALL("fuzz", "--target", "ppc64le", "-c", "powerpc64le-linux-gnu-gcc -mbig"),
                 2, "does not compile for ppc64le");
}

TEST(doctor_lists_the_optional_targets)
{
    Ran ran = run_program(ARGV("env", "PATH=/nonexistent", CROSSCALL_PROGRAM, "doctor"));

    assert_contains(ran.out, "apt install gcc-s390x-linux-gnu libc6-dev-s390x-cross");
}

TEST(variables_that_are_meant_for_others_do_not_reach_the_tools)
{
    Ran ran =
        run_program(ARGV("env", "QEMU_VERSION=7.2", "DEPENDENCIES_OUTPUT=rules", CROSSCALL_PROGRAM,
                         "check", write_file("f.h", "int f(int);"), "-c", "s390x-linux-gnu-gcc"));

    assert_status(ran, 0);
    assert_false(file_exists("rules"));
}

TEST(a_choice_for_a_misspelt_target_is_pointed_out)
{
    Ran ran = CHECK("int f(int);", "x86_64", "-c", "tcc", "--run", "x86-64=false", "--run",
                    "s390x=false");

    assert_contains(ran.err, "'x86-64=false' is not used");
    assert_null(strstr(ran.err, "s390x"));
}

TEST(a_flag_that_only_looks_like_a_target_leaves_the_choice_open)
{
    Ran ran = CROSSCALL("doctor", "--target", "aarch64", "-c",
                        "clang -Xclang -target-feature -Xclang +neon");

    assert_status(ran, 0);
}

TEST(llc_and_rustc_are_aimed_at_the_hard_float_abi)
{
    write_file("llc", "#!/bin/sh\necho \"$*\" >>arguments\nexec llc-22 \"$@\"\n");
    Ran ran = CROSSCALL("doctor", "--suite", "ir", "--target", "riscv64", "--target", "armhf", "-c",
                        "./llc");

    assert_status(ran, 0);
    assert_contains(read_file("arguments"), "-mtriple=arm-linux-gnueabihf -mattr=+v7,+vfp3d16");

    /* Whether or not that target's `core` is installed. */
    write_file("rustc", "#!/bin/sh\necho \"$*\" >>arguments\nexec rustc \"$@\"\n");
    ran = CHECK("int f(int);", "riscv64", "-c", "./rustc");
    assert_contains(read_file("arguments"), "--target=riscv64gc-unknown-linux-gnu");
    assert_null(strstr(ran.err, "refuses"));
}

/* Whether or not they can be linked here. */
TEST(the_emulator_of_a_mips_triple_is_that_of_its_abi)
{
    static const char *const CASES[][2] = {{"mipsisa32r6el-linux-gnu", "runs: qemu-mipsel\n"},
                                           {"mips64el-linux-gnuabin32", "runs: qemu-mipsn32el\n"},
                                           {"mipsisa64r6-linux-gnuabi64", "runs: qemu-mips64\n"}};

    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const char *triple = CASES[i][0];
        Ran ran = CROSSCALL("doctor", "--target", triple, "-c", "clang-22", "--link",
                            format("%s=clang-22 --target=%s", triple, triple));

        assert_contains(ran.out, CASES[i][1]);
    }
}

/* As on MIPS, SIGBUS is 10 here, which the host calls SIGUSR1. */
TEST(a_signal_is_named_whatever_its_number_on_the_target)
{
    write_file("bus.h",
               "#define _GNU_SOURCE\n#include <signal.h>\n#undef SIGBUS\n#define SIGBUS 10\n");
    write_file("cc", "#!/bin/sh\nsed '/_callee(/{n;s/{/{ raise(SIGBUS);/}' \"$1\" |\n" X86_GCC
                     " -include bus.h -xc -c - -o \"$2\"\n");
    Ran ran = CROSSCALL("explain", "int f(int)", "--target", "x86_64", "-c", "./cc {in} {obj}",
                        "--link", "x86_64=" X86_GCC " -no-pie -include bus.h");

    assert_contains(ran.out, "the call crashes (Bus error)");
}

TEST(a_link_command_may_make_a_position_independent_program)
{
    Ran ran = CHECK("struct s { long a[9]; } f(struct s);", "x86_64", "-c", X86_GCC " -O2", "-c",
                    "clang", "--link", "x86_64=" X86_GCC);

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "skipped"), "[]");
}

TEST(a_code_model_that_a_wrapper_chooses_is_kept)
{
    write_file("cc", "#!/bin/sh\necho \"$*\" >>arguments\nexec " X86_GCC " -fPIC \"$@\"\n");
    Ran ran = CHECK("int f(int);", "x86_64", "-c", "./cc");

    assert_status(ran, 0);
    assert_null(strstr(read_file("arguments"), "-fno-pie"));
}

TEST(warnings_do_not_stop_a_reproducer)
{
    Ran ran = CHECK("struct s { long a; } f(void);", "x86_64", "-c",
                    X86_GCC " -Wall -Wextra -Werror -pedantic-errors -fpcc-struct-return");

    ran = run_reproducer(only_finding(ran), NULL);
    assert_status(ran, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(gcc_agrees_with_itself_where_there_is_no_engine),
        PROGRAM_TEST(each_row_gives_the_sizes_that_its_gcc_has),
        PROGRAM_TEST(a_mismatch_is_reduced_and_reproduced_without_blame),
        PROGRAM_TEST(a_leaked_register_does_not_fail_the_next_pair),
        PROGRAM_TEST(a_preferred_alignment_is_no_difference),
        PROGRAM_TEST(big_endian_bit_fields_are_counted_in_the_order_of_allocation),
        PROGRAM_TEST(padding_that_is_not_known_is_not_compared),
        PROGRAM_TEST(a_fault_at_one_phase_of_an_8_byte_stack_is_found_and_reproduced),
        PROGRAM_TEST(a_disagreement_is_not_reduced_to_a_fault_of_one_side),
        PROGRAM_TEST(an_unlisted_target_takes_its_facts_from_the_compiler),
        PROGRAM_TEST(a_cross_compiler_chooses_its_target),
        PROGRAM_TEST(a_target_that_cannot_be_served_says_why),
        PROGRAM_TEST(doctor_lists_the_optional_targets),
        PROGRAM_TEST(variables_that_are_meant_for_others_do_not_reach_the_tools),
        PROGRAM_TEST(a_choice_for_a_misspelt_target_is_pointed_out),
        PROGRAM_TEST(a_flag_that_only_looks_like_a_target_leaves_the_choice_open),
        PROGRAM_TEST(llc_and_rustc_are_aimed_at_the_hard_float_abi),
        PROGRAM_TEST(the_emulator_of_a_mips_triple_is_that_of_its_abi),
        PROGRAM_TEST(a_signal_is_named_whatever_its_number_on_the_target),
        PROGRAM_TEST(a_link_command_may_make_a_position_independent_program),
        PROGRAM_TEST(a_code_model_that_a_wrapper_chooses_is_kept),
        PROGRAM_TEST(warnings_do_not_stop_a_reproducer),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
