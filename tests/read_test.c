#include "signature/print.h"
#include "tests/support/engine.h"

static void expect_on(const char *target, const char *text, const char *printed)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *found = print_header(parse_one(arena, target, text));

    assert_string_equal(found, printed);
}

static void expect(const char *text, const char *printed)
{
    expect_on("x86_64", text, printed);
}

static void expect_refusal(const char *text, const char *reason)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Declaration));

    assert_true(read_declarations(arena, &(Source){"test.h", text, "i686-linux-gnu"}, read, NULL));
    assert_null(g_array_index(read, Declaration, 0).signature);
    assert_contains(g_array_index(read, Declaration, 0).reason, reason);
}

TEST(parameters_decay_and_qualifiers_go)
{
    expect("const unsigned f(int a[3], char b(void), volatile _Bool c, __builtin_va_list d);",
           "typedef void (*T1)(void);\nunsigned f(void *a, T1 b, _Bool c, void *d);\n");
}

TEST(variadic_arguments_are_promoted)
{
    expect("void f(a, b) float a; char b; {}", "void f(double a, int b);\n");
    expect("void f(int, ...); void crosscall_varargs_f(char, float, _Atomic long, enum { A });",
           "void f(int a0, ...);\nvoid crosscall_varargs_f(int a1, double a2, long a3, int a4);\n");
}

TEST(an_implicit_int_is_read)
{
    expect("extern f();", "int f(void);\n");
}

TEST(alignment_expressions_are_evaluated)
{
    expect("#define N 2\nstruct s { _Alignas(long) char a; int b __attribute__((aligned(N * "
           "sizeof(long))));"
           "char c __attribute__((aligned)); }; void f(struct s x);",
           "typedef struct { _Alignas(8) char a; int b __attribute__((aligned(16))); "
           "char c __attribute__((aligned(16))); } s;\nvoid f(s x);\n");
}

TEST(a_message_is_no_attribute)
{
    expect(
        "enum __attribute__((deprecated(\"a : b\"))) e { A }; struct s { char c "
        "__attribute__((deprecated(\"use _Alignas(8)\"), aligned(2))); }; void f(enum e, struct "
        "s);",
        "typedef enum { e_max = 0 } e;\ntypedef struct { char c __attribute__((aligned(2))); } s;\n"
        "void f(e a0, s a1);\n");
}

TEST(an_enum_of_char_has_the_sign_of_the_target)
{
    expect_on("aarch64", "enum e : char { A = 200 }; void f(enum e);",
              "typedef enum : char { e_max = 200 } e;\nvoid f(e a0);\n");
}

TEST(an_attribute_after_a_star_stays_there)
{
    expect("void f(struct s { int *__attribute__((aligned(2))) a; __attribute__((aligned(2))) int "
           "*b; } x);",
           "typedef struct { void * __attribute__((aligned(2))) a; void *b "
           "__attribute__((aligned(2))); } s;\nvoid f(s x);\n");
}

TEST(pragma_pack_is_read_even_where_it_changes_nothing)
{
    expect(
        "#define BEGIN _Pragma(\"pack(push, 4)\")\nBEGIN\nstruct s { char a; };\n#pragma "
        "pack(pop)\nvoid f(struct s x);",
        "#pragma pack(push, 4)\ntypedef struct { char a; } s;\n#pragma pack(pop)\nvoid f(s x);\n");
}

TEST(a_bom_and_crlf_change_nothing)
{
    expect(
        "\xef\xbb\xbf#pragma pack(2)\r\nstruct s { /* caf\xe9 */\r\n long a; };\r\nvoid f(struct s "
        "x);\r\n",
        "#pragma pack(push, 2)\ntypedef struct { long a; } s;\n#pragma pack(pop)\nvoid f(s x);\n");
}

TEST(names_that_c_keeps_apart_do_not_collide)
{
    expect("struct stat { int a; }; int stat(struct stat, int a0);",
           "typedef struct { int a; } T1;\nint stat(T1 a0_, int a0);\n");
    expect("struct a0 { int x; }; void f(struct a0, struct a0);",
           "typedef struct { int x; } T1;\nvoid f(T1 a0, T1 a1);\n");
    expect("enum level { LOW }; enum level level_max(void);",
           "typedef enum { T1_max = 0 } T1;\nT1 level_max(void);\n");
    expect("enum e { A }; struct e_max { int x; }; void f(enum e, struct e_max);",
           "typedef enum { e_max = 0 } e;\ntypedef struct { int x; } T1;\nvoid f(e a0, T1 a1);\n");
}

static Dialect dialect_of(const char *text)
{
    g_autoptr(Arena) arena = arena_new();

    return features_dialect(signature_features(parse_one(arena, "x86_64", text)));
}

TEST(only_a_union_may_hold_a_flexible_struct_in_standard_c)
{
#define FLEXIBLE "struct s { int a, b[]; }; "
    assert_int_equal(dialect_of(FLEXIBLE "void f(union { struct s a; });"), DIALECT_ISO);
    assert_int_equal(dialect_of(FLEXIBLE "void f(struct { struct s a; });"), DIALECT_GNU);
    assert_int_equal(dialect_of(FLEXIBLE "void f(union { struct s a[1]; });"), DIALECT_GNU);
}

TEST(what_cannot_be_tested_has_a_reason)
{
    expect_refusal("struct s; void f(struct s);", "struct s is incomplete");
    expect_refusal("void f(struct { char a[1 << 20]; });", "larger than the limit");
    expect_refusal("__attribute__((fastcall)) void f(int);", "calling convention");
    expect_refusal("__attribute__((regparm(3))) void f(int);", "calling convention");
    expect_on("i686", "void f(__attribute__((regparm(3))) void (*p)(int));",
              "typedef void (*T1)(void);\nvoid f(T1 p);\n");
    expect_refusal("#pragma ms_struct on\nvoid f(struct { int a : 1; });", "pragma");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_decay_and_qualifiers_go),
        cmocka_unit_test(variadic_arguments_are_promoted),
        cmocka_unit_test(an_implicit_int_is_read),
        cmocka_unit_test(alignment_expressions_are_evaluated),
        cmocka_unit_test(a_message_is_no_attribute),
        cmocka_unit_test(an_enum_of_char_has_the_sign_of_the_target),
        cmocka_unit_test(an_attribute_after_a_star_stays_there),
        cmocka_unit_test(pragma_pack_is_read_even_where_it_changes_nothing),
        cmocka_unit_test(a_bom_and_crlf_change_nothing),
        cmocka_unit_test(names_that_c_keeps_apart_do_not_collide),
        cmocka_unit_test(only_a_union_may_hold_a_flexible_struct_in_standard_c),
        cmocka_unit_test(what_cannot_be_tested_has_a_reason),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
