#include "runner/batch/execute.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "runner/toolchain/words.h"

static bool run(const Program *program, Arena *arena, const char *verb, const unsigned *numbers,
                unsigned count, Child *child, GError **error)
{
    g_autoptr(Words) command = words_new(program->platform->run);

    if (command->len == 0 && access(program->path, X_OK) != 0 && errno == EACCES)
        return FAIL(error, ERROR_ENVIRONMENT,
                    "cannot run %s: its folder may be mounted noexec (set TMPDIR to another)",
                    program->path);
    WORDS_ADD(command, program->path, verb);
    for (unsigned i = 0; i < count; i++)
        WORDS_ADD(command, arena_printf(arena, "%u", numbers[i]));
    return host_run(program->platform->host, arena, words_argv(command), child, error);
}

unsigned read_driver_lines(Arena *arena, const char *output, unsigned sides, unsigned next,
                           unsigned end, GArray *const *failures)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Failure));
    g_auto(GStrv) lines = g_strsplit(output, "\n", 0);

    for (char **line = lines; *line != NULL && next < end; line++) {
        unsigned index = 0, symptom = 0;
        Failure failure = {0};
        int length = 0;

        g_strchomp(*line); /* a board's terminal ends lines in CR LF */
        if (sscanf(*line, "done %u", &index) == 1 && index == next) {
            g_array_append_vals(failures[next++], pending->data, pending->len);
            g_array_set_size(pending, 0);
        } else if (sscanf(*line, "fail %u %u %u %u %u %n", &index, &failure.caller, &failure.callee,
                          &symptom, &failure.value, &length) == 5 &&
                   index == next && failure.caller < sides && failure.callee < sides &&
                   symptom < SYMPTOM_COMPILER_CRASH && g_str_is_ascii(*line)) {
            failure.symptom = (Symptom)symptom;
            failure.detail = arena_strdup(arena, *line + length);
            g_array_append_val(pending, failure);
        }
    }
    return next;
}

static bool check_starts(const Program *program, Arena *arena, GError **error)
{
    Child child = {0};

    if (!run(program, arena, "check", (unsigned[]){0, 0}, 2, &child, error))
        return false;
    if (child_succeeded(&child) && strstr(child.out, "ready") != NULL)
        return true;
    return FAIL(error, ERROR_ENVIRONMENT, "%s test programs do not run: %s%s%.1000s",
                program->platform->target->name,
                child_succeeded(&child) ? "they print nothing" : child_ending(arena, &child),
                *child.err ? "\n" : "", child.err);
}

/* For a case that the driver did not survive: each pair gets a process of its own. */
static bool check_pairs_apart(const Program *program, Arena *arena, unsigned index, SideSet ran,
                              GArray *const *failures, GError **error)
{
    unsigned count = program->platform->side_count;

    for (unsigned pair = 0; pair < count * count; pair++) {
        Failure failure = {.caller = pair / count, .callee = pair % count};
        Child child = {0};

        if (!(ran & SIDE_BIT(failure.caller)) || !(ran & SIDE_BIT(failure.callee)))
            continue;
        if (!run(program, arena, "check",
                 (unsigned[]){index, index + 1, failure.caller, failure.callee}, 4, &child, error))
            return false;
        if (read_driver_lines(arena, child.out, count, index, index + 1, failures) > index)
            continue;
        failure.symptom = child.end == CHILD_TIMED_OUT ? SYMPTOM_HANG : SYMPTOM_CRASH;
        failure.detail = arena_printf(arena, "%d", child.end == CHILD_KILLED ? child.code : 0);
        g_array_append_val(failures[index], failure);
    }
    return true;
}

bool program_check(const Program *program, Arena *arena, unsigned first, unsigned end,
                   const SideSet *ran, GArray *const *failures, GError **error)
{
    while (first < end) {
        Child child = {0};

        if (!run(program, arena, "check", (unsigned[]){first, end}, 2, &child, error))
            return false;
        unsigned next = read_driver_lines(arena, child.out, program->platform->side_count, first,
                                          end, failures);

        /* A case is at fault only if it stops a fresh process too. */
        if (next == first &&
            !(check_starts(program, arena, error) &&
              check_pairs_apart(program, arena, first, ran[first], failures, error)))
            return false;
        first = MAX(next, first + 1);
    }
    return true;
}

const char *program_observe(const Program *program, Arena *arena, unsigned index, GError **error)
{
    Child child = {0};

    return run(program, arena, "observe", (unsigned[]){index, index + 1}, 2, &child, error)
               ? child.out
               : NULL;
}
