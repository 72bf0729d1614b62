#include "tests/support/program.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "runner/toolchain/host.h"

static Arena *arena;
static json_t *reports;
static Folder folder;

int enter_folder(void **state)
{
    (void)state;
    arena = arena_new();
    reports = json_array();
    /* Users' paths have spaces and accents. */
    folder.path = g_dir_make_tmp("crosscall tést-XXXXXX", NULL);
    g_setenv("TMPDIR", format("%s/tmp", folder.path), TRUE);
    return g_chdir(folder.path) | g_mkdir("tmp", 0700);
}

int leave_folder(void **state)
{
    (void)state;
    int is_dirty = g_rmdir("tmp");

    if (is_dirty)
        print_error("temporary files were left behind\n");
    folder_remove(&folder);
    json_decref(reports);
    arena_free(arena);
    return is_dirty;
}

const char *format(const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    g_autofree char *text = g_strdup_vprintf(pattern, arguments);
    va_end(arguments);
    return arena_strdup(arena, text);
}

const char *write_file(const char *path, const char *text)
{
    assert_true(g_file_set_contents(path, text, -1, NULL));
    assert_int_equal(g_chmod(path, g_str_has_prefix(text, "#!") ? 0700 : 0600), 0);
    return path;
}

const char *read_file(const char *path)
{
    g_autofree char *text = NULL;

    if (!g_file_get_contents(path, &text, NULL, NULL))
        fail_msg("cannot read %s", path);
    return arena_strdup(arena, text);
}

bool file_exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

void edit_file(const char *path, const char *from, const char *to)
{
    g_autoptr(GString) text = g_string_new(read_file(path));

    assert_true(g_string_replace(text, from, to, 0) > 0);
    write_file(path, text->str);
}

const char *run_shell(const char *line)
{
    Ran ran = run_program(ARGV("sh", "-ec", line));

    assert_status(ran, 0);
    return ran.out;
}

/* Each report is a new file, so this tells it from the one before. */
static const char *report_stamp(void)
{
    GStatBuf status = {0};

    g_stat("out/report.json", &status);
    return format("%ju %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_mtim.tv_sec,
                  status.st_mtim.tv_nsec);
}

Ran run_program(const char *const *argv)
{
    g_autofree char *out = NULL, *err = NULL;
    const char *before = report_stamp();
    int status = 0;

    assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err,
                             &status, NULL));
    Ran ran = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
               arena_strdup(arena, out), arena_strdup(arena, err),
               g_str_equal(report_stamp(), before) ? NULL
                                                   : json_load_file("out/report.json", 0, NULL)};

    ran.findings = json_object_get(ran.report, "findings");
    json_array_append_new(reports, ran.report);
    return ran;
}

Ran run_crosscall(const char *const *arguments)
{
    g_autoptr(Words) words = words_extend(words_new(ARGV(CROSSCALL_PROGRAM)), arguments);

    return run_program(words_argv(words));
}

Ran run_check(const char *text, const char *target, const char *const *arguments)
{
    g_autoptr(Words) words =
        words_new(ARGV("check", write_file("input.h", text), "--target", target, "--out", "out"));

    return run_crosscall(words_argv(words_extend(words, arguments)));
}

void expect_error(Ran ran, int status, const char *message)
{
    assert_status(ran, status);
    assert_contains(ran.err, message);
    assert_string_equal(ran.out, "");
}

const char *member(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    if (json_is_string(value))
        return json_string_value(value);
    assert_non_null(value);
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    const char *kept = arena_strdup(arena, text);

    free(text);
    return kept;
}

const char *of_findings(Ran ran, const char *key)
{
    const char *all = "";

    assert_non_null(ran.findings);
    for (size_t i = 0; i < json_array_size(ran.findings); i++)
        all = format("%s%s%s", all, i > 0 ? " " : "", member(json_array_get(ran.findings, i), key));
    return all;
}

json_t *only_finding(Ran ran)
{
    assert_status(ran, 1);
    if (json_array_size(ran.findings) != 1)
        fail_msg("not one finding:\n%s", ran.out);
    return json_array_get(ran.findings, 0);
}

json_t *finding_with(Ran ran, const char *key, const char *part)
{
    assert_status(ran, 1);
    for (size_t i = 0; i < json_array_size(ran.findings); i++)
        if (strstr(member(json_array_get(ran.findings, i), key), part) != NULL)
            return json_array_get(ran.findings, i);
    fail_msg("no finding has \"%s\" in its %s:\n%s", part, key, ran.out);
    return NULL;
}

bool has_pair(const json_t *finding, const char *caller, const char *callee)
{
    return strstr(member(finding, "pairs"),
                  format("\"caller\":\"%s\",\"callee\":\"%s\"", caller, callee)) != NULL;
}

const char *finding_file(const json_t *finding, const char *name)
{
    return format("out/findings/%s/%s", member(finding, "id"), name);
}

Ran run_reproducer(const json_t *finding, const char *setting)
{
    const char *script = finding_file(finding, "repro.sh");

    return run_program(setting ? ARGV("env", setting, script) : ARGV(script));
}
