/* Compares the layouts that the sides give to the types of the user's own headers. */
#pragma once

#include "corpus/store.h"
#include "reports/progress.h"
#include "runner/triage/comparison.h"

typedef struct {
    const Platform *platform;
    const Run *run;
    TargetRun *results;
    const Store *store;
    Progress *progress;
    const TargetRun *baseline; /* or NULL */
    const GArray *outlines;    /* one for each header */

    Comparison *comparisons; /* one for each header; set by headers_measure */
} Headers;

/* Before the calls. `withheld` maps the name of a function to the SideSet that must not call it,
 * since our print of it is not what those sides make of the header. */
bool headers_measure(Headers *headers, GHashTable *withheld, GError **error);
/* After the calls: a difference that one of their findings has shown is added to that finding. */
bool headers_compare(const Headers *headers, GError **error);
/* Gives the findings the files and lines of their functions, and saves them again. */
bool headers_locate(const Headers *headers, GError **error);
