#include "signature/read.h"
#include "tests/support/program.h"

/* The names that a header gives, joined by spaces. */
static const char *selected(const char *path, const char *triple, const char *only)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Declaration));
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Source source = {path, NULL, triple, ARGV("-I."), only, .takes_callbacks = true};

    if (!read_declarations(arena, &source, read, &error))
        fail_msg("%s", error->message);
    for (unsigned i = 0; i < read->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? " " : "",
                               g_array_index(read, Declaration, i).name);
    return format("%s", names->str);
}

#define X86 "x86_64-linux-gnu"

TEST(a_header_owns_its_folder_and_its_unguarded_parts)
{
    run_shell("mkdir -p lib/sub lib2 && ln -s lib link");
    write_file("lib/near.h", "#pragma once\nvoid near(void);\n");
    write_file("lib/sub/deep.h", "#ifndef D\n#define D\nvoid deep(void);\n#endif\n");
    write_file("lib2/part.h", "void NAME(void);\n");
    write_file("lib2/inner.h", "void inner(void);\n");
    write_file("lib2/other.h",
               "#ifndef O\n#define O\n#include \"inner.h\"\nvoid other(void);\n#endif\n");
    write_file("lib/lib.h", "#include <assert.h>\n#include <stdio.h>\n#include \"near.h\"\n"
                            "#include <lib/sub/deep.h>\n#include <lib2/other.h>\n"
                            "#define NAME one\n#include <lib2/part.h>\n#undef NAME\n"
                            "#define NAME two\n#include <lib2/part.h>\nvoid own(void);\n");
    assert_string_equal(selected("lib/lib.h", X86, NULL), "near deep one two own");
    assert_string_equal(selected("link/lib.h", X86, NULL), "near deep one two own");
    assert_string_equal(selected("lib/lib.h", X86, "*ther"), "other");
}

TEST(a_system_header_does_not_own_its_neighbours)
{
    const char *stdlib = selected("/usr/include/stdlib.h", X86, NULL);

    assert_contains(stdlib, " ldiv ");
    assert_null(strstr(stdlib, "select"));
    assert_contains(selected("/usr/include/math.h", "aarch64-linux-gnu", NULL), " sinl ");
}

/* libclang finds the first as ./libgen.h, and the folder is nobody's own. */
TEST(a_file_is_the_same_under_any_name)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Declaration));

    run_shell("ln -s /usr/include/libgen.h /usr/include/utime.h .");
    assert_true(read_declarations(
        arena,
        &(Source){"utime.h", NULL, X86, .named = ARGV("libgen.h", "utime.h"), .is_joint = true},
        read, NULL));
    assert_string_equal(g_array_index(read, Declaration, 0).name, "dirname");
}

TEST(callbacks_are_named_after_their_owners)
{
    write_file("a.h", "typedef int (*visit)(long); typedef int plain(short);\n"
                      "typedef struct { visit known; union { int (*read)(char); }; } ops;\n"
                      "void sort(int (*compare)(int), void (*)(float), void (*done)(void));\n"
                      "extern void (*hooks[2])(int);\n");
    assert_string_equal(selected("a.h", X86, NULL),
                        "visit plain ops.read sort sort.compare sort.a1 hooks");
}

TEST(everyday_declarations_are_checked_and_the_rest_are_listed)
{
    Ran ran = CHECK("#include <stdarg.h>\n"
                    "struct opaque; struct T1 { const int a0; va_list crosscall_in; };\n"
                    "static inline int body(struct opaque *p) { return missing(p); }\n"
                    "#define DECLARE(name) long name(long)\nDECLARE(made);\n"
                    "int old(); int older(a) float a; { return 0; }\n"
                    "int list(const char *, va_list) __asm__(\"other\");\n"
                    "struct T1 crosscall_callee(struct T1 T1, int more, ...);\n"
                    "void by_value(struct opaque);\n",
                    "aarch64", "-c", ARM_GCC, "-c", "clang");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "6");
    assert_int_equal(json_array_size(json_object_get(ran.report, "skipped")), 1);
    assert_contains(ran.out, "skipped by_value: struct opaque is incomplete");
}

#define TWINS                                                                                      \
    "struct a { int x; } one(void); struct b { int y; } two(void);"                                \
    "struct ops { struct a (*three)(void); }; void fine(int);"

TEST(functions_of_one_signature_are_each_counted_and_named)
{
    Ran ran = CHECK(TWINS, "x86_64", "-c", X86_GCC, "-c", X86_GCC " -fpcc-struct-return");

    assert_string_equal(member(ran.report, "signatures"), "4");
    assert_string_equal(member(only_finding(ran), "functions"), "[\"one\",\"two\",\"ops.three\"]");
    ran =
        CHECK(TWINS, "x86_64", "-c", X86_GCC, "-c", X86_GCC " -fpcc-struct-return", "--no-reduce");
    assert_int_equal(json_array_size(ran.findings), 3);
    assert_contains(member(finding_with(ran, "functions", "ops.three"), "declaration"),
                    "ops_three(void)");
}

TEST(a_header_may_rely_on_those_before_it)
{
    write_file("a.h", "#pragma once\ntypedef int handle; size_t a(FILE *);\n");
    write_file("b.h", "void b(handle);\n");
    write_file("c.h", "#include <stdio.h>\n#include \"a.h\"\n");
    Ran ran = CROSSCALL("check", "a.h", "b.h", "c.h", "--target", "x86_64", "-c", "clang", "--out",
                        "out");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "2");
    expect_error(CROSSCALL("check", "b.h", "a.h", "--target", "x86_64", "-c", "clang"), 2,
                 "b.h:1:");
}

static const char *count_in_library(void)
{
    return run_shell(CROSSCALL_PROGRAM " check lib/*.h --target x86_64 -c clang --out out");
}

TEST(many_files_are_all_read_even_if_they_conflict)
{
    run_shell("mkdir lib");
    for (int i = 10; i < 30; i++)
        write_file(format("lib/%d.h", i),
                   format("#ifndef G%d\n#define G%d\nvoid f%d(int);\n#endif\n", i, i, i));
    assert_contains(count_in_library(), " 20 signatures");
    write_file("lib/20b.h", "#ifndef G10\n#define G10\nvoid hidden(int);\n#endif\n");
    assert_contains(count_in_library(), " 21 signatures");
    write_file("lib/20b.h", "void f10(double);\n");
    assert_contains(count_in_library(), " 21 signatures");
    write_file("lib/last.h", "#ifndef G10\n#define G10\nvoid hidden(int);\n#endif\n");
    write_file("lib/20b.h", "");
    assert_contains(count_in_library(), " 21 signatures");
}

TEST(glibc_is_clean)
{
    Ran ran = CROSSCALL("check", "/usr/include/stdlib.h", "/usr/include/complex.h",
                        "/usr/include/math.h", "-D_GNU_SOURCE", "--target", "x86_64", "-c", X86_GCC,
                        "-c", "clang -O2", "--out", "out");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "skipped"), "[]");
    assert_true(json_integer_value(json_object_get(ran.report, "signatures")) > 1900);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_header_owns_its_folder_and_its_unguarded_parts),
        PROGRAM_TEST(a_system_header_does_not_own_its_neighbours),
        PROGRAM_TEST(a_file_is_the_same_under_any_name),
        PROGRAM_TEST(callbacks_are_named_after_their_owners),
        PROGRAM_TEST(everyday_declarations_are_checked_and_the_rest_are_listed),
        PROGRAM_TEST(functions_of_one_signature_are_each_counted_and_named),
        PROGRAM_TEST(a_header_may_rely_on_those_before_it),
        PROGRAM_TEST(many_files_are_all_read_even_if_they_conflict),
        PROGRAM_TEST(glibc_is_clean),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
