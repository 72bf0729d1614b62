/* Each answer is worked out from the RISC-V ELF psABI. */
#include "tests/support/engine.h"
#include "tests/support/program.h"

#define SEVEN(type) #type ", " #type ", " #type ", " #type ", " #type ", " #type ", " #type ", "
#define LONGS SEVEN(long)
#define DOUBLES SEVEN(double)
#define A0_TO_A6 "a0, a1, a2, a3, a4, a5, a6, "
#define FA0_TO_FA6 "fa0, fa1, fa2, fa3, fa4, fa5, fa6, "
#define VARIADIC(named, others) "void f(" named "...); void crosscall_varargs_f(" others ");"

static void expect(const char *text, const char *placement)
{
    assert_placement("riscv64", text, placement);
}

TEST(structs_are_flattened)
{
    expect("void f(struct { struct { float f[1]; } a[2]; }, _Complex double);", "fa0:fa1, fa2:fa3");
    expect("typedef struct { char a; double b; } T; T f(long, T);", "a0, a1:fa0 -> a0:fa0");
    expect("void f(struct { float a; __int128 b : 20; });", "fa0:a0");
    expect("void f(struct { float a; int : 8; }, struct { float a, b; int : 8; });",
           "fa0:a0, a1:a2");
    expect("void f(struct { float a; _Alignas(64) _Float16 b; });", "fa0:fa1");
    expect("void f(struct { struct {} e[9]; float a; int : 0; union {} u; int z[0]; });", "fa0");
}

TEST(near_misses_follow_the_integer_convention)
{
    expect("void f(struct { float a[3]; }, struct { int a, b; });", "a0:a1, a2");
    expect("void f(struct { float a; void *b; });", "a0:a1");
    expect("void f(union { float a; }, struct { union { float a; } u; });", "a0, a1");
    expect("void f(int, long double, struct { float a; __int128 b; });", "a0, a1:a2, [a3]");
    expect("void f(float __attribute__((vector_size(8))), struct {}, int);", "a0, -, a1");
}

TEST(reals_fall_back_to_integer_registers)
{
    expect("void f(" DOUBLES "_Complex float, float, float);", FA0_TO_FA6 "a0, fa7, a1");
    expect("void f(" LONGS "long, struct { float a; int b; }, float);",
           A0_TO_A6 "a7, stack+0, fa0");
}

TEST(a_value_is_split_between_a7_and_the_stack)
{
    expect("void f(" LONGS "__int128, __int128, char);", A0_TO_A6 "a7:stack+0, stack+16, stack+32");
    expect("void f(" LONGS "struct { int a[3]; }, int);", A0_TO_A6 "a7:stack+0, stack+8");
}

TEST(variadic_arguments_take_aligned_pairs)
{
    expect(VARIADIC("int, ", "long double, double, struct { double a, b; }"),
           "a0, a2:a3, a4, a5:a6");
    expect(VARIADIC(LONGS, "__int128, int"), A0_TO_A6 "stack+0, stack+16");
    expect(VARIADIC("int, ", "_Complex long double"), "a0, [a1]");
}

TEST(large_values_go_by_reference)
{
    expect("typedef struct { char a[17]; } T; T f(T, long);", "[a1], a2 -> [a0]");
    expect("void f(" LONGS "long, _BitInt(129));", A0_TO_A6 "a7, [stack+0]");
}

static void expect_widening(const char *type, const char *expected)
{
    g_autoptr(Arena) arena = arena_new();
    const Target *target = target_find("riscv64");
    g_autoptr(Layouts) layouts = layouts_new(target);
    const Signature *signature = parse_one(arena, "riscv64", JOIN(arena, "void f(", type, ");"));
    const ValuePlacement *value =
        &abi_place(arena, layouts, target->variants, signature)->values[FIRST_ARGUMENT];
    g_autoptr(GString) found = g_string_new(NULL);

    for (unsigned i = 0; i < value->widening_count; i++) {
        const Widening *widening = &value->widenings[i];

        g_string_append_printf(found, "%s %u to %u at %u",
                               widening->extension == EXTEND_SIGN ? "sign" : "zero",
                               widening->value_bits, 8 * (unsigned)widening->size_bytes,
                               (unsigned)widening->offset_bytes);
    }
    assert_string_equal(found->str, expected);
}

TEST(narrow_integers_are_widened)
{
    expect_widening("char", "zero 8 to 64 at 0");
    expect_widening("enum : char { A }", "zero 8 to 64 at 0");
    expect_widening("short", "sign 16 to 64 at 0");
    expect_widening("unsigned", "sign 32 to 64 at 0");
    expect_widening("unsigned _BitInt(32)", "sign 32 to 64 at 0");
    expect_widening("unsigned _BitInt(33)", "zero 33 to 64 at 0");
    expect_widening("_BitInt(65)", "sign 65 to 128 at 0");
    expect_widening("struct { int a; _BitInt(9) b; }", "sign 9 to 16 at 4");
    expect_widening("struct { float a; int b; }", "");
}

TEST(silent_where_the_document_is)
{
    expect("void f(struct { float a; struct { int : 8; } b[2]; });", "?");
    expect("void f(struct { float a; union { int : 8; } b; });", "?");
    expect("void f(struct { float a; float b[]; });", "?");
    expect("void f(struct { long a; float b[]; });", "a0");
    expect("void f(" DOUBLES "double, struct { _Alignas(16) float a; });", FA0_TO_FA6 "fa7, ?");
    expect("typedef long T __attribute__((aligned(16))); " VARIADIC("T, ", "T"), "a0, ?");
}

TEST(an_enum_is_an_int)
{
    expect("enum e { A }; enum e f(enum e, struct { float a; enum e b; });", "a0, fa0:a1 -> a0");
    expect_widening("enum { A }", "sign 32 to 64 at 0");
    assert_layout("riscv64", "void f(enum { A });", "4/4");
    assert_layout("riscv64", "void f(enum { A = 1L << 32 });", "8/8");
}

TEST(layouts)
{
    assert_layout("riscv64", "void f(struct { short x : 10, y : 12; });", "4/2 0 16");
    assert_layout("riscv64", "void f(struct { char a; long : 3; });", "2/1 0");
    assert_layout("riscv64", "void f(struct { char a; _BitInt(65) b; });", "32/16 0 128");
    assert_layout("riscv64", "void f(struct { char a; int b __attribute__((vector_size(16))); });",
                  "20/4 0 32");
}

TEST(the_engine_runs_against_compilers_and_blames_by_the_rule)
{
    Ran ran =
        CHECK("typedef struct { float a; short b; } S; typedef struct { long a[3]; } B;"
              "typedef struct { int a[3]; } P; typedef struct { float a, b; int z[0]; } Z;"
              "S g(unsigned, signed char, float, S, B, _Bool, unsigned short, long, P, int, B);"
              "B h(int, ...); void crosscall_varargs_h(long double, double, P);"
              "void f(Z);",
              "riscv64", "-c", "gcc=riscv64-linux-gnu-gcc-12 -O2", "-c", "clang-22 -O2");
    const json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "functions"), "[\"f\"]");
    assert_string_equal(member(finding, "at_fault"), "[\"gcc\"]");
    assert_contains(member(finding, "rule"), "zero-length arrays");
    assert_contains(member(finding, "table"), "fa0");
}

/* Assembler macros make gcc zero-extend where it means to sign-extend. */
TEST(an_unsigned_int_that_is_not_sign_extended_is_caught)
{
    g_autofree char *macros = g_canonicalize_filename(
        write_file("macros.h", "__asm__(\".macro sext.w a, b; slli \\\\a, \\\\b, 32; \"\n"
                               "        \"srli \\\\a, \\\\a, 32; .endm\");\n"),
        NULL);
    Ran ran = CHECK("void f(unsigned);", "riscv64", "--no-reduce", "-c",
                    format("gcc=riscv64-linux-gnu-gcc -O0 -include '%s'", macros));

    assert_true(has_pair(only_finding(ran), "gcc", "engine"));
    assert_contains(member(only_finding(ran), "pairs"), "was not extended");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_are_flattened),
        cmocka_unit_test(near_misses_follow_the_integer_convention),
        cmocka_unit_test(reals_fall_back_to_integer_registers),
        cmocka_unit_test(a_value_is_split_between_a7_and_the_stack),
        cmocka_unit_test(variadic_arguments_take_aligned_pairs),
        cmocka_unit_test(large_values_go_by_reference),
        cmocka_unit_test(narrow_integers_are_widened),
        cmocka_unit_test(silent_where_the_document_is),
        cmocka_unit_test(an_enum_is_an_int),
        cmocka_unit_test(layouts),
        PROGRAM_TEST(the_engine_runs_against_compilers_and_blames_by_the_rule),
        PROGRAM_TEST(an_unsigned_int_that_is_not_sign_extended_is_caught),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
