#include "targets/target.h"

extern const Target X86_64_TARGET, AARCH64_TARGET, RISCV64_TARGET, I686_TARGET, ARMHF_TARGET,
    PPC64LE_TARGET, S390X_TARGET, SPIRV64_TARGET;

const Target *const TARGETS[] = {&X86_64_TARGET, &AARCH64_TARGET, &RISCV64_TARGET,
                                 &I686_TARGET,   &ARMHF_TARGET,   &PPC64LE_TARGET,
                                 &S390X_TARGET,  &SPIRV64_TARGET, NULL};

const Variant BASE_VARIANT = {"base", NULL, 16};

const Target *target_find(const char *name)
{
    const Target *const *target = TARGETS;

    while (*target != NULL && !g_str_equal((*target)->name, name) &&
           !g_str_equal((*target)->triple, name))
        target++;
    return *target;
}

const Abi *target_abi(const Target *target, Convention convention)
{
    return convention == CONVENTION_DEFAULT ? target->abi : target->other_abis[convention];
}

bool target_has_convention(const Target *target, Convention convention)
{
    return convention == CONVENTION_DEFAULT || target_abi(target, convention) != NULL;
}

Target target_received(const Target *copy, const char *name)
{
    Target target = *copy;

    target.name = target.triple = name;
    target.machine = target.macro = target.emulator = target.cross_packages = NULL;
    target.variants = &BASE_VARIANT;
    return target;
}
