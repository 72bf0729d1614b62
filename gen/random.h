/* SplitMix64. It is our own, so that a seed means the same on every machine. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random)
{
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);

    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* One of many independent streams of a seed. */
static inline Random random_stream(uint64_t seed, uint64_t stream)
{
    Random of_seed = {seed};
    Random of_stream = {random_next(&of_seed) ^ stream};

    return (Random){random_next(&of_stream)};
}

static inline unsigned random_below(Random *random, unsigned end)
{
    return (unsigned)((random_next(random) >> 32) * end >> 32);
}

static inline unsigned random_between(Random *random, unsigned lowest, unsigned highest)
{
    return lowest + random_below(random, highest - lowest + 1);
}

static inline bool random_chance(Random *random, unsigned percent)
{
    return random_below(random, 100) < percent;
}

#define RANDOM_PICK(random, array)                                                                 \
    ((array)[random_below((random), sizeof(array) / sizeof *(array))])
