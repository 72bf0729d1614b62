/* Limits on the time, memory and stack that reading one source may take. A few lines of macros can
 * keep libclang busy for ever, and it cannot be interrupted, so then the program has to end. */
#pragma once

#include "signature/read.h"

typedef struct {
    double time_s;
    uint64_t memory_bytes; /* 0 for none */
    /* Is called on another thread, while the reading goes on. */
    void (*give_up)(const char *message);
} ReadLimits;

/* There are none until this is called, which must be before any thread reads. */
void watch_set_limits(ReadLimits limits);

typedef struct Watch Watch;

/* NULL if there are no limits. */
Watch *watch_start(const Source *source);
void watch_stop(Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_stop)
