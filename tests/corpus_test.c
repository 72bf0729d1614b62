/* The corpus under --out. */
#include "tests/support/program.h"

/* Two sides that agree, so that no time goes to findings. */
#define QUIET_FUZZ(count, ...)                                                                     \
    SHORT_FUZZ((count), "--against", "a", "-c", "a=tcc", "-c", "b=tcc", __VA_ARGS__)
#define GROW(count) QUIET_FUZZ((count), "--guide", "libfuzzer")

#define INT_STRUCT "void f(struct { int a; });\n"
/* tcc gets it wrong. */
#define FLOAT_ARRAY "struct { float v[2]; } f(void);\n"

static const char *path_for(const char *text)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    return format("out/corpus/x86_64-%.16s.h", digest);
}

static const char *plant(const char *text)
{
    run_shell("mkdir -p out/corpus");
    return write_file(path_for(text), text);
}

TEST(cases_are_plain_headers_named_by_their_content)
{
    Ran ran = GROW("60");
    g_auto(GStrv) paths = g_strsplit(run_shell("printf '%s ' out/corpus/*"), " ", 0);

    assert_status(ran, 0);
    assert_in_range(g_strv_length(paths), 10, 61);
    for (char **path = paths; **path != '\0'; path++)
        assert_string_equal(*path, path_for(read_file(*path)));
    run_shell("clang-22 -w -fsyntax-only -x c out/corpus/*");
    ran = GROW("2");
    assert_null(strstr(member(ran.report, "skipped"), ".h\""));
}

TEST(a_case_that_adds_nothing_is_pruned_and_no_other_file_is)
{
    const char *one = plant(INT_STRUCT), *same = plant(INT_STRUCT "/* again */\n");
    const char *other = plant("struct { double a; } f(void);\n"), *edited = plant(INT_STRUCT "\n");
    const char *kept[] = {
        other,
        write_file(edited, "/* Keep this. */\n" INT_STRUCT),
        write_file("out/corpus/mine.h", INT_STRUCT),
        write_file("out/corpus/x86_64-0123abcd.h", INT_STRUCT),
        write_file("out/corpus/aarch64-0123456789abcdef.h", "not read for this target"),
        write_file("out/corpus/notes.txt", "not read at all"),
    };
    Ran ran = GROW("1");

    assert_status(ran, 0);
    assert_true(file_exists(one) != file_exists(same));
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        assert_string_not_equal(read_file(kept[i]), "");
    assert_contains(read_file(edited), "Keep this");
    assert_null(strstr(member(ran.report, "skipped"), ".h\""));
}

TEST(the_next_run_picks_it_up_unless_it_is_unguided)
{
    run_shell("mkdir -p out/corpus");
    write_file("out/corpus/mes cas é.h", "\xef\xbb\xbf#include <stdint.h>\r\n"
                                         "struct { float v[2]; } mine(uint8_t);\r\n");
    Ran ran = SHORT_FUZZ("2", "-c", "tcc", "--no-reduce", "--guide", "none");

    assert_null(strstr(of_findings(ran, "declaration"), "mine"));
    assert_string_equal(run_shell("ls out/corpus"), "mes cas é.h\n");
    run_shell("rm -r out/findings");
    ran = SHORT_FUZZ("2", "-c", "tcc", "--no-reduce");
    finding_with(ran, "declaration", "mine");
    assert_in_range(json_integer_value(json_object_get(ran.report, "signatures")), 1, 2);
}

TEST(a_finding_stays_in_the_corpus_to_guard_against_its_return)
{
    const char *id = member(only_finding(CHECK(FLOAT_ARRAY, "x86_64", "-c", "tcc")), "id");
    const char *declaration = read_file(format("out/findings/%s/signature.h", id));

    run_shell("rm -r out/findings");
    assert_string_equal(read_file(format("out/corpus/%s.h", id)), declaration);
    finding_with(SHORT_FUZZ("2", "-c", "tcc"), "id", id);
}

TEST(a_triple_that_starts_like_a_listed_target_reads_its_own_files)
{
    run_shell("mkdir -p out/corpus");
    write_file("out/corpus/x86_64-acme-linux-0123abcd.h", "void f(");
    write_file("out/corpus/x86_64-4567abcd.h", "void f(");
    Ran ran =
        CROSSCALL("fuzz", "--count", "2", "--seed", "1", "--out", "out", "--target",
                  "x86_64-acme-linux", "-c", X86_GCC, "--link", ("x86_64-acme-linux=" X86_GCC),
                  "--run", "x86_64-acme-linux=env", "--no-reduce");

    assert_status(ran, 0);
    assert_contains(member(ran.report, "skipped"), "0123abcd.h");
    assert_null(strstr(member(ran.report, "skipped"), "4567abcd.h"));
}

TEST(a_later_and_wider_finding_drops_no_earlier_one)
{
    json_t *narrow = only_finding(CHECK("struct { long : 64; long : 64; long : 1; } f(void);",
                                        "x86_64", "-c", X86_GCC, "-c", "clang-22"));
    json_t *wide = only_finding(CHECK("void f(long, long, long, long, long, long, struct "
                                      "__attribute__((aligned(32))) { int : 1; }, long);",
                                      "x86_64", "-c", X86_GCC, "-c", "clang-22"));
    Ran ran = SHORT_FUZZ("1", "-c", X86_GCC, "-c", "clang-22");

    assert_contains(of_findings(ran, "id"), member(narrow, "id"));
    assert_contains(of_findings(ran, "id"), member(wide, "id"));
}

TEST(a_file_that_cannot_be_used_is_listed_and_kept)
{
    run_shell("mkdir -p out/corpus/folder.h; mkfifo out/corpus/pipe.h");
    write_file("private.h", "#error private text\n");
    write_file("out/corpus/broken.h", "void f(\xff");
    run_shell("printf 'void f(int);\\0void g(long);' >out/corpus/cut.h");
    write_file("out/corpus/up.h", "#include \"../../private.h\"\n");
    write_file("out/corpus/absolute.h",
               format("%%:include <%sprivate.h>\n", run_shell("printf %s/ \"$PWD\"")));
    write_file("out/corpus/macro.h", "#define P \"../../private.h\"\n#include P\n");
    Ran ran = GROW("2");
    const char *skipped = member(ran.report, "skipped");

    assert_status(ran, 0);
    assert_null(strstr(skipped, "private text"));
    for (const char *const *name = ARGV("broken.h", "cut.h", "up.h", "absolute.h", "macro.h");
         *name != NULL; name++) {
        assert_contains(skipped, *name);
        assert_true(file_exists(format("out/corpus/%s", *name)));
    }
}

TEST(a_saved_finding_is_neither_run_nor_followed_out_of_the_folder)
{
    const char *id = member(only_finding(CHECK(FLOAT_ARRAY, "x86_64", "-c", "tcc")), "id");
    const char *folder = format("out/findings/%s", id);

    write_file(format("%s/repro.sh", folder), "#!/bin/sh\ntouch ran\n");
    edit_file(format("%s/finding.json", folder), id, format("../../%s", id));
    run_shell(format("mv %s elsewhere; ln -s ../../elsewhere %s; cp -R elsewhere before", folder,
                     folder));
    finding_with(SHORT_FUZZ("1", "-c", "tcc"), "id", id);
    assert_false(file_exists("ran") || file_exists(id));
    run_shell("diff -r before elsewhere");
}

TEST(the_shipped_corpus_reaches_every_rule_and_can_be_left_out)
{
    Ran ran = CROSSCALL("fuzz", "--count", "200", "--seed", "1", "--target", "aarch64", "--out",
                        "out", "--no-reduce", "-c", ARM_GCC, "-c", "clang-22");

    assert_contains(ran.out, "27 of the ABI's 27 rules");
    finding_with(ran, "declaration", "bool_vector_hva");
    assert_null(strstr(member(ran.report, "skipped"), "\"side\":null"));
    ran = CROSSCALL("fuzz", "--count", "60", "--seed", "1", "--target", "aarch64", "--out", "other",
                    "--no-reduce", "--no-shipped-corpus", "-c", "clang-22");
    assert_in_range(ran.status, 0, 1);
    assert_null(strstr(read_file("other/report.json"), "bool_vector_hva"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(the_shipped_corpus_reaches_every_rule_and_can_be_left_out),
        PROGRAM_TEST(cases_are_plain_headers_named_by_their_content),
        PROGRAM_TEST(a_case_that_adds_nothing_is_pruned_and_no_other_file_is),
        PROGRAM_TEST(the_next_run_picks_it_up_unless_it_is_unguided),
        PROGRAM_TEST(a_finding_stays_in_the_corpus_to_guard_against_its_return),
        PROGRAM_TEST(a_triple_that_starts_like_a_listed_target_reads_its_own_files),
        PROGRAM_TEST(a_later_and_wider_finding_drops_no_earlier_one),
        PROGRAM_TEST(a_file_that_cannot_be_used_is_listed_and_kept),
        PROGRAM_TEST(a_saved_finding_is_neither_run_nor_followed_out_of_the_folder),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
