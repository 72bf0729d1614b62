#include "runner/batch/batch.h"

#include "corpus/finding.h"
#include "runner/batch/difference.h"
#include "runner/batch/execute.h"
#include "runner/batch/fallback.h"
#include "runner/batch/isolate.h"
#include "runner/batch/link.h"
#include "runner/toolchain/sift.h"

/* Larger batches save little more, and make a compiler's crash dearer to narrow down. */
enum { MAX_BATCH_CASES = 512, MIN_SPLIT_CASES = 24 };

typedef struct {
    const Checker *checker;
    Arena *arena;
    const Request *requests;
    Outcome *outcomes;
    unsigned count;

    /* What follows exists only while the batch is being checked. */
    Folder folder;
    const Script *script;
    Sift sifts[MAX_SIDES];
    Parts parts;
    Program program;
    SideSet *ran; /* by case, as are those below */
    SideSet *without_call;
    const char ***skips;
    GArray **failures;
    Arena **arenas; /* for the threads that work on cases */
} Batch;

Checker *checker_new(const Platform *platform, const Suite *suite, GError **error)
{
    Checker checker = {platform, suite, linker_new(platform, error)};

    return checker.linker ? g_memdup2(&checker, sizeof checker) : NULL;
}

void checker_free(Checker *checker)
{
    linker_free(checker->linker);
    g_free(checker);
}

Outcome outcome_copy(Arena *arena, const Outcome *outcome)
{
    Failure *failures = ARENA_DUP(arena, Failure, outcome->failures, outcome->failure_count);

    for (unsigned i = 0; i < outcome->failure_count; i++)
        failures[i].detail = arena_strdup(arena, failures[i].detail);
    return (Outcome){.ran = outcome->ran,
                     .laid_out = outcome->laid_out,
                     .fallen_callers = outcome->fallen_callers,
                     .fallen_callees = outcome->fallen_callees,
                     .failures = failures,
                     .failure_count = outcome->failure_count,
                     .observation = ""};
}

const Failure *outcome_failure(const Outcome *outcome, unsigned caller, unsigned callee)
{
    for (unsigned i = 0; i < outcome->failure_count; i++)
        if (outcome->failures[i].caller == caller && outcome->failures[i].callee == callee)
            return &outcome->failures[i];
    return NULL;
}

static bool takes_case(Batch *batch, unsigned side_index, unsigned index)
{
    const Platform *platform = batch->checker->platform;
    const Suite *suite = batch->checker->suite;
    const Side *side = &platform->sides[side_index];
    const Request *request = &batch->requests[index];
    FeatureSet missing = suite->features(request->subject) & ~side->accepted;
    FeatureSet unmasked = suite->features(request->subject) & platform->target->unmasked;

    if (!(request->sides & SIDE_BIT(side_index)))
        return false;
    if (side_is_engine(side)) {
        Silence silence =
            suite->silence((Scope){platform->target, side->variant}, request->subject);

        batch->without_call[index] |= silence.on_call ? SIDE_BIT(side_index) : 0;
        return silence.on_layout == NULL;
    }
    const char **skip = &batch->skips[index][side_index];

    if (missing != 0)
        *skip = arena_printf(batch->arena, "%s is not supported",
                             feature_title(features_commonest(missing)));
    else if (unmasked != 0)
        *skip = arena_printf(batch->arena, "the padding of %s is not known on this target",
                             feature_title(features_commonest(unmasked)));
    else if (side->emitter->cannot_express != NULL)
        *skip = side->emitter->cannot_express(platform->target, request->subject);
    return *skip == NULL;
}

typedef struct {
    const Batch *batch;
    unsigned side;
} SideOfBatch;

static bool has_cases(const Sift *sift)
{
    for (unsigned i = 0; i < sift->count; i++)
        if (sift->includes[i])
            return true;
    return false;
}

static void emit_side(GString *out, const bool *includes, const void *context)
{
    const SideOfBatch *which = context;
    const Checker *checker = which->batch->checker;
    const Side *side = &checker->platform->sides[which->side];
    int engine = platform_engine_of(checker->platform, which->side);
    Part part = {which->side,
                 side_is_engine(side) ? SYNTAX_STANDARD : side->family->syntax,
                 includes,
                 side->is_optimized,
                 engine >= 0 && has_cases(&which->batch->sifts[engine]) ? side->as_engine : NULL,
                 side_may_fall_back(side)};

    if (side_is_engine(side))
        checker->suite->emit_engine(out, which->batch->script, &part, side->variant);
    else
        side->emitter->emit_source(out, which->batch->script, &part);
}

static void assign_cases(Batch *batch)
{
    const Platform *platform = batch->checker->platform;

    for (unsigned side = 0; side < platform->side_count; side++) {
        Sift *sift = &batch->sifts[side];

        *sift = (Sift){platform->host,
                       arena_child(batch->arena),
                       &platform->sides[side],
                       &batch->folder,
                       arena_printf(batch->arena, "side%u", side),
                       batch->count,
                       emit_side,
                       ARENA_DUP(batch->arena, SideOfBatch, (&(SideOfBatch){batch, side}), 1),
                       .includes = ARENA_NEW(batch->arena, bool, batch->count)};
        for (unsigned i = 0; i < batch->count; i++)
            sift->includes[i] = takes_case(batch, side, i);
    }
}

static bool build_side(void *context, unsigned side, GError **error)
{
    Batch *batch = context;
    Sift *sift = &batch->sifts[side];
    const char **object = &batch->parts.objects[side];

    if (!has_cases(sift))
        return true;
    if (side_is_engine(sift->side)) {
        g_autoptr(GString) assembly = g_string_new(NULL);

        emit_side(assembly, sift->includes, sift->context);
        *object =
            folder_write(sift->arena, &batch->folder, arena_printf(sift->arena, "%s.s", sift->name),
                         assembly->str, (gssize)assembly->len, error);
        return *object != NULL;
    }
    if (!sift_compile(sift, error))
        return false;
    *object = side_can_run(sift->side) ? sift->output : NULL;
    if (*object == NULL || (sift->side->runtime == NULL && !side_shares_names(sift->side)))
        return true;
    *object = isolate_side(batch->checker->platform, sift->arena, side, *object, error);
    return *object != NULL;
}

static void note_flaws(Batch *batch, unsigned side, const Compilation *compilation)
{
    for (unsigned i = 0; i < compilation->flaw_count; i++) {
        const Flaw *flaw = &compilation->flaws[i];

        if (flaw->item < batch->count)
            g_array_append_vals(batch->failures[flaw->item],
                                &(Failure){side, side, SYMPTOM_INVALID_MODULE, 0, flaw->message},
                                1);
    }
}

/* To reject a case is a compiler's right, unless the side of --against takes it. */
static void note_compilations(Batch *batch, unsigned side)
{
    const Sift *sift = &batch->sifts[side];
    int reference = batch->checker->platform->reference;

    note_flaws(batch, side, &sift->success);
    for (unsigned i = 0; sift->culprits != NULL && i < batch->count; i++) {
        const Compilation *culprit = &sift->culprits[i];
        Symptom symptom = culprit->verdict == COMPILE_REJECTED  ? SYMPTOM_REJECTION
                          : culprit->verdict == COMPILE_HUNG    ? SYMPTOM_COMPILER_HANG
                          : culprit->verdict == COMPILE_INVALID ? SYMPTOM_INVALID_MODULE
                                                                : SYMPTOM_COMPILER_CRASH;

        note_flaws(batch, side, culprit);
        if (culprit->verdict == COMPILE_REJECTED &&
            (reference < 0 || !(batch->ran[i] & SIDE_BIT(reference))))
            batch->skips[i][side] = arena_printf(batch->arena, "rejected: %s", culprit->message);
        else if (culprit->verdict != COMPILED)
            g_array_append_vals(batch->failures[i],
                                &(Failure){side, side, symptom, 0, culprit->message}, 1);
    }
}

static void note_fallbacks(Batch *batch, unsigned side)
{
    const Sift *sift = &batch->sifts[side];
    g_autofree Fallen *fallen = g_new0(Fallen, batch->count);

    selector_read_remarks(sift->success.remarks, fallen, batch->count);
    for (unsigned i = 0; sift->culprits != NULL && i < batch->count; i++) {
        selector_read_remarks(sift->culprits[i].remarks, fallen, batch->count);
        if (fallen[i] != 0 && batch->skips[i][side] == NULL) {
            batch->skips[i][side] = "it fell back to another selector";
            note_fallback(&batch->outcomes[i], side, fallen[i]);
        }
    }
}

/* Leaves `batch->program.path` NULL, with a complaint, if the cases cannot be built together. */
static bool build(Batch *batch, const char **complaint, GError **error)
{
    const Platform *platform = batch->checker->platform;
    const Suite *suite = batch->checker->suite;
    const Case **cases = ARENA_NEW(batch->arena, const Case *, batch->count);
    g_autoptr(GString) plan = g_string_new(NULL);

    for (unsigned i = 0; i < batch->count; i++)
        cases[i] = batch->requests[i].subject;
    batch->script = suite->script(batch->arena, platform->target, cases, batch->count);
    batch->parts = (Parts){.folder = &batch->folder,
                           .buffers = suite->emit_plan(plan, batch->script),
                           .case_count = batch->count};
    batch->parts.plan = arena_strdup(batch->arena, plan->str);
    batch->program.platform = platform;
    assign_cases(batch);
    if (!host_make_folder(platform->host, &batch->folder, error) ||
        !host_for_each(platform->host, platform->side_count, build_side, batch, error))
        return false;
    for (unsigned side = 0; side < platform->compiler_count; side++) {
        if (has_cases(&batch->sifts[side]) && batch->sifts[side].output == NULL) {
            *complaint = "a compiler fails now and then";
            return true;
        }
    }
    return join_callers(platform, batch->arena, batch->parts.objects, error) &&
           linker_link(batch->checker->linker, batch->arena, &batch->parts, &batch->program.path,
                       complaint, error);
}

/* Runs a case again by itself, and keeps only what shows then. */
static bool look_closer(void *context, unsigned index, GError **error)
{
    Batch *batch = context;
    Arena *arena = batch->arenas[index];
    GArray *failures = batch->failures[index];
    Depth depth = batch->requests[index].depth;

    if (depth >= DEPTH_CONFIRM && failures->len > 0 && batch->count > 1) {
        g_array_set_size(failures, 0);
        if (!program_check(&batch->program, arena, index, index + 1, batch->ran, batch->failures,
                           error))
            return false;
    }
    batch->outcomes[index].observation = "";
    if (depth < DEPTH_OBSERVE || batch->checker->suite->tabulate == NULL)
        return true;
    batch->outcomes[index].observation = program_observe(&batch->program, arena, index, error);
    return batch->outcomes[index].observation != NULL;
}

/* Why a side that fails in this way against itself was not really tested, or NULL. */
static const char *obstacle(Arena *arena, const Failure *failure)
{
    switch (failure->symptom) {
    case SYMPTOM_ILLEGAL_INSTRUCTION:
        return "its code needs instructions that this processor lacks";
    case SYMPTOM_MISSING_HELPER:
        return arena_printf(arena, "its code calls %s, which no library here provides",
                            failure->detail);
    case SYMPTOM_TOO_LARGE:
        return "it makes a type far larger than the target does";
    default:
        return NULL;
    }
}

static void conclude(Batch *batch, unsigned index)
{
    const Failure *all = (const Failure *)(void *)batch->failures[index]->data;
    unsigned count = batch->failures[index]->len;
    Failure *kept = ARENA_NEW(batch->arena, Failure, count);
    Outcome *outcome = &batch->outcomes[index];

    outcome->laid_out = batch->ran[index];
    outcome->skips = batch->skips[index];
    outcome->failures = kept;
    for (unsigned i = 0; i < count; i++) {
        if (all[i].caller == all[i].callee && obstacle(batch->arena, &all[i]) != NULL) {
            batch->skips[index][all[i].caller] = obstacle(batch->arena, &all[i]);
            outcome->laid_out &= ~SIDE_BIT(all[i].caller);
        }
    }
    outcome->ran = outcome->laid_out & ~batch->without_call[index];
    for (unsigned i = 0; i < count; i++) {
        SideSet pair = failure_sides(&all[i]);
        Failure failure = all[i];

        /* Both sides' own code runs, so the call went astray. */
        if (obstacle(batch->arena, &failure) != NULL)
            failure.symptom = SYMPTOM_CRASH;
        if (kind_is_compilers(kind_of(failure.symptom)) || (outcome->laid_out & pair) == pair)
            kept[outcome->failure_count++] = failure;
    }
    if (batch->checker->platform->reference >= 0)
        keep_differences(batch->arena, batch->checker->platform, outcome);
}

static bool run(Batch *batch, GError **error)
{
    const Platform *platform = batch->checker->platform;

    for (unsigned side = 0; side < platform->side_count; side++)
        for (unsigned i = 0; i < batch->count; i++)
            batch->ran[i] |= batch->sifts[side].includes[i] ? SIDE_BIT(side) : 0;
    if (!program_check(&batch->program, batch->arena, 0, batch->count, batch->ran, batch->failures,
                       error) ||
        !host_for_each(platform->host, batch->count, look_closer, batch, error))
        return false;
    for (unsigned side = 0; side < platform->side_count; side++) {
        note_compilations(batch, side);
        note_fallbacks(batch, side);
    }
    for (unsigned i = 0; i < batch->count; i++)
        conclude(batch, i);
    return true;
}

typedef struct {
    const Checker *checker;
    const Request *requests;
    Outcome *outcomes;
    unsigned count;
} Cases;

static bool check_batch(Cases cases, Arena *arena, GError **error);

static Cases slice(Cases cases, unsigned first, unsigned end)
{
    return (Cases){cases.checker, cases.requests + first, cases.outcomes + first, end - first};
}

/* The case is skipped, unless not even the suite's own case can be built. */
static bool give_up(Cases alone, Arena *arena, const char *complaint, GError **error)
{
    const Platform *platform = alone.checker->platform;
    Request simplest = {alone.checker->suite->stress_case, alone.requests->sides, DEPTH_SCREEN};
    const char **skips = ARENA_NEW(arena, const char *, platform->side_count);

    if (alone.requests->subject == simplest.subject)
        return FAIL(error, ERROR_ENVIRONMENT, "cannot build a test program for %s: %s",
                    platform->target->name, complaint);
    for (unsigned side = 0; side < platform->compiler_count; side++)
        skips[side] = complaint;
    *alone.outcomes =
        (Outcome){.skips = skips, .failures = ARENA_NEW(arena, Failure, 0), .observation = ""};
    return simplest.subject == NULL ||
           check_batch((Cases){alone.checker, &simplest, &(Outcome){0}, 1}, arena, error);
}

/* A compiler may time out on a batch and not on its halves, and one case may spoil a link. */
static bool check_apart(Cases cases, Arena *arena, const char *complaint, GError **error)
{
    if (cases.count == 1)
        return give_up(cases, arena, complaint, error);
    return check_batch(slice(cases, 0, cases.count / 2), arena, error) &&
           check_batch(slice(cases, cases.count / 2, cases.count), arena, error);
}

static bool check_batch(Cases cases, Arena *arena, GError **error)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Batch batch = {cases.checker,
                   arena,
                   cases.requests,
                   cases.outcomes,
                   cases.count,
                   .ran = ARENA_NEW(arena, SideSet, cases.count),
                   .without_call = ARENA_NEW(arena, SideSet, cases.count),
                   .skips = ARENA_NEW(arena, const char **, cases.count),
                   .arenas = ARENA_NEW(arena, Arena *, cases.count)};
    const char *complaint = NULL;

    for (unsigned i = 0; i < cases.count; i++) {
        g_ptr_array_add(failures, g_array_new(FALSE, FALSE, sizeof(Failure)));
        batch.skips[i] = ARENA_NEW(arena, const char *, cases.checker->platform->side_count);
        batch.arenas[i] = arena_child(arena);
    }
    batch.failures = (GArray **)failures->pdata;
    bool is_done =
        build(&batch, &complaint, error) &&
        (batch.program.path ? run(&batch, error) : check_apart(cases, arena, complaint, error));

    folder_remove(&batch.folder);
    return is_done;
}

typedef struct {
    Cases all;
    unsigned batch_count;
    Arena **arenas;
} Division;

static bool check_share(void *context, unsigned index, GError **error)
{
    const Division *division = context;
    uint64_t count = division->all.count;

    return check_batch(slice(division->all, (unsigned)(count * index / division->batch_count),
                             (unsigned)(count * (index + 1) / division->batch_count)),
                       division->arenas[index], error);
}

static unsigned most_cases(const Platform *platform)
{
    unsigned most = MAX_BATCH_CASES;

    for (const Side *side = platform->sides; side < platform->sides + platform->compiler_count;
         side++)
        if (side->family->batch_cases > 0)
            most = MIN(most, side->family->batch_cases / MAX(side->emitter->case_weight, 1));
    return most;
}

const Outcome *checker_check(const Checker *checker, Arena *arena, const Request *requests,
                             unsigned count, GError **error)
{
    const Platform *platform = checker->platform;
    /* As few batches as will keep every job busy. */
    unsigned for_jobs =
        MIN(host_jobs(platform->host) / platform->compiler_count, count / MIN_SPLIT_CASES);
    Division division = {{checker, requests, ARENA_NEW(arena, Outcome, count), count},
                         MAX(for_jobs, (count + most_cases(platform) - 1) / most_cases(platform)),
                         NULL};

    division.arenas = ARENA_NEW(arena, Arena *, division.batch_count);
    for (unsigned i = 0; i < division.batch_count; i++)
        division.arenas[i] = arena_child(arena);
    return host_for_each(platform->host, division.batch_count, check_share, &division, error)
               ? division.all.outcomes
               : NULL;
}
