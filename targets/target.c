#include "targets/target.h"

extern const Target X86_64_TARGET, AARCH64_TARGET;

const Target *const TARGETS[] = {&X86_64_TARGET, &AARCH64_TARGET, NULL};

const Target *target_find(const char *name)
{
    const Target *const *target = TARGETS;

    while (*target != NULL && !g_str_equal((*target)->name, name))
        target++;
    return *target;
}
