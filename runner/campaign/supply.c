#include "runner/campaign/supply.h"

#include <inttypes.h>

#include "corpus/cases.h"
#include "runner/campaign/guide.h"
#include "runner/triage/replay.h"

struct Supply {
    const Campaign *campaign;
    const Ledger *ledger;
    FeatureSet allowed;
    Corpus *corpus;    /* NULL with --guide none */
    Guide *guide;      /* and also if the suite has none */
    GHashTable *twins; /* by the input case that is drawn: every ParsedCase that it stands for */
    GAsyncQueue *turn; /* holds a token while no demand is open */
    bool has_begun;
    unsigned next_input, next_earlier, next_kept;
    uint64_t tried; /* of the generator's sequence */
    uint64_t left;  /* of --count */
};

static FeatureSet usable_features(const Campaign *campaign)
{
    const Platform *platform = campaign->platform;
    FeatureSet accepted = 0, of_narrow = 0;

    for (const Side *side = platform->sides; side < platform->sides + platform->compiler_count;
         side++) {
        accepted |= side->accepted;
        of_narrow |= ~side->emitter->features ? side->accepted : 0;
    }
    /* A language with few of the features would otherwise skip nearly every case. */
    if (of_narrow != 0)
        accepted = of_narrow;
    if (platform->reference >= 0)
        accepted = platform->sides[platform->reference].accepted;
    /* Sides that lack the convention must say so, and not be tested under another. */
    return campaign->fuzzing.allowed & (accepted | CONVENTION_FEATURES);
}

static void start_guide(Supply *supply)
{
    const Campaign *campaign = supply->campaign;
    const Platform *platform = campaign->platform;
    Briefing briefing = {.allowed = supply->allowed,
                         .seed = campaign->run->seed,
                         .stream = campaign->fuzzing.shard,
                         .stream_count = campaign->fuzzing.shard_count};

    for (unsigned i = 0; i < platform->compiler_count; i++)
        briefing.variants |= 1U << (platform->sides[i].variant - platform->target->variants);
    supply->corpus = corpus_open(campaign->store, campaign->suite,
                                 (Scope){platform->target, platform->sides[0].variant},
                                 campaign->fuzzing.takes_shipped_corpus, campaign->results);
    if (campaign->suite->mutate != NULL)
        supply->guide =
            guide_new(campaign->suite, platform->target, briefing, corpus_cases(supply->corpus));
}

static SideSet sides_for(const Campaign *campaign, const ParsedCase *parsed)
{
    const SideSet *withheld =
        campaign->withheld ? g_hash_table_lookup(campaign->withheld, parsed->name) : NULL;

    return withheld ? ~*withheld : ALL_SIDES;
}

/* Most functions of a library have the signature of some other, and compiling is the cost. */
static GHashTable *group_twins(const Campaign *campaign)
{
    const GArray *input = campaign->cases;
    g_autoptr(Arena) arena = arena_new();
    GHashTable *twins = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; input != NULL && i < input->len; i++) {
        ParsedCase *parsed = &g_array_index(input, ParsedCase, i);
        const char *key = parsed->key ? arena_printf(arena, "%" PRIx64 " %s",
                                                     sides_for(campaign, parsed), parsed->key)
                                      : NULL;
        GPtrArray *group = key ? g_hash_table_lookup(by_key, key) : NULL;

        if (parsed->subject == NULL)
            continue;
        if (group == NULL) {
            group = g_ptr_array_new();
            g_hash_table_insert(twins, (void *)parsed->subject, group);
        }
        if (key != NULL)
            g_hash_table_insert(by_key, (void *)key, group);
        g_ptr_array_add(group, parsed);
    }
    return twins;
}

const GPtrArray *supply_twins(const Supply *supply, const Case *subject)
{
    return g_hash_table_lookup(supply->twins, subject);
}

SideSet supply_sides(const Supply *supply, const Case *subject)
{
    const GPtrArray *twins = supply_twins(supply, subject);

    return twins ? sides_for(supply->campaign, twins->pdata[0]) : ALL_SIDES;
}

Supply *supply_new(const Campaign *campaign, const Ledger *ledger)
{
    Supply *supply = g_new(Supply, 1);

    *supply = (Supply){campaign,
                       ledger,
                       usable_features(campaign),
                       .twins = group_twins(campaign),
                       .turn = g_async_queue_new(),
                       .left = campaign->fuzzing.count ? campaign->fuzzing.count : UINT64_MAX};
    g_async_queue_push(supply->turn, supply);
    if (campaign->cases == NULL && campaign->fuzzing.is_guided)
        start_guide(supply);
    return supply;
}

void supply_free(Supply *supply)
{
    g_clear_pointer(&supply->guide, guide_free);
    g_clear_pointer(&supply->corpus, corpus_free);
    g_hash_table_unref(supply->twins);
    g_async_queue_unref(supply->turn);
    g_free(supply);
}

static void take_input(Supply *supply, unsigned end, GPtrArray *cases)
{
    const Campaign *campaign = supply->campaign;

    while (cases->len < end && supply->next_input < campaign->cases->len) {
        const ParsedCase *parsed =
            &g_array_index(campaign->cases, ParsedCase, supply->next_input++);

        if (parsed->subject == NULL)
            target_run_add_skip(campaign->results, parsed->name, NULL, parsed->reason, 1, false);
        else if (supply_twins(supply, parsed->subject) != NULL)
            g_ptr_array_add(cases, (void *)parsed->subject);
    }
}

static bool is_usable(const Supply *supply, const Case *subject)
{
    FeatureSet features = supply->campaign->suite->features(subject);

    return !(features & ~supply->allowed) &&
           features_convention(features) == features_convention(supply->allowed);
}

/* Those that were not reduced, or were found with other compilers, are examined afresh. */
static void take_earlier(Supply *supply, Arena *arena, unsigned end, GPtrArray *cases)
{
    const Campaign *campaign = supply->campaign;

    while (cases->len < end && campaign->earlier != NULL &&
           supply->next_earlier < campaign->earlier->findings->len) {
        const Finding *finding = campaign->earlier->findings->pdata[supply->next_earlier++];
        g_autoptr(GError) error = NULL;

        if (!finding_is_of(finding, campaign->suite) || is_replayed(supply->ledger, finding) ||
            finding->kind == KIND_LOST_FEATURE ||
            target_run_finding(campaign->baseline, finding->id) != NULL)
            continue;
        const Case *subject =
            finding_case(arena, campaign->suite, campaign->platform->target, finding, &error);

        if (subject == NULL)
            target_run_add_skip(campaign->results, finding->id, NULL, error->message, 1, false);
        else if (is_usable(supply, subject))
            g_ptr_array_add(cases, (void *)subject);
    }
}

/* The shards divide the corpus. It gets at most half of --count, so that the seed still matters. */
static void take_corpus(Supply *supply, unsigned end, GPtrArray *cases)
{
    const Fuzzing *fuzzing = &supply->campaign->fuzzing;
    const GPtrArray *kept = corpus_cases(supply->corpus);

    for (; cases->len < end && supply->next_kept < kept->len &&
           supply->left > (fuzzing->count + 1) / 2;
         supply->next_kept++) {
        if (supply->next_kept % fuzzing->shard_count == fuzzing->shard &&
            is_usable(supply, kept->pdata[supply->next_kept])) {
            g_ptr_array_add(cases, kept->pdata[supply->next_kept]);
            supply->left--;
        }
    }
}

static void gather_patterns(const Ledger *ledger, GArray *patterns)
{
    for (unsigned i = 0; i < ledger->causes->len; i++) {
        const Cause *cause = ledger->causes->pdata[i];
        size_t variant = (size_t)(cause->scope.variant - cause->scope.target->variants);

        for (unsigned n = 0; n < cause->patterns->len; n++)
            g_array_append_vals(patterns,
                                &(Pattern){g_array_index(cause->patterns, Traits, n), variant}, 1);
    }
}

static void generate(Supply *supply, Arena *arena, const GArray *patterns, unsigned count,
                     GPtrArray *cases)
{
    const Campaign *campaign = supply->campaign;
    const Target *target = campaign->platform->target;

    for (unsigned end = cases->len + count; cases->len < end;) {
        g_autoptr(Arena) scratch = arena_new();
        uint64_t index = supply->tried++ * campaign->fuzzing.shard_count + campaign->fuzzing.shard;
        const Case *subject =
            campaign->suite->generate(scratch, target, supply->allowed, campaign->run->seed, index);

        if (!is_avoided(campaign->suite, target, (const Pattern *)(void *)patterns->data,
                        patterns->len, subject, random_stream(~campaign->run->seed, index)))
            g_ptr_array_add(cases, (void *)campaign->suite->copy(arena, subject));
    }
}

static bool take_guided(Supply *supply, Arena *arena, Demand demand, GPtrArray *cases,
                        GError **error)
{
    unsigned first = cases->len;

    if (!guide_draw(supply->guide, arena, demand.patterns, demand.count, cases, error))
        return false;
    for (unsigned i = first; i < cases->len; i++)
        if (!corpus_offer(supply->corpus, cases->pdata[i], error))
            return false;
    return true;
}

Demand supply_draw(Supply *supply, Arena *arena, unsigned count, GPtrArray *cases)
{
    Demand demand = {0, g_array_new(FALSE, FALSE, sizeof(Pattern))};

    g_async_queue_pop(supply->turn);
    if (!supply->has_begun && supply->campaign->suite->stress_case != NULL)
        g_ptr_array_add(cases, (void *)supply->campaign->suite->stress_case);
    supply->has_begun = true;
    unsigned end = cases->len + count;

    if (supply->campaign->cases != NULL) {
        take_input(supply, end, cases);
        return demand;
    }
    take_earlier(supply, arena, end, cases);
    if (supply->corpus != NULL)
        take_corpus(supply, end, cases);
    demand.count = (unsigned)MIN(end - cases->len, supply->left);
    supply->left -= demand.count;
    gather_patterns(supply->ledger, demand.patterns);
    return demand;
}

bool supply_meet(Supply *supply, Arena *arena, Demand demand, GPtrArray *cases, GError **error)
{
    bool is_met = supply->guide == NULL || take_guided(supply, arena, demand, cases, error);

    if (supply->guide == NULL)
        generate(supply, arena, demand.patterns, demand.count, cases);
    g_array_unref(demand.patterns);
    g_async_queue_push(supply->turn, supply);
    return is_met;
}
