/* Each answer is worked out from the psABI. */
#include "tests/support/engine.h"

#define VECTOR(name, type, bytes)                                                                  \
    "typedef " #type " " #name " __attribute__((vector_size(" #bytes ")));"
#define FIVE_LONGS "long, long, long, long, long, "

static void expect(const char *text, const char *placement)
{
    assert_placement("x86_64", text, placement);
}

TEST(the_documents_own_example)
{
    assert_placement(
        "x86_64/avx512",
        VECTOR(M256, float, 32)
            VECTOR(M512, float, 64) "typedef struct { int a, b; double d; } S;"
                                    "void f(int, int, S, int, int, long double, double, M256, "
                                    "M512, double, int, int, int);",
        "rdi, rsi, rdx:xmm0, rcx, r8, stack+0, xmm1, ymm2, zmm3, xmm4, r9, stack+16, stack+24");
}

TEST(spilled_pair_leaves_r9_free)
{
    expect("void f(" FIVE_LONGS "struct { long a, b; }, int);",
           "rdi, rsi, rdx, rcx, r8, stack+0, r9");
    expect("void f(" FIVE_LONGS "long, struct { double a; long b; }, double);",
           "rdi, rsi, rdx, rcx, r8, r9, stack+0, xmm0");
}

TEST(int128_is_aligned_on_the_stack_and_bitint_is_not)
{
    expect("void f(" FIVE_LONGS "long, char, __int128);",
           "rdi, rsi, rdx, rcx, r8, r9, stack+0, stack+16");
    expect("void f(" FIVE_LONGS "long, char, _BitInt(128));",
           "rdi, rsi, rdx, rcx, r8, r9, stack+0, stack+8");
}

TEST(memory_result_takes_rdi)
{
    expect("struct { char a[17]; } f(int);", "rsi -> [rdi]");
    expect("struct { double a; long b; } f(int);", "rdi -> xmm0:rax");
}

TEST(x87_is_passed_in_memory_and_returned_in_registers)
{
    expect("long double f(long double);", "stack+0 -> st0");
    expect("_Complex long double f(_Complex long double, long double);",
           "stack+0, stack+32 -> st0:st1");
    expect("struct { long double a; } f(void);", "-> st0");
    expect("struct { _Complex long double a; } f(void);", "-> [rdi]");
}

TEST(classes_merge_and_are_cleaned_up)
{
    expect("void f(union { float a; int b; });", "rdi");
    expect("void f(union { long double a; long b; });", "stack+0");
    expect("void f(union { long double a; long b[2]; });", "rdi:rsi");
    expect("void f(union { long double a; double b[2]; });", "stack+0");
    expect("void f(union { __float128 a; long b; });", "rdi:xmm0");
    expect("void f(struct { __float128 a; });", "xmm0");
}

TEST(padding_and_what_has_no_size_take_no_register)
{
    expect("void f(struct { _Alignas(16) long a; }, long);", "rdi, rsi");
    expect("void f(struct { }, long);", "-, rdi");
    expect("void f(struct { float a; int : 0; float b; });", "xmm0");
    expect("void f(struct { float a; int b[]; });", "xmm0");
}

TEST(unaligned_field_means_memory)
{
    expect("typedef struct __attribute__((packed)) { short a; char b; } E; void f(struct { E e[2]; "
           "});",
           "stack+0");
    expect("void f(struct __attribute__((packed)) { long a; int b; });", "rdi:rsi");
}

TEST(wide_vectors_depend_on_the_variant_and_on_being_named)
{
    static const char TEXT[] =
        VECTOR(V, float, 32) "V f(V, ...); void crosscall_varargs_f(V, double);";

    assert_placement("x86_64/sse", TEXT, "stack+0, stack+32, xmm0 -> [rdi]");
    assert_placement("x86_64/avx", TEXT, "ymm0, stack+0, xmm1 -> ymm0");
    assert_placement("x86_64/avx", VECTOR(V, float, 64) "void f(V);", "stack+0");
}

TEST(silent_only_where_the_readings_differ)
{
    expect("void f(struct { float a; int : 8; });", "?");
    expect("void f(struct { int a; int : 8; });", "rdi");
    expect("void f(struct { int a; struct __attribute__((packed)) { long b[0]; } c; });", "?");
    expect("void f(_Atomic long);", "?");
    expect(VECTOR(V, char, 4) "void f(V);", "?");
}

TEST(layouts)
{
    assert_layout("x86_64", "void f(struct { char a; int b : 30; long c : 3; short d; });",
                  "16/8 0 32 64 80");
    assert_layout("x86_64", "void f(struct { char a; long : 3; });", "2/1 0");
    assert_layout("x86_64", "void f(struct { char a; _BitInt(65) b; });", "24/8 0 64");
    assert_layout("x86_64", "#pragma pack(2)\nstruct s { char a; long b; }; void f(struct s);",
                  "10/2 0 16");
    assert_layout("x86_64", "void f(enum __attribute__((packed)) { A = -129 });", "2/2");
    assert_layout("x86_64", "void f(struct __attribute__((ms_struct)) { int a : 1; });", "?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_documents_own_example),
        cmocka_unit_test(spilled_pair_leaves_r9_free),
        cmocka_unit_test(int128_is_aligned_on_the_stack_and_bitint_is_not),
        cmocka_unit_test(memory_result_takes_rdi),
        cmocka_unit_test(x87_is_passed_in_memory_and_returned_in_registers),
        cmocka_unit_test(classes_merge_and_are_cleaned_up),
        cmocka_unit_test(padding_and_what_has_no_size_take_no_register),
        cmocka_unit_test(unaligned_field_means_memory),
        cmocka_unit_test(wide_vectors_depend_on_the_variant_and_on_being_named),
        cmocka_unit_test(silent_only_where_the_readings_differ),
        cmocka_unit_test(layouts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
