#include "cli/session.h"
#include "reports/text.h"
#include "runner/batch/batch.h"
#include "runner/campaign/guide.h"
#include "runner/toolchain/words.h"

static void append_words(GString *out, const char *label, const char *const *words)
{
    g_autofree char *joined = g_strjoinv(" ", (char **)words);

    g_string_append_printf(out, "  %s: %s\n", label, *joined ? joined : "natively");
}

static void append_side(GString *out, const Platform *platform, const Side *side)
{
    FeatureSet lacking = features_of_dialect(DIALECT_ALL) & side->emitter->features &
                         ~features_founded(side->accepted) & ~platform->target->lacks;

    g_string_append_printf(out, "  %s: %s", side->name, side->version);
    for (const char *joint = "; lacks "; lacking != 0; lacking &= lacking - 1, joint = ", ")
        g_string_append_printf(out, "%s%s", joint, feature_name(features_commonest(lacking)));
    g_string_append_c(out, '\n');
}

/* Builds and runs one real test. */
static bool try_platform(GString *out, Arena *arena, const Platform *platform, GError **error)
{
    const Target *target = platform->target;
    const Suite *suite = platform->suite;
    g_autoptr(Checker) checker = checker_new(platform, suite, error);
    const Case *subject = suite->stress_case && !target->is_spirv
                              ? suite->stress_case
                              : suite->generate(arena, target, 0, 0, 0);

    for (unsigned i = 0; i < platform->compiler_count; i++)
        append_side(out, platform, &platform->sides[i]);
    if (platform->sides[0].checks != NULL)
        append_checks(out, platform->sides[0].checks, "  ");
    append_words(out, "links with", platform->link);
    if (side_can_run(&platform->sides[0]))
        append_words(out, "runs", platform->run);
    for (const Check *check = platform->sides[0].checks;
         checker != NULL && check != NULL && check->name != NULL; check++)
        if (check->obstacle != NULL)
            return FAIL(error, ERROR_ENVIRONMENT, "a run would leave out the checks named above");
    return checker != NULL &&
           checker_check(checker, arena, &(Request){subject, ALL_SIDES, DEPTH_SCREEN}, 1, error) !=
               NULL;
}

static void append_verdict(GString *out, const GError *problem, Status *status)
{
    if (problem == NULL) {
        g_string_append(out, "  ok: a test program builds and runs\n");
    } else {
        g_string_append_printf(out, "  PROBLEM: %s\n", problem->message);
        *status = STATUS_BROKEN;
    }
}

/* Sets up as a run would. A problem of that is listed under `heading`, unless it is bad usage. */
static bool examine(const Options *options, const Wishes *wishes, const char *heading,
                    Status *status, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) problem = NULL;
    g_auto(Session) session = {NULL};
    bool is_open = session_open(&session, options, wishes, &problem);

    if (!is_open && problem->code == ERROR_INPUT)
        return FAIL(error, ERROR_INPUT, "%s", problem->message);
    if (!is_open)
        append_verdict(g_string_append(g_string_append(out, heading), "\n"), problem, status);
    for (unsigned i = 0; is_open && i < session.platforms->len && session_signal() == 0; i++) {
        const Platform *platform = session.platforms->pdata[i];

        APPEND(out, platform->target->name, "\n");
        try_platform(out, options->arena, platform, &problem);
        append_verdict(out, problem, status);
        g_clear_error(&problem);
    }
    return write_output(out->str, error);
}

/* Sides that are asked for choose their targets together. Otherwise each target has its own turn,
 * so that what one lacks hides nothing about the next. */
static bool examine_all(const Options *options, const GPtrArray *targets, Status *status,
                        GError **error)
{
    Wishes wishes = options->wishes;

    if (wishes.compilers != NULL || wishes.expands_selectors)
        return examine(options, &wishes,
                       targets->len == 1 ? ((const Target *)targets->pdata[0])->name : "the sides",
                       status, error);
    for (unsigned i = 0; i < targets->len && session_signal() == 0; i++) {
        const Target *target = targets->pdata[i];

        wishes.targets = ARGV(target->name);
        if (!examine(options, &wishes, target->name, status, error))
            return false;
    }
    return true;
}

/* Nothing needs these until --target names them, so a missing tool is no problem. */
static bool list_optional(const GPtrArray *examined, GError **error)
{
    g_autoptr(GString) out = g_string_new("optional targets (--target NAME examines one)\n");

    for (const Target *const *target = TARGETS; *target != NULL; target++) {
        g_autofree char *gcc = g_strconcat((*target)->triple, "-gcc", NULL);
        g_autoptr(GError) missing = NULL;

        if (g_ptr_array_find((GPtrArray *)examined, *target, NULL))
            continue;
        if ((*target)->is_spirv)
            g_string_append_printf(out,
                                   "  %s: needs clang-22, and conda-forge's spirv-val and "
                                   "llvm-spirv (scripts/install-spirv-tools)\n",
                                   (*target)->name);
        else if (require_program(gcc, &missing) && require_program((*target)->emulator, &missing))
            g_string_append_printf(out, "  %s: has %s and %s\n", (*target)->name, gcc,
                                   (*target)->emulator);
        else
            g_string_append_printf(out, "  %s: %s\n", (*target)->name, missing->message);
    }
    return write_output(out->str, error);
}

/* A side that is no program is known only once it has been tried. */
static bool list_sides(GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) out = g_string_new("optional sides (-c COMMAND examines one)\n");

    for (const Family *const *each = FAMILIES; *each != NULL; each++) {
        const Family *family = *each;

        if (family->program == NULL)
            continue;
        const char *program = newest_program(arena, family->name);

        program = require_program(program, NULL) ? program : family->program;
        if (!family->is_built_in && require_program(program, NULL))
            APPEND(out, "  ", program, ": found\n");
        else
            APPEND(out, "  ", program,
                   family->is_built_in ? ": needs its library" : ": not on PATH",
                   " (Debian's package is ", family->package, ")\n");
    }
    return write_output(out->str, error);
}

static Status doctor(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    Status status = STATUS_CLEAN;

    if (!targets_wished(&options->wishes, targets, error))
        return STATUS_BAD_INPUT;
    if (!examine_all(options, targets, &status, error))
        return STATUS_BROKEN;
    if (options->wishes.targets == NULL && !list_optional(targets, error))
        return STATUS_BROKEN;
    if (options->wishes.compilers == NULL && !list_sides(error))
        return STATUS_BROKEN;
    g_autofree char *guide = guide_find(error);

    return guide ? status : STATUS_BROKEN;
}

const Command DOCTOR_COMMAND = {
    "doctor",
    "",
    "Show which tools were found, which are missing, and how to install them.",
    OPTIONS_SUITE | OPTIONS_TARGET | OPTIONS_SIDES,
    doctor,
};
