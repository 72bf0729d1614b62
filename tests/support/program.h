/* Runs the built program as a user does, in a fresh folder for each test. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "runner/toolchain/words.h"
#include "signature/arena.h"
#include "tests/support/test.h"

#define X86_GCC "x86_64-linux-gnu-gcc"
#define ARM_GCC "aarch64-linux-gnu-gcc"

/* clang 14 splits the last argument between r9 and the stack; gcc and clang 22 do not. */
#define SPLIT_INT128 "void f(long, long, long, long, long, __int128);"

int enter_folder(void **state);
int leave_folder(void **state);

#define PROGRAM_TEST(name) cmocka_unit_test_setup_teardown(name, enter_folder, leave_folder)

/* Everything here lasts until the test ends. */
typedef struct {
    int status;
    const char *out, *err;
    json_t *report, *findings; /* if it wrote out/report.json */
} Ran;

const char *format(const char *pattern, ...) G_GNUC_PRINTF(1, 2);
/* Returns the path. A script is made executable. */
const char *write_file(const char *path, const char *text);
const char *read_file(const char *path);
bool file_exists(const char *path);
/* Writes the file again with every `from` replaced. There must be one. */
void edit_file(const char *path, const char *from, const char *to);
/* Runs a line of shell, which must succeed, and returns its output. */
const char *run_shell(const char *line);
Ran run_program(const char *const *argv);
Ran run_crosscall(const char *const *arguments);
/* `check` of a header with this text. */
Ran run_check(const char *text, const char *target, const char *const *arguments);

#define CROSSCALL(...) run_crosscall(ARGV(__VA_ARGS__))
/* A short campaign on x86-64, from the folder's own corpus alone. */
#define SHORT_FUZZ(count, ...)                                                                     \
    CROSSCALL("fuzz", "--count", (count), "--seed", "1", "--no-shipped-corpus", "--target",        \
              "x86_64", "--out", "out", __VA_ARGS__)
#define CHECK(text, target, ...) run_check((text), (target), ARGV(__VA_ARGS__))

#define assert_status(ran, expected)                                                               \
    do {                                                                                           \
        if ((ran).status != (expected))                                                            \
            fail_msg("status %d, not %d\n%s%s", (ran).status, (expected), (ran).out, (ran).err);   \
    } while (0)

/* With nothing on standard output. */
void expect_error(Ran ran, int status, const char *message);

/* A member as text: a string as it is, and anything else as compact JSON. */
const char *member(const json_t *object, const char *key);
/* A member of every finding, joined by spaces. */
const char *of_findings(Ran ran, const char *key);
json_t *only_finding(Ran ran);
/* The first finding with this text in this member. */
json_t *finding_with(Ran ran, const char *key, const char *part);
bool has_pair(const json_t *finding, const char *caller, const char *callee);
/* The path of a file in the finding's folder. */
const char *finding_file(const json_t *finding, const char *name);
/* Its repro.sh, with a NAME=VALUE in the environment unless `setting` is NULL. */
Ran run_reproducer(const json_t *finding, const char *setting);
