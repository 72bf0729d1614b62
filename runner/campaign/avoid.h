/* A case with the pattern of a known cause mostly just shows it again, so few are checked. */
#pragma once

#include "gen/suite.h"

typedef struct {
    Traits traits;
    size_t variant; /* its index in the target */
} Pattern;

bool is_avoided(const Suite *suite, const Target *target, const Pattern *patterns, unsigned count,
                const Case *subject, Random random);
