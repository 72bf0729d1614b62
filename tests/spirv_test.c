/* The target spirv64. It needs the tools of scripts/install-spirv-tools. */
#include "runner/toolchain/spirv/inspect.h"
#include "runner/toolchain/spirv/module.h"
#include "tests/support/program.h"

#define SIDE "clang-22 -O2"
#define BY_VALUE "struct s { long a; }; void f(struct s, long);"
#define MISTYPED "OpConstantFunctionPointerINTEL points to another type than its function has"
#define ALL_CHECKS "checked by: spirv-val, function-pointer types and execution\n"

static const char *checks_of(Ran ran)
{
    json_t *target = json_array_get(json_object_get(ran.report, "targets"), 0);

    return member(json_array_get(json_object_get(target, "sides"), 0), "checks");
}

/* With no tools but those in the test's own folder. */
static Ran check_with_own_tools(const char *text)
{
    return run_program(ARGV("env", "CROSSCALL_SPIRV_TOOLS=.", CROSSCALL_PROGRAM, "check",
                            write_file("own.h", text), "--target", "spirv64", "-c", SIDE, "--out",
                            "out"));
}

TEST(scalars_run_and_pass)
{
    Ran ran = CHECK("signed char f(signed char, unsigned short, _Bool, float, long, double);\n"
                    "void g(void *, int);",
                    "spirv64", "-c", "clang-22 -O0", "-c", SIDE);

    assert_status(ran, 0);
    assert_contains(ran.out, ALL_CHECKS);
    assert_string_equal(member(ran.report, "signatures"), "2");
    assert_string_equal(checks_of(ran), "[{\"name\":\"spirv-val\",\"ran\":true},"
                                        "{\"name\":\"function-pointer types\",\"ran\":true},"
                                        "{\"name\":\"execution\",\"ran\":true}]");
}

TEST(an_invalid_module_does_not_hide_its_wrong_values)
{
    Ran ran = CHECK(BY_VALUE, "spirv64", "-c", SIDE);
    json_t *invalid = finding_with(ran, "kind", "invalid-module"),
           *wrong = finding_with(ran, "kind", "call");

    assert_status(ran, 1);
    assert_int_equal(json_array_size(ran.findings), 2);
    assert_contains(member(invalid, "pairs"), MISTYPED);
    assert_contains(member(invalid, "declaration"), "void f(T1 a0);");
    assert_contains(member(wrong, "declaration"), "struct { long a; }");
    assert_contains(run_reproducer(invalid, NULL).err, "OpConstantFunctionPointerINTEL");
    assert_contains(run_reproducer(wrong, NULL).out, "disagree");

    ran = CHECK(BY_VALUE, "spirv64", "-c", SIDE, "--baseline",
                write_file("known.json", read_file("out/report.json")));
    assert_status(ran, 0);
    assert_string_equal(of_findings(ran, "status"), "known known");
}

TEST(tools_that_are_missing_or_too_old_raise_no_alarm)
{
    write_file("spirv-val",
               "#!/bin/sh\necho 'error: line 9: ID has not been defined' >&2\nexit 1\n");
    Ran ran = check_with_own_tools("long f(long);");

    assert_status(ran, 0);
    assert_contains(ran.out, "checked by: function-pointer types\n");
    assert_contains(ran.out, "spirv-val is too old");
    assert_contains(checks_of(ran),
                    "\"execution\",\"ran\":false,\"reason\":\"llvm-spirv is missing");

    ran = check_with_own_tools(BY_VALUE);
    assert_contains(member(only_finding(ran), "pairs"), MISTYPED);
    assert_status(run_reproducer(only_finding(ran), NULL), 1);

    ran = run_program(ARGV("env", "CROSSCALL_SPIRV_TOOLS=.", CROSSCALL_PROGRAM, "doctor",
                           "--target", "spirv64", "-c", SIDE));
    assert_status(ran, 3);
    assert_contains(ran.out, "scripts/install-spirv-tools");
}

/* The mock objects to the first load of a float, in spirv-val's words. */
TEST(a_complaint_of_spirv_val_is_laid_to_its_own_case)
{
    write_file("spirv-val",
               "#!/bin/sh\n"
               "od -An -v -tu4 -w4 \"$1\" | awk '{ w[NR] = $1 } END {\n"
               "  for (i = 6; i <= NR; i += int(w[i] / 65536)) { n++; op = w[i] % 65536\n"
               "    if (op == 22 && w[i + 2] == 32) real = w[i + 1]\n"
               "    if (op == 61 && w[i + 1] == real) {\n"
               "      print \"error: line \" n \": Load <id> \" w[i + 2] \" is bad\"; exit 1 } } "
               "}' >&2\n");
    Ran ran = check_with_own_tools("long f(long); void g(int, float); double h(double);");

    assert_string_equal(member(ran.report, "signatures"), "3");
    assert_string_equal(member(only_finding(ran), "functions"), "[\"g\"]");
    assert_contains(member(only_finding(ran), "declaration"), "float");
    assert_contains(member(only_finding(ran), "pairs"), "spirv-val: Load is bad");
}

/* It makes a call with one argument, in the function of case 7. */
static GBytes *compile_call(void)
{
    char *bytes = NULL;
    size_t size = 0;

    write_file("call.c", "void xcase7_caller(long f) { ((void (*)(int))f)(1); }");
    run_shell("clang-22 --target=spirv64-intel -O2 -c call.c -o call.spv");
    assert_true(g_file_get_contents("call.spv", &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

static int inspect_as_reproducer(Arena *arena, const Module *module)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GPtrArray) origins = g_ptr_array_new();

    module_write(module, words, origins);
    assert_true(g_file_set_contents("edited.spv", words->data, words->len * 4L, NULL));
    return run_program(ARGV("sh", "-c", spirv_inspection(arena, NULL), "sh", "edited.spv")).status;
}

TEST(a_call_is_held_to_its_function_type)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GBytes) bytes = compile_call();
    Module module = {NULL};

    assert_null(
        module_read(arena, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &module));
    Instruction *call = module.instructions;

    while (call->opcode != OP_FUNCTION_POINTER_CALL)
        call++;
    uint32_t *words = (uint32_t *)call->words;

    assert_null(module_type_fault(&module, call));
    assert_int_equal(module_case_of(&module, call), 7);
    assert_int_equal(inspect_as_reproducer(arena, &module), 0);

    words[4] = words[3];
    assert_contains(module_type_fault(&module, call), "an argument of another type");
    assert_int_equal(inspect_as_reproducer(arena, &module), 1);

    words[0] = OP(OP_FUNCTION_POINTER_CALL, --call->word_count);
    assert_contains(module_type_fault(&module, call), "fewer arguments");
    assert_int_equal(inspect_as_reproducer(arena, &module), 1);
}

/* The sanitizers are the judge of most of this. */
TEST(a_damaged_module_is_read_within_its_bounds)
{
    static const uint32_t DAMAGE[] = {0, 1, 0xffffffff, OP(OP_NAME, 1),
                                      OP(OP_FUNCTION_POINTER_CALL, 1)};
    g_autoptr(GBytes) bytes = compile_call();
    size_t size = g_bytes_get_size(bytes);

    for (size_t n = 0; n < size / 4 * G_N_ELEMENTS(DAMAGE); n++) {
        g_autoptr(Arena) arena = arena_new();
        uint32_t *words = arena_memdup(arena, g_bytes_get_data(bytes, NULL), size);
        Module module = {NULL};

        assert_non_null(module_read(arena, words, size - 1, &module));
        words[n / G_N_ELEMENTS(DAMAGE)] = DAMAGE[n % G_N_ELEMENTS(DAMAGE)];
        if (module_read(arena, words, size, &module) != NULL)
            continue;
        for (unsigned i = 0; i < module.count; i++)
            if (module_type_fault(&module, &module.instructions[i]) != NULL)
                assert_true(module_case_of(&module, &module.instructions[i]) >= NO_CASE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(scalars_run_and_pass),
        PROGRAM_TEST(an_invalid_module_does_not_hide_its_wrong_values),
        PROGRAM_TEST(tools_that_are_missing_or_too_old_raise_no_alarm),
        PROGRAM_TEST(a_complaint_of_spirv_val_is_laid_to_its_own_case),
        PROGRAM_TEST(a_call_is_held_to_its_function_type),
        PROGRAM_TEST(a_damaged_module_is_read_within_its_bounds),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
