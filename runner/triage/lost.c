#include "runner/triage/lost.h"

#include "corpus/cases.h"

static FeatureSet lost_by(const Platform *platform, const TargetRun *baseline, unsigned index)
{
    const Side *side = &platform->sides[index];
    const SideFacts *before = target_run_side(baseline, platform->suite->name, side->name);
    FeatureSet had = before && before->accepted ? before->accepted
                     : platform->reference >= 0 ? platform->sides[platform->reference].accepted
                                                : 0;

    return features_founded(had) & side->emitter->features & ~side->accepted &
           ~platform->target->lacks;
}

/* Those that it takes to replay the baseline. */
static FeatureSet features_replayed(const Checker *checker, const TargetRun *baseline)
{
    g_autoptr(Arena) arena = arena_new();
    FeatureSet features = 0;

    for (unsigned i = 0; baseline != NULL && i < baseline->findings->len; i++) {
        const Finding *finding = baseline->findings->pdata[i];
        const Case *subject =
            finding_is_of(finding, checker->suite)
                ? finding_case(arena, checker->suite, checker->platform->target, finding, NULL)
                : NULL;

        features |= subject ? checker->suite->features(subject) : 0;
    }
    return features;
}

static Finding draft_loss(const Ledger *ledger, FeatureSet lost, SideSet sides)
{
    const Platform *platform = ledger->checker->platform;
    Arena *arena = ledger->results->arena;
    g_autoptr(GString) probes = g_string_new(NULL);
    FailingPair *pairs = ARENA_NEW(arena, FailingPair, platform->compiler_count);
    const char **names = ARENA_NEW(arena, const char *, platform->compiler_count + 1);
    const char *what = arena_printf(arena, "rejects or ignores %s", features_text(arena, lost));
    unsigned count = 0;

    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (lost & FEATURE_BIT(feature))
            platform->sides[__builtin_ctzll(sides)].emitter->emit_probe(
                probes, feature, arena_printf(arena, "T%u", ++count));
    count = 0;
    for (unsigned i = 0; i < platform->compiler_count; i++) {
        if (sides & SIDE_BIT(i)) {
            names[count] = platform->sides[i].name;
            pairs[count] = (FailingPair){names[count], names[count], what};
            count++;
        }
    }
    return (Finding){
        .kind = KIND_LOST_FEATURE,
        .change = platform->reference >= 0 ? CHANGE_REGRESSION : CHANGE_NONE,
        .target = platform->target->name,
        .variant = platform->target->variants[0].name,
        .suite = ledger->checker->suite->name,
        .declaration = arena_strdup(arena, probes->str),
        .features = lost,
        .pairs = pairs,
        .pair_count = count,
        .at_fault = names,
        .occurrences = 1,
    };
}

bool report_lost_features(const Ledger *ledger, const TargetRun *baseline, GError **error)
{
    const Platform *platform = ledger->checker->platform;
    FeatureSet wanted = platform->wanted, all_lost = 0;
    SideSet reported = 0;

    for (unsigned i = 0; i < platform->compiler_count; i++)
        all_lost |= lost_by(platform, baseline, i);
    if (all_lost & ~wanted)
        wanted |= features_replayed(ledger->checker, baseline);
    for (unsigned i = 0; i < platform->compiler_count; i++) {
        FeatureSet lost = lost_by(platform, baseline, i) & wanted;
        SideSet sides = 0;

        if (lost == 0 || reported & SIDE_BIT(i))
            continue;
        for (unsigned other = i; other < platform->compiler_count; other++)
            sides |= (lost_by(platform, baseline, other) & wanted) == lost ? SIDE_BIT(other) : 0;
        reported |= sides;
        if (!ledger_announce(
                ledger, target_run_add_finding(ledger->results, draft_loss(ledger, lost, sides)),
                NULL, error))
            return false;
    }
    return true;
}
