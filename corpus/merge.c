#include "corpus/merge.h"

#include <string.h>

static gboolean add_silence(void *reason, void *count, void *target)
{
    target_run_add_silence(target, reason, *(const uint64_t *)count);
    return FALSE;
}

static unsigned count_obstacles(const Check *checks)
{
    unsigned count = 0;

    for (; checks != NULL && checks->name != NULL; checks++)
        count += checks->obstacle != NULL;
    return count;
}

/* A shard that has every tool must not speak for one that lacks some. */
static void add_side(TargetRun *to, SideFacts side)
{
    const SideFacts *same = target_run_side(to, side.suite, side.name);

    if (same != NULL && count_obstacles(same->checks) > count_obstacles(side.checks))
        side.checks = same->checks;
    target_run_add_side(to, side);
}

static void add_counts(TargetRun *to, const TargetRun *from, bool merges_skips)
{
    to->signatures += from->signatures;
    to->types += from->types;
    to->unexamined += from->unexamined;
    g_tree_foreach(from->silences, add_silence, to);
    for (unsigned i = 0; i < from->sides->len; i++)
        add_side(to, g_array_index(from->sides, SideFacts, i));
    for (unsigned i = 0; i < from->matrix->len; i++)
        target_run_add_pair(to, g_array_index(from->matrix, PairCount, i));
    for (unsigned i = 0; i < from->rules->len; i++)
        target_run_add_rule(to, g_array_index(from->rules, RuleCount, i));
    for (unsigned i = 0; i < from->skips->len; i++) {
        const Skip *skip = &g_array_index(from->skips, Skip, i);

        target_run_add_skip(to, skip->function, skip->side, skip->reason, skip->count,
                            merges_skips);
    }
}

static bool includes_all(const char *const *texts, const char *const *wanted)
{
    while (*wanted != NULL && g_strv_contains(texts, *wanted))
        wanted++;
    return *wanted == NULL;
}

static bool shares_pair(const Finding *form, const Finding *cause)
{
    for (unsigned i = 0; i < form->pair_count; i++)
        if (finding_has_pair(cause, form->pairs[i].caller, form->pairs[i].callee))
            return true;
    return false;
}

static bool is_form_of(const Finding *form, const Finding *cause)
{
    const Suite *suite = suite_find(cause->suite);
    Traits needs = {0, 0};

    return suite != NULL && finding_is_of(form, suite) && form->kind == cause->kind &&
           form->standing == STANDING_NEW && cause->standing == STANDING_NEW &&
           includes_all(cause->at_fault, form->at_fault) && shares_pair(form, cause) &&
           finding_read_pattern(form, 0, &needs) && finding_resembles(form, needs, cause);
}

static Finding *find_cause(const TargetRun *target, const Finding *form)
{
    Finding *cause = target_run_finding(target, form->id);

    for (unsigned i = 0; cause == NULL && i < target->findings->len; i++)
        if (is_form_of(form, target->findings->pdata[i]))
            cause = target->findings->pdata[i];
    return cause;
}

/* Runs with other sides see other pairs fail on one declaration. */
static void add_sides(Arena *arena, Finding *cause, const Finding *same)
{
    for (unsigned i = 0; i < same->pair_count; i++)
        finding_add_pair(arena, cause, &same->pairs[i]);
    for (const char *const *side = same->at_fault; *side != NULL; side++)
        finding_add_blame(arena, cause, *side);
}

static void absorb(Arena *arena, Finding *cause, const Finding *form)
{
    if (g_str_equal(cause->id, form->id) && cause->standing == form->standing)
        add_sides(arena, cause, form);
    cause->occurrences += form->occurrences;
    cause->first_seen_s = MIN(cause->first_seen_s, form->first_seen_s);
    add_missing_texts(cause->functions, form->functions);
    if (form->is_reduced)
        add_missing_texts(cause->patterns, form->patterns);
}

typedef struct {
    const Finding *finding;
    unsigned shard;
} Candidate;

/* The one that should stand for a cause comes first. */
static int compare_candidates(const void *a, const void *b)
{
    const Finding *left = ((const Candidate *)a)->finding, *right = ((const Candidate *)b)->finding;
    long differences[] = {
        (left->not_replayed != NULL) - (right->not_replayed != NULL),
        (long)left->standing - (long)right->standing,
        right->is_reduced - left->is_reduced,
        (long)strlen(left->declaration) - (long)strlen(right->declaration),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return strcmp(left->id, right->id);
}

Run *runs_merge(const GPtrArray *shards, GHashTable *sources)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    Run *merged = run_new();

    for (unsigned i = 0; i < shards->len; i++) {
        const Run *shard = shards->pdata[i];
        g_autoptr(GPtrArray) findings = run_findings(shard);

        merged->has_seed =
            shard->has_seed && (i == 0 || (merged->has_seed && merged->seed == shard->seed));
        merged->seed = shard->seed;
        merged->against = merged->against ? merged->against : shard->against;
        if (shard->error != NULL)
            merged->error = merged->error
                                ? arena_printf(merged->arena, "%s; %s", merged->error, shard->error)
                                : shard->error;
        merged->elapsed_s = MAX(merged->elapsed_s, shard->elapsed_s);
        for (unsigned n = 0; n < shard->targets->len; n++) {
            const TargetRun *target = shard->targets->pdata[n];

            add_counts(run_add_target(merged, target->target), target, shard->has_seed);
        }
        for (unsigned n = 0; n < findings->len; n++)
            g_array_append_vals(candidates, &(Candidate){findings->pdata[n], i}, 1);
    }
    g_array_sort(candidates, compare_candidates);
    for (unsigned i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        TargetRun *target = run_add_target(merged, candidate->finding->target);
        Finding *cause = find_cause(target, candidate->finding);

        if (cause != NULL)
            absorb(target->arena, cause, candidate->finding);
        else
            g_hash_table_insert(sources,
                                (void *)target_run_add_finding(target, *candidate->finding)->id,
                                GUINT_TO_POINTER(candidate->shard));
    }
    return merged;
}

static bool merge_file(Arena *arena, const Store *store, const char *shard, const char *name,
                       GPtrArray *complaints, GError **error)
{
    const char *from = JOIN(arena, shard, "/", name), *to = store_path(arena, store, name);
    g_autoptr(GError) damage = NULL;

    if (g_file_test(from, G_FILE_TEST_IS_SYMLINK) || !g_file_test(from, G_FILE_TEST_IS_REGULAR))
        return true;
    const char *text = read_text(arena, from, &damage);

    if (text == NULL)
        g_ptr_array_add(complaints, (void *)JOIN(arena, damage->message, "; it is not copied"));
    else if (!g_file_test(to, G_FILE_TEST_EXISTS) && !g_file_test(to, G_FILE_TEST_IS_SYMLINK))
        return store_write(store, name, text, error);
    else if (!g_file_test(to, G_FILE_TEST_IS_REGULAR) ||
             g_strcmp0(read_text(arena, to, NULL), text) != 0)
        g_ptr_array_add(complaints,
                        (void *)JOIN(arena, from, " is not copied: it differs from ", to));
    return true;
}

bool merge_corpus(const Store *store, const char *shard, void (*tell)(const GPtrArray *lines),
                  GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) complaints = g_ptr_array_new();
    bool is_done = true;

    for (const char *const *name = list_folder(arena, JOIN(arena, shard, "/" CORPUS_FOLDER));
         is_done && *name != NULL; name++)
        is_done =
            **name == '.' || merge_file(arena, store, shard, JOIN(arena, CORPUS_FOLDER "/", *name),
                                        complaints, error);
    tell(complaints);
    return is_done;
}
