/* Each answer is worked out from AAPCS64. */
#include "tests/support/engine.h"

#define SEVEN(type) #type ", " #type ", " #type ", " #type ", " #type ", " #type ", " #type ", "
#define X0_TO_X6 "x0, x1, x2, x3, x4, x5, x6, "
#define V0_TO_V6 "v0, v1, v2, v3, v4, v5, v6, "

static void expect(const char *text, const char *placement)
{
    assert_placement("aarch64", text, placement);
}

TEST(homogeneous_aggregates_and_near_misses)
{
    expect("typedef struct { float a, b[2]; } T; T f(T);", "v0:v1:v2 -> v0:v1:v2");
    expect("void f(union { double a; double b[4]; });", "v0:v1:v2:v3");
    expect("void f(struct { _Float16 a; __bf16 b; });", "v0:v1");
    expect("void f(struct { float a; int : 0; float b; });", "v0:v1");
    expect("void f(struct { float a[5]; });", "[x0]");
    expect("void f(struct { float a; double b; });", "x0:x1");
    expect("void f(struct { _Alignas(8) float a; });", "x0");
}

TEST(nothing_is_split_and_no_register_is_used_afterwards)
{
    expect("void f(" SEVEN(long) "struct { long a, b; }, long);", X0_TO_X6 "stack+0, stack+16");
    expect("void f(" SEVEN(double) "_Complex float, float);", V0_TO_V6 "stack+0, stack+8");
}

TEST(only_natural_alignment_counts)
{
    expect("void f(int, __int128);", "x0, x2:x3");
    expect("void f(int, struct { _Alignas(16) long a; });", "x0, x2:x3");
    expect("void f(int, struct __attribute__((aligned(16))) { long a; });", "x0, x1:x2");
    expect("void f(" SEVEN(double) "double, float, struct { _Alignas(32) double a[4]; });",
           V0_TO_V6 "v7, stack+0, stack+16");
    expect("void f(" SEVEN(
               double) "double, float, struct __attribute__((packed)) { long double a; });",
           V0_TO_V6 "v7, stack+0, stack+8");
}

TEST(large_values_go_by_reference)
{
    expect("int f(const char *, __builtin_va_list);", "x0, [x1] -> x0");
    expect("typedef struct { char a[17]; } T; T f(T, long);", "[x0], x1 -> [x8]");
    expect("void f(" SEVEN(long) "long, _BitInt(129));", X0_TO_X6 "x7, [stack+0]");
}

TEST(silent_on_what_is_no_machine_type)
{
    expect("typedef short V __attribute__((vector_size(4))); V f(void);", "-> ?");
    expect("void f(struct { float a; float b[]; });", "?");
    expect("void f(struct { long a; float b[]; });", "x0");
}

TEST(an_aligned_empty_composite_is_open_only_at_an_odd_register)
{
    expect("typedef struct { __int128 z[0]; } E; E f(E, long, E);", "-, x0, ? -> -");
}

TEST(layouts)
{
    assert_layout("aarch64", "void f(struct { int a : 8; char b[7]; });", "8/4 0 8");
    assert_layout("aarch64", "void f(struct { char a; long : 3; });", "8/8 0");
    assert_layout("aarch64", "void f(struct { char a; _BitInt(65) b; });", "32/16 0 128");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(homogeneous_aggregates_and_near_misses),
        cmocka_unit_test(nothing_is_split_and_no_register_is_used_afterwards),
        cmocka_unit_test(only_natural_alignment_counts),
        cmocka_unit_test(large_values_go_by_reference),
        cmocka_unit_test(silent_on_what_is_no_machine_type),
        cmocka_unit_test(an_aligned_empty_composite_is_open_only_at_an_odd_register),
        cmocka_unit_test(layouts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
