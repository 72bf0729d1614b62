/* What passes between a campaign and its guide, as packets on the guide's standard input.
 *
 * To the guide: a Briefing, then the bytes of each seed, then Orders. From the guide: the bytes of
 * each case that was ordered. Once it has covered what it can, it exits with status 0, and the
 * campaign starts another with the next stream. */
#pragma once

#include "runner/campaign/avoid.h"

enum { MAX_AVOIDED_PATTERNS = 2048, SUITE_NAME_BYTES = 32 };

typedef struct {
    char suite[SUITE_NAME_BYTES], target[TARGET_NAME_BYTES];
    Target facts; /* for a target that is not listed */
    FeatureSet allowed;
    uint64_t seed;
    uint64_t stream, stream_count; /* of the seed; each shard has every `stream_count`th */
    uint32_t variants;             /* bit N is the target's variant N */
    uint32_t seed_count;
} Briefing;

typedef struct {
    uint32_t case_count, pattern_count;
    Pattern patterns[MAX_AVOIDED_PATTERNS];
} Order;
