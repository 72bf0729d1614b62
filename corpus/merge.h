/* Joins the runs of several shards. */
#pragma once

#include "corpus/run.h"

/* With one finding for each cause. It borrows from the shards, which are Runs. `sources` gets the
 * index of the shard that each finding is from, by its id. */
Run *runs_merge(const GPtrArray *shards, GHashTable *sources);
