/* `check` on the types of a header, as each side itself compiles it. */
#include "tests/support/program.h"

static const char OLD[] = "old=" X86_GCC, WIDE[] = "new=" X86_GCC " -DWIDE",
                  SAME[] = "new=" X86_GCC;

static const char EVENT[] = "#ifdef WIDE\n"
                            "#define STAMP long long\n"
                            "#else\n"
                            "#define STAMP int\n"
                            "#endif\n"
                            "typedef struct event { int id; STAMP when; } event_t;\n"
                            "struct queue { event_t *first; };\n"
                            "void post(struct event *);\n"
                            "void drain(struct queue *);\n"
                            "void idle(int);\n";

TEST(a_type_behind_a_pointer_is_named_with_its_functions)
{
    Ran ran = CHECK(EVENT, "x86_64", "-c", OLD, "-c", WIDE);
    json_t *finding = only_finding(ran);

    assert_status(ran, 1);
    assert_string_equal(member(finding, "kind"), "layout");
    assert_string_equal(member(finding, "functions"), "[\"post\",\"drain\"]");
    assert_true(has_pair(finding, "old", "new") && has_pair(finding, "new", "old"));
    assert_contains(ran.out, ".when of struct event: bytes 4..7 against bytes 8..15");
    assert_contains(ran.out, "input.h:6: struct event\n    input.h:8: post\n");
    assert_contains(read_file("out/junit.xml"), "input.h:6: struct event");
    assert_contains(read_file("out/summary.md"), "input.h:6: struct event");
    assert_contains(read_file(finding_file(finding, "report.md")), "input.h:9: drain");
}

TEST(a_wider_time_t_is_reported_in_the_users_struct)
{
    Ran ran = CHECK("#include <time.h>\nstruct event { time_t when; };\nvoid f(struct event *);",
                    "armhf", "-c", "arm-linux-gnueabihf-gcc", "-c",
                    "arm-linux-gnueabihf-gcc -D_TIME_BITS=64 -D_FILE_OFFSET_BITS=64");

    assert_contains(member(only_finding(ran), "title"), "struct event");
    assert_contains(ran.out, "bytes 0..3 against bytes 0..7");
}

TEST(bit_fields_are_compared_in_a_header_with_no_function)
{
    Ran ran = CHECK("#ifdef WIDE\n#define BITS 5\n#else\n#define BITS 3\n#endif\n"
                    "typedef struct { union { struct { int a : BITS, b : 2; } in[2]; }; } flags;\n"
                    "#define b in[0].b\n",
                    "x86_64", "-c", OLD, "-c", WIDE);

    assert_status(ran, 1);
    assert_contains(member(only_finding(ran), "table"),
                    "[\"8\",\"4\",\"bits 0..4\",\"bits 5..6\"]");
    assert_contains(ran.out, ".in[0].b");
}

TEST(a_type_passed_by_value_stays_one_finding)
{
    Ran ran = CHECK("enum e { A };\nvoid f(enum e);\nvoid g(enum e *);", "x86_64", "-c", OLD, "-c",
                    "new=x86_64-linux-gnu-gcc -fshort-enums", "--no-reduce");

    assert_string_equal(member(only_finding(ran), "functions"), "[\"f\",\"g\"]");
    assert_contains(ran.out, "input.h:1: enum e\n    input.h:2: f\n");
    assert_contains(read_file(format("out/findings/%s/report.md", of_findings(ran, "id"))),
                    "input.h:2: f");
}

TEST(a_baseline_knows_a_type_until_it_changes_or_is_fixed)
{
    assert_status(CHECK(EVENT, "x86_64", "-c", OLD, "-c", WIDE), 1);
    assert_status(CROSSCALL("accept", "out", "--baseline", "known.json"), 0);
    Ran ran = CHECK(EVENT, "x86_64", "-c", OLD, "-c", WIDE, "--baseline", "known.json");

    assert_status(ran, 0);
    assert_string_equal(of_findings(ran, "status"), "known");
    edit_file("input.h", "when;", "when, until;");
    ran = CHECK(read_file("input.h"), "x86_64", "-c", OLD, "-c", WIDE, "--baseline", "known.json");
    assert_string_equal(of_findings(ran, "status"), "new");
    ran = CHECK(EVENT, "x86_64", "-c", OLD, "-c", SAME, "--baseline", "known.json");
    assert_string_equal(of_findings(ran, "status"), "fixed");
}

TEST(against_keeps_the_pairs_of_its_side)
{
    json_t *finding = only_finding(
        CHECK(EVENT, "x86_64", "-c", OLD, "-c", WIDE, "-c", "clang", "--against", "old"));

    assert_string_equal(member(finding, "change"), "other");
    assert_true(has_pair(finding, "old", "new"));
    assert_false(has_pair(finding, "clang", "new"));
}

TEST(what_a_side_cannot_measure_costs_nothing_else)
{
    Ran ran = CHECK("#ifdef __clang__\n#ifndef READ\n#error not for clang\n#endif\n#endif\n"
                    "#ifdef WIDE\nstruct s { long a; };\n"
                    "#else\nstruct gone { int a; };\nstruct s { int a, b; };\n#endif\n"
                    "#ifdef REFUSE\n#error refused\n#endif\nvoid f(struct s *);",
                    "x86_64", "-DREAD", "-c", OLD, "-c", WIDE, "-c", "clang -DREFUSE");

    assert_contains(member(only_finding(ran), "title"), "struct s");
    assert_contains(ran.out, "new skipped struct gone: it cannot be measured");
    assert_contains(ran.out, "new skipped struct s.b: it cannot be measured");
    assert_contains(ran.out, "the layouts of input.h: it rejects the header: refused");
    assert_string_equal(member(ran.report, "signatures"), "1");
}

TEST(calls_are_skipped_where_the_print_is_not_the_header)
{
    Ran ran = CHECK("#ifdef __clang__\ntypedef int word;\n#else\ntypedef short word;\n#endif\n"
                    "struct s { word a; };\ntypedef struct s list[1];\n"
                    "void by_value(struct s), scalar(word), twin(int), decayed(list);",
                    "x86_64", "-c", OLD, "-c", "clang");

    assert_contains(ran.out, "old skipped by_value");
    assert_contains(member(ran.report, "skipped"), "lays out word in the header otherwise");
    assert_contains(member(ran.report, "skipped"), "scalar");
    assert_null(strstr(member(ran.report, "skipped"), "twin"));
    assert_null(strstr(member(ran.report, "skipped"), "decayed"));
    assert_null(strstr(member(ran.report, "skipped"), "\"clang\""));
    /* Alone, that side has nothing to call. */
    ran = CHECK(read_file("input.h"), "x86_64", "-c", OLD, "--only", "by_value");
    assert_status(ran, 3);
}

TEST(flags_that_act_on_the_print_too_skip_no_call)
{
    Ran ran = CHECK("enum e { A };\nstruct s { char c; enum e e; _Alignas(2) char d; long l; };\n"
                    "void f(struct s);",
                    "x86_64", "-c", OLD, "-c", "new=" X86_GCC " -fpack-struct -fshort-enums",
                    "--no-reduce");

    assert_string_equal(member(ran.report, "skipped"), "[]");
    assert_non_null(finding_with(ran, "suite", "call"));
}

static const char MANY[] = "enum e { A };\nenum g { B };\n"
                           "struct tagged { enum e tag; char c; long l; };\n"
                           "struct a { char c; int i; };\n"
                           "union u { short s; long l; };\n"
                           "struct outer { struct a a[2]; long double d; };\n"
                           "struct more { char c;\n#ifdef WIDE\nchar extra;\n#endif\nlong l; };\n";

TEST(one_flag_is_one_finding_that_lists_its_types)
{
    Ran ran = CHECK(MANY, "x86_64", "-c", OLD, "-c", "new=" X86_GCC " -fpack-struct");

    assert_contains(member(only_finding(ran), "locations"), "struct outer");
    assert_contains(member(only_finding(ran), "locations"), "union u");
    assert_status(CROSSCALL("accept", "out", "--baseline", "known.json"), 0);
    ran = CHECK(format("struct first { char c; short s; };\n%s", MANY), "x86_64", "-c", OLD, "-c",
                "new=" X86_GCC " -fpack-struct", "--baseline", "known.json");
    assert_string_equal(of_findings(ran, "status"), "known");
    ran = CHECK(format("%svoid f(union u);", MANY), "x86_64", "-c", OLD, "-c",
                "new=" X86_GCC " -fpack-struct");
    assert_contains(member(only_finding(ran), "locations"), "struct a");
}

TEST(no_cause_hides_another)
{
    static const char ALL[] = "new=" X86_GCC " -fpack-struct -fshort-enums -DWIDE";
    Ran ran = CHECK(MANY, "x86_64", "-c", OLD, "-c", ALL);

    assert_int_equal(json_array_size(ran.findings), 3);
    assert_contains(member(finding_with(ran, "title", "enum e"), "locations"), "struct tagged");
    assert_contains(member(finding_with(ran, "title", "struct a"), "locations"), "struct tagged");
    assert_non_null(finding_with(ran, "title", "struct more"));
    ran = CHECK("enum e { A };\nstruct tagged { enum e tag; long l; };", "x86_64", "-c", OLD, "-c",
                ALL);
    assert_int_equal(json_array_size(ran.findings), 2);
}

TEST(a_rejected_file_costs_no_other_its_layouts)
{
    g_autoptr(Words) command =
        words_new(ARGV("check", "--target", "x86_64", "--out", "out", "-c", OLD, "-c", WIDE));

    for (unsigned i = 0; i < 20; i++)
        WORDS_ADD(command, write_file(format("%u.h", i), format("struct s%u { int a; };\n", i)));
    write_file("12.h", format("struct needs { struct s1 earlier; };\n%s", EVENT));
    /* The second looks as if an include guard had hidden it, so the files are read one by one. */
    for (const char *const *end = ARGV("#define END\n", ""); *end != NULL; end++) {
        write_file("3.h",
                   format("#ifdef WIDE\n#error refused\n#endif\nstruct s3 { int a; };\n%s", *end));
        Ran ran = run_crosscall(words_argv(command));

        assert_contains(member(only_finding(ran), "title"), "struct event");
        assert_int_equal(json_array_size(json_object_get(ran.report, "skipped")), 1);
        assert_contains(ran.out, "the layouts of 3.h: it rejects the header");
        assert_null(strstr(ran.out, "did not show"));
    }
}

TEST(a_call_does_not_hide_the_other_types_that_it_passes)
{
    Ran ran = CHECK("enum e { A };\nstruct s { int a; };\nvoid f(struct s, enum e);", "x86_64",
                    "-c", OLD, "-c", "new=" X86_GCC " -fpack-struct -fshort-enums");

    assert_int_equal(json_array_size(ran.findings), 2);
}

TEST(a_compilers_private_members_are_not_missed)
{
    Ran ran = CHECK("#include <stddef.h>\nstruct s { max_align_t a; };", "x86_64", "-c", OLD, "-c",
                    "clang");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "skipped"), "[]");
}

TEST(a_reproducer_compiles_the_header_itself)
{
    run_shell("mkdir lib && echo '#define BITS (3 + WIDE)' > lib/bits.h");
    Ran ran = CHECK("#include <bits.h>\nstruct s { int a : BITS; };\nstruct t { char a[BITS]; };\n"
                    "#define value 1\n",
                    "x86_64", "-Ilib", "-DWIDE=0", "-c", OLD, "-c", WIDE);

    for (unsigned i = 0; i < 2; i++) {
        const char *script = finding_file(json_array_get(ran.findings, i), "repro.sh");

        assert_status(run_program(ARGV(script)), 1);
        assert_status(run_program(ARGV("env", "CALLEE_CC=" X86_GCC " -Ilib", script)), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_type_behind_a_pointer_is_named_with_its_functions),
        PROGRAM_TEST(a_wider_time_t_is_reported_in_the_users_struct),
        PROGRAM_TEST(bit_fields_are_compared_in_a_header_with_no_function),
        PROGRAM_TEST(a_type_passed_by_value_stays_one_finding),
        PROGRAM_TEST(a_baseline_knows_a_type_until_it_changes_or_is_fixed),
        PROGRAM_TEST(against_keeps_the_pairs_of_its_side),
        PROGRAM_TEST(what_a_side_cannot_measure_costs_nothing_else),
        PROGRAM_TEST(calls_are_skipped_where_the_print_is_not_the_header),
        PROGRAM_TEST(flags_that_act_on_the_print_too_skip_no_call),
        PROGRAM_TEST(one_flag_is_one_finding_that_lists_its_types),
        PROGRAM_TEST(no_cause_hides_another),
        PROGRAM_TEST(a_rejected_file_costs_no_other_its_layouts),
        PROGRAM_TEST(a_call_does_not_hide_the_other_types_that_it_passes),
        PROGRAM_TEST(a_compilers_private_members_are_not_missed),
        PROGRAM_TEST(a_reproducer_compiles_the_header_itself),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
