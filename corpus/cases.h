/* The corpus of one target: headers that a campaign starts from. Some are shipped, and the rest
 * are in the output folder. There a case is kept if it adds to the coarsest coverage, of which
 * there is only so much. */
#pragma once

#include "corpus/run.h"
#include "corpus/store.h"

typedef struct Corpus Corpus;

/* Reads and prunes it. What cannot be read is listed among the skips of `results`. */
Corpus *corpus_open(const Store *store, const Suite *suite, Scope scope, bool takes_shipped,
                    TargetRun *results);
void corpus_free(Corpus *corpus);

/* Those that were read, each once. */
const GPtrArray *corpus_cases(const Corpus *corpus);
bool corpus_offer(Corpus *corpus, const Case *subject, GError **error);
/* It is never pruned: once fixed, it guards against the fault's return. */
bool corpus_keep_finding(const Store *store, const Finding *finding, GError **error);

/* The one case of a finding's declaration. NULL on error. */
const Case *finding_case(Arena *arena, const Suite *suite, const Target *target,
                         const Finding *finding, GError **error);
