/* What a case exercises, as hashed points. A coarse level has few of them and is soon covered;
 * a finer one tells more cases apart. */
#pragma once

#include <stddef.h>

#include "gen/random.h"

typedef enum { LEVEL_RULES, LEVEL_PARTS, LEVEL_PAIRS, LEVEL_WHOLE } Level;

enum { MAX_POINTS = 2048 };

typedef struct {
    Level level; /* finer points are left out */
    unsigned count;
    uint32_t points[MAX_POINTS];
} Coverage;

static inline uint64_t hash_words(const uint64_t *words, size_t count)
{
    Random hash = {0};

    for (size_t i = 0; i < count; i++)
        hash.state = random_next(&hash) ^ words[i];
    return random_next(&hash);
}

#define HASH(...)                                                                                  \
    hash_words((const uint64_t[]){__VA_ARGS__},                                                    \
               sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

/* One point for each combination of the values, apart from those of any other use. */
#define COVER(coverage, at_level, ...)                                                             \
    do {                                                                                           \
        if ((at_level) <= (coverage)->level && (coverage)->count < MAX_POINTS)                     \
            (coverage)->points[(coverage)->count++] = (uint32_t)HASH(__LINE__, __VA_ARGS__);       \
    } while (0)
