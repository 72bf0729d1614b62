/* One child process, in a process group of its own so that all it starts can be killed. */
#pragma once

#include "runner/toolchain/host.h"

typedef struct {
    const char *const *argv;
    char *const *environment;
    Limits limits;
    int cancel_fd;      /* readable once the child should be given up */
    gint64 deadline_us; /* when it is given up anyway */
} Spawn;

bool spawn_and_wait(Arena *arena, const Spawn *spawn, Child *child, GError **error);
