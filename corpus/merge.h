/* Joins the runs of several shards. */
#pragma once

#include "corpus/run.h"
#include "corpus/store.h"

/* With one finding for each cause. It borrows from the shards, which are Runs. `sources` gets the
 * index of the shard that each finding is from, by its id. */
Run *runs_merge(const GPtrArray *shards, GHashTable *sources);
/* Copies the files of a shard's corpus that the store lacks. Those that cannot be read, or differ
 * from the store's, are left out, and `tell` gets a line for each. */
bool merge_corpus(const Store *store, const char *shard, void (*tell)(const GPtrArray *lines),
                  GError **error);
