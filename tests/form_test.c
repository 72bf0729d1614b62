/* The forms of a call. */
#include "gen/call/call.h"
#include "tests/support/engine.h"
#include "tests/support/program.h"

/* Commands of sed that spoil the first argument of some calls in x86-64 assembly. */
#define SPOIL "s/^\\t(call|jmp)q?\\t/\\tnotq %rdi\\n&/"
#define SPOIL_DIRECT "/\\t(crosscall_call_[0-9]+|f(@PLT)?)$/" SPOIL
#define SPOIL_TAIL "/^(xcase.*_tail|call_it_last):/,/[.]size/{/jmp/" SPOIL "}"
/* And in C. */
#define SPOIL_POINTER "s/(crosscall_callee[)]|to_callee)[(]([^)])/\\1(1 + \\2/"
#define SPOIL_CALLBACK "s/([ )]callback[)]?[(])([^)])/\\11 + \\2/"
#define SPOIL_MEMBER "s/(handler[.]callback[)]?[(])([^)])/\\11 + \\2/"

/* The side "bad": a compiler at -O2 whose source and assembly sed edits. */
static const char *faulty(const char *compiler, const char *in_source, const char *in_assembly)
{
    write_file("source.sed", in_source);
    write_file("assembly.sed", in_assembly);
    return format(
        "bad=%s",
        write_file("./faulty",
                   format("#!/bin/sh\ncc='%s -O2' here='%s'\n"
                          "case \" $* \" in *' -c '*.c' '*) ;; *) exec $cc \"$@\" ;; esac\n"
                          "for word; do\n"
                          "    shift\n"
                          "    case $word in\n"
                          "    *.c) source=$word ;;\n"
                          "    *.o) object=$word ;;\n"
                          "    -c | -o) ;;\n"
                          "    *) set -- \"$@\" \"$word\"\n"
                          "    esac\n"
                          "done\n"
                          "text=$(sed -Ef \"$here/source.sed\" \"$source\" |\n"
                          "    $cc \"$@\" -I\"$(dirname \"$source\")\" -S -xc - -o -) &&\n"
                          "    printf '%%s\\n' \"$text\" | sed -Ef \"$here/assembly.sed\" |\n"
                          "    $cc -c -xassembler - -o \"$object\"\n",
                          compiler, g_strchomp((char *)run_shell("pwd")))));
}

/* A function with the name of each form, in that form. */
static const char *in_each_form(const char *result, const char *parameters)
{
    const char *text = "";

    for (Form form = 0; form < FORM_COUNT; form++)
        text = format("%1$s%2$s %3$s(%4$s); void " FORM_PREFIX "%3$s_%3$s(void);\n", text, result,
                      form_name(form), parameters);
    return text;
}

static void expect_reproduced(const json_t *finding)
{
    const char *script = finding_file(finding, "repro.sh");

    assert_status(run_program(ARGV(script)), 1);
    assert_status(run_program(ARGV("env", "CALLER_CC=" X86_GCC " -O2", script)), 0);
}

static void expect_cause(Ran ran, const char *form, const char *functions)
{
    json_t *finding = finding_with(ran, "declaration", form);

    assert_string_equal(member(finding, "declaration"),
                        format("void f(long a0);\nvoid crosscall_form_%s_f(void);", form));
    assert_string_equal(member(finding, "functions"), functions);
    assert_string_equal(member(finding, "at_fault"), "[\"bad\"]");
    expect_reproduced(finding);
}

TEST(each_fault_keeps_the_plainest_form_that_shows_it)
{
    Ran ran = CHECK(in_each_form("void", "long, double"), "x86_64", "-c",
                    faulty(X86_GCC, SPOIL_CALLBACK, SPOIL_DIRECT "\n" SPOIL_TAIL));

    assert_int_equal(json_array_size(ran.findings), 3);
    expect_cause(ran, "direct", "[\"direct\"]");
    expect_cause(ran, "tail", "[\"tail\",\"forward\"]");
    expect_cause(ran, "callback", "[\"callback\"]");
}

TEST(a_fault_of_calls_through_pointers_is_reproduced_with_one)
{
    Ran ran = CHECK("void f(long);", "x86_64", "-c", faulty(X86_GCC, SPOIL_POINTER, ""));

    assert_string_equal(member(only_finding(ran), "declaration"), "void f(long a0);");
    expect_reproduced(only_finding(ran));
}

TEST(a_callback_comes_from_the_side_that_defines_it)
{
    Ran ran = CHECK("void f(long); void crosscall_form_callback_f(void);", "x86_64", "--no-reduce",
                    "-c", "good=" X86_GCC, "-c",
                    faulty(X86_GCC, "s/receiver[(](crosscall_callee|f)[)]/receiver(0)/", ""));

    assert_true(has_pair(only_finding(ran), "good", "bad"));
    assert_false(has_pair(only_finding(ran), "bad", "good"));
}

/* On x86-64, clang makes none that has to store an argument. */
TEST(tail_calls_with_stack_arguments_are_jumps)
{
    const char *header = in_each_form("long", "long, long, long, long, long, long, long, short");
    Ran ran = CHECK(header, "x86_64", "--no-reduce", "-c", faulty(X86_GCC, "", SPOIL_TAIL));

    assert_int_equal(json_array_size(ran.findings), 2);
    finding_with(ran, "functions", "tail");
    finding_with(ran, "functions", "forward");
    ran = CHECK(header, "x86_64", "--no-reduce", "-c", faulty("clang-14", "", SPOIL_TAIL));
    assert_string_equal(member(only_finding(ran), "functions"), "[\"forward\"]");
}

/* gcc 12 reuses its incoming area, which is aligned to 16 bytes only. */
TEST(gccs_misaligned_tail_call_is_found_and_observed)
{
    Ran ran = CHECK(
        format("struct wide { _Alignas(32) long a; };\n%s", in_each_form("void", "struct wide")),
        "x86_64", "-c", X86_GCC " -O2");
    json_t *finding = only_finding(ran);

    assert_string_equal(member(finding, "functions"), "[\"tail\"]");
    assert_contains(member(finding, "pairs"), "the stack was misaligned");
    assert_contains(ran.out, "stack+0");
    assert_status(run_reproducer(finding, NULL), 1);
}

TEST(a_cause_that_needs_no_form_is_one_finding_without_one)
{
    Ran plain = CHECK(SPLIT_INT128, "x86_64", "-c", X86_GCC " -O2", "-c", "clang-14 -O2");
    const char *id = member(only_finding(plain), "id");

    run_shell("rm -r out");
    Ran ran = CHECK(format("void first(long, long, long, long, long, __int128, char);\n"
                           "void crosscall_form_forward_first(void);\n%s",
                           in_each_form("void", "long, long, long, long, long, __int128")),
                    "x86_64", "-c", X86_GCC " -O2", "-c", "clang-14 -O2");

    assert_string_equal(member(only_finding(ran), "id"), id);
    assert_int_equal(json_array_size(json_object_get(only_finding(ran), "functions")),
                     FORM_COUNT + 1);
}

TEST(a_known_cause_does_not_hide_that_of_a_form)
{
    Ran ran =
        CHECK(SPLIT_INT128 "void g(long, long, long, long, long, __int128);\n"
                           "void crosscall_form_pointer_f(void), crosscall_form_member_g(void);",
              "x86_64", "-c", faulty("clang-14", SPOIL_MEMBER, ""));

    assert_int_equal(json_array_size(ran.findings), 2);
    finding_with(ran, "declaration", "__int128");
    expect_cause(ran, "member", "[\"g\"]");
}

TEST(an_unreduced_finding_without_a_form_stays_known_in_any)
{
    const char *marked = SPLIT_INT128 "void crosscall_form_direct_f(void);";

    CHECK(SPLIT_INT128, "x86_64", "--no-reduce", "-c", "clang-14");
    assert_status(CROSSCALL("accept", "out", "--baseline", "known.json"), 0);
    assert_status(
        CHECK(marked, "x86_64", "--no-reduce", "-c", "clang-14", "--baseline", "known.json"), 0);
}

TEST(a_header_to_check_gets_every_form_but_a_lone_function_none)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));
    Source source = {"test.h", "", "x86_64-linux-gnu", .varies_forms = true};
    unsigned forms = 0;

    for (int i = 1; i <= 100; i++)
        source.text = format("%svoid f%d(struct { char a[%d]; });\n", source.text, i, i);
    assert_true(CALL_SUITE.parse(arena, &source, cases, NULL));
    for (unsigned i = 0; i < cases->len; i++)
        forms |= 1U << signature_of(g_array_index(cases, ParsedCase, i).subject)->form;
    assert_int_equal(forms, (1U << FORM_COUNT) - 1);
    for (int i = 1; i <= 5; i++) {
        source.text = format("void f(struct { char a[%d]; });", i);
        assert_true(CALL_SUITE.parse(arena, &source, g_array_set_size(cases, 0), NULL));
        assert_int_equal(signature_of(g_array_index(cases, ParsedCase, 0).subject)->form,
                         FORM_POINTER);
    }
}

TEST(sound_compilers_agree_in_every_form_on_aarch64)
{
    const char *header = format("struct big { long a[5]; };\n%s",
                                in_each_form("struct big", "long, long, long, long, long, long, "
                                                           "long, long, char, struct big, ..."));
    Ran ran = CHECK(header, "aarch64", "-c", ARM_GCC " -O2", "-c", "clang-22 -O2");

    assert_status(ran, 0);
    assert_string_equal(member(ran.report, "signatures"), "6");
    assert_string_equal(member(ran.report, "skipped"), "[]");
}

TEST(a_wrong_mark_is_reported)
{
    Ran ran = CHECK("void f(int), crosscall_form_tail_f(void), crosscall_form_direct_f(void);\n"
                    "void g(int), crosscall_form_tall_g(void), crosscall_form_tail_h(void);",
                    "x86_64", "-c", X86_GCC);

    assert_string_equal(member(ran.report, "signatures"), "1");
    assert_contains(member(ran.report, "skipped"), "it is given two forms");
    assert_contains(member(ran.report, "skipped"), "crosscall_form_tall_g");
    assert_contains(member(ran.report, "skipped"), "crosscall_form_tail_h");
}

TEST(generated_forms_survive_printing_and_the_codec)
{
    g_autoptr(Arena) arena = arena_new();
    const Target *target = target_find("x86_64");
    unsigned generated = 0, mutated = 0;

    for (uint64_t i = 0; i < 23; i++) {
        const Case *subject = CALL_SUITE.generate(arena, target, HAS(FLOATS), 1, i);
        g_autofree char *text = CALL_SUITE.print(subject);
        Form form = signature_of(subject)->form;
        Code code;

        generated |= 1U << form;
        assert_int_equal(parse_one(arena, "x86_64", text)->form, form);
        assert_true(call_encode(subject, &code));
        assert_int_equal(signature_of(call_decode(arena, target, &code, "f"))->form, form);
    }
    for (uint64_t i = 0; i < 200; i++) {
        const Case *mutant = call_mutate(arena, target, 0, random_stream(1, i), NULL, NULL);

        mutated |= mutant ? 1U << signature_of(mutant)->form : 0;
    }
    assert_int_equal(generated, (1U << FORM_COUNT) - 1);
    assert_int_equal(mutated, generated);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(each_fault_keeps_the_plainest_form_that_shows_it),
        PROGRAM_TEST(a_fault_of_calls_through_pointers_is_reproduced_with_one),
        PROGRAM_TEST(a_callback_comes_from_the_side_that_defines_it),
        PROGRAM_TEST(tail_calls_with_stack_arguments_are_jumps),
        PROGRAM_TEST(gccs_misaligned_tail_call_is_found_and_observed),
        PROGRAM_TEST(a_cause_that_needs_no_form_is_one_finding_without_one),
        PROGRAM_TEST(a_known_cause_does_not_hide_that_of_a_form),
        PROGRAM_TEST(an_unreduced_finding_without_a_form_stays_known_in_any),
        PROGRAM_TEST(a_header_to_check_gets_every_form_but_a_lone_function_none),
        PROGRAM_TEST(sound_compilers_agree_in_every_form_on_aarch64),
        PROGRAM_TEST(a_wrong_mark_is_reported),
        PROGRAM_TEST(generated_forms_survive_printing_and_the_codec),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
