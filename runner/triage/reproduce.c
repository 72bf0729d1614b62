#include "runner/triage/reproduce.h"

#include <string.h>

#include "reports/folder.h"
#include "runner/batch/fallback.h"
#include "runner/toolchain/compile.h"
#include "runner/triage/reproduce_header.h"

enum { PREFERENCES = 3, MAX_PAIRS_TRIED = 4, DISAGREES = 1 };

/* The engine's part of the C is compiled by the other side, if that takes C. */
static Side compiler_of(const Platform *platform, unsigned side, unsigned other)
{
    if (side < platform->compiler_count)
        return platform->sides[side];
    if (platform->sides[other].family->language == LANGUAGE_C)
        return platform->sides[other];
    return (Side){.family = &UNKNOWN_FAMILY, .words = platform->link};
}

/* The command with its relative paths made absolute, so that it works from any folder. A path
 * exists, and is the rest of -I, -B, -L or @; or is a word, or the rest of --option=, that has a
 * slash or a dot. */
static const char *const *anchored(Arena *arena, const char *const *words)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(?|(-[IBL]|@)([^/].*)|(--?[\\w-]+=|(?!-))([^/].*[./].*|\\..*))$", G_REGEX_RAW, 0, NULL);
    const char **copy = ARENA_NEW(arena, const char *, g_strv_length((char **)words) + 1);

    for (unsigned i = 0; words[i] != NULL; i++) {
        g_auto(GStrv) parts = g_regex_split(pattern, words[i], 0);
        bool is_path = g_strv_length(parts) > 2 && g_file_test(parts[2], G_FILE_TEST_EXISTS) &&
                       (i > 0 || strchr(words[i], '/') != NULL);
        g_autofree char *absolute = is_path ? g_canonicalize_filename(parts[2], NULL) : NULL;

        copy[i] = is_path ? arena_printf(arena, "%s%s", parts[1], absolute) : words[i];
    }
    return copy;
}

static Build build_of(Arena *arena, const Side *side, const Side *compiler)
{
    g_autoptr(Words) command = side_command(arena, compiler, INPUT_WORD, OUTPUT_WORD);

    return (Build){side->name,
                   side->version,
                   anchored(arena, words_argv(command)),
                   compiler->family->to_object,
                   side_source_suffix(compiler),
                   side_output_suffix(compiler),
                   compiler->runtime,
                   NULL,
                   compiler->family->folder_option,
                   compiler->inspection,
                   compiler->translation};
}

static Reproducer *assemble(Arena *arena, const Platform *platform, Sources sources, Build caller,
                            Build callee)
{
    Reproducer reproducer = {sources,
                             caller,
                             callee,
                             anchored(arena, platform->link),
                             anchored(arena, platform->run),
                             host_timeout_s(platform->host),
                             TRIAL_NONE};

    return ARENA_DUP(arena, Reproducer, &reproducer, 1);
}

static Reproducer *reproducer_of(Arena *arena, const Checker *checker, const Case *subject,
                                 const Failure *failure, bool scrambles)
{
    const Platform *platform = checker->platform;
    const Side *caller = &platform->sides[failure->caller],
               *callee = &platform->sides[failure->callee];
    Side of_caller = compiler_of(platform, failure->caller, failure->callee),
         of_callee = compiler_of(platform, failure->callee, failure->caller);
    Showing showing = {{platform->target, caller->variant},
                       failure->symptom,
                       side_is_engine(caller),
                       side_is_engine(callee),
                       of_caller.family->language,
                       of_callee.family->language,
                       MIN(of_caller.family->syntax, of_callee.family->syntax),
                       scrambles,
                       callee->manners};

    return assemble(arena, platform, checker->suite->reproduce(arena, subject, &showing),
                    build_of(arena, caller, &of_caller), build_of(arena, callee, &of_callee));
}

/* The instructions and labels of one function. NULL if it is not there. */
static const char *excerpt(Arena *arena, const char *assembly, const char *function)
{
    g_autoptr(GRegex) body = g_regex_new(
        arena_printf(arena, "(?ms)^%s:.*?(?=^\\s*\\.size\\s)", function), G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) clutter = g_regex_new(
        "(?m)^\\s*(\\.[a-z].*|\\.L(F[BE]|func_end)\\d+:.*|[#@] .*|// .*)\n", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(body, assembly, 0, &match))
        return NULL;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *clean = g_regex_replace_literal(clutter, whole, -1, 0, "", 0, NULL);

    return arena_strdup(arena, clean);
}

typedef enum { TASK_RUN, TASK_LIST_CALLER, TASK_LIST_CALLEE, TASK_COUNT } Task;

typedef struct {
    const Platform *platform;
    const Failure *failure;
    Reproducer *reproducer;
    Folder folder;
    Arena *arenas[TASK_COUNT];
} Trial;

static bool list_assembly(const Trial *trial, Arena *arena, bool of_caller, GError **error)
{
    const Side *side =
        &trial->platform->sides[of_caller ? trial->failure->caller : trial->failure->callee];
    const Sources *sources = &trial->reproducer->sources;
    const char *function = of_caller ? sources->caller_function : sources->callee_function;
    Build *build = of_caller ? &trial->reproducer->caller : &trial->reproducer->callee;
    Child child = {.out = side_is_engine(side) ? sources->engine : ""};

    if (function == NULL)
        return true;
    if (!side_is_engine(side) && side->family->to_assembly != NULL) {
        const char *name = JOIN(arena, of_caller ? "caller" : "callee", build->source_suffix);
        g_autoptr(Words) command =
            side_listing_command(arena, side, folder_path(arena, &trial->folder, name));

        if (!host_run(trial->platform->host, arena, words_argv(command), &child, error))
            return false;
    }
    build->assembly = excerpt(arena, child.out, function);
    return true;
}

static bool do_task(void *context, unsigned task, GError **error)
{
    Trial *trial = context;
    Arena *arena = trial->arenas[task];
    Child child = {0};

    if (task != TASK_RUN)
        return kind_is_compilers(kind_of(trial->failure->symptom)) ||
               list_assembly(trial, arena, task == TASK_LIST_CALLER, error);
    /* The user's own overrides are not meant for this run. */
    if (!host_run(trial->platform->host, arena,
                  ARGV("/bin/sh", "-c", "unset CALLER_CC CALLEE_CC LINK RUN; exec /bin/sh \"$0\"",
                       folder_path(arena, &trial->folder, "repro.sh")),
                  &child, error))
        return false;
    bool shows =
        child.end == CHILD_TIMED_OUT || (child.end == CHILD_EXITED && child.code == DISAGREES);

    trial->reproducer->trial = shows ? TRIAL_SHOWED : TRIAL_DID_NOT_SHOW;
    return true;
}

static bool try_out(Arena *arena, const Platform *platform, const Finding *finding,
                    const Failure *failure, Reproducer *reproducer, GError **error)
{
    Trial trial = {platform,
                   failure,
                   reproducer,
                   {NULL},
                   {arena_child(arena), arena_child(arena), arena_child(arena)}};
    bool is_done = host_make_folder(platform->host, &trial.folder, error);

    for (const NamedText *file = reproducer_files(arena, finding, reproducer);
         is_done && file->name != NULL; file++)
        is_done = folder_write(arena, &trial.folder, file->name, file->text, -1, error) != NULL;
    is_done = is_done && host_for_each(platform->host, TASK_COUNT, do_task, &trial, error);
    folder_remove(&trial.folder);
    return is_done;
}

/* A compiler's maintainers would rather see two compilers, and the witness is the surest. */
static unsigned preference(const Platform *platform, const Failure *failure, const Failure *witness)
{
    if (failure->caller == witness->caller && failure->callee == witness->callee)
        return 0;
    return MAX(failure->caller, failure->callee) < platform->compiler_count ? 1 : 2;
}

bool add_reproducer(Arena *arena, const Checker *checker, const Reduced *reduced, bool tries,
                    Finding *finding, GError **error)
{
    const Platform *platform = checker->platform;
    const Outcome *outcome = reduced->outcome;

    /* Each group of pairs is tried plainly, and then with scrambled registers. */
    for (unsigned pass = 0; pass < 2 * PREFERENCES; pass++) {
        bool scrambles = pass % 2 == 1;

        for (unsigned i = 0, tried = 0; i < outcome->failure_count && tried < MAX_PAIRS_TRIED;
             i++) {
            const Failure *failure = &outcome->failures[i];

            if (kind_of(failure->symptom) != finding->kind ||
                preference(platform, failure, reduced->witness) != pass / 2 ||
                MIN(failure->caller, failure->callee) >= platform->compiler_count ||
                failure_is_borrowed(platform, outcome, failure) ||
                (scrambles && finding->kind != KIND_CALL))
                continue;
            Reproducer *reproducer =
                reproducer_of(arena, checker, reduced->subject, failure, scrambles);

            tried++;
            if (finding->reproducer == NULL)
                finding->reproducer = reproducer;
            if (!tries)
                return true;
            if (!try_out(arena, platform, finding, failure, reproducer, error))
                return false;
            if (reproducer->trial == TRIAL_SHOWED) {
                finding->reproducer = reproducer;
                return true;
            }
        }
    }
    return true;
}

bool add_header_reproducer(Arena *arena, const Comparison *comparison, const Entity *type,
                           Finding *finding, GError **error)
{
    const Platform *platform = comparison->platform;
    const OutlineMember *member = NULL;
    Failure failure = comparison_witness(comparison, type, &member);
    Side caller = side_for_header(arena, &platform->sides[failure.caller], comparison->outline),
         callee = side_for_header(arena, &platform->sides[failure.callee], comparison->outline);
    Sources sources = header_sources(arena, platform, comparison->outline, type, member,
                                     &comparison->measures[failure.caller],
                                     &comparison->measures[failure.callee]);
    Reproducer *reproducer = assemble(arena, platform, sources, build_of(arena, &caller, &caller),
                                      build_of(arena, &callee, &callee));

    finding->reproducer = reproducer;
    return try_out(arena, platform, finding, &failure, reproducer, error);
}
