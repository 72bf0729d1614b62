/* Compares the layouts that the sides give to the types of the user's own headers. */
#pragma once

#include "corpus/store.h"
#include "reports/progress.h"
#include "runner/toolchain/platform.h"

typedef struct {
    const Platform *platform;
    const Run *run;
    TargetRun *results;
    const Store *store;
    Progress *progress;
    const TargetRun *baseline; /* or NULL */
    const GArray *outlines;    /* one for each header */
} Headers;

/* After the calls: a difference that one of their findings has shown is added to that finding. */
bool headers_compare(const Headers *headers, GError **error);
/* Gives the calls' findings the files and lines of their functions, and saves them again. */
bool headers_locate(const Headers *headers, GError **error);
