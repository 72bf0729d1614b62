#include "targets/riscv64/lp64d.h"

extern const char EMBEDDED_targets_riscv64_runtime_s[], EMBEDDED_targets_riscv64_probe_s[];

#define ARGUMENT_REGISTERS(n)                                                                      \
    [A0 + (n)] = {.name = "a" #n, 8 * (n), 8}, [FA0 + (n)] = {.name = "fa" #n, 128 + 8 * (n), 8}

/* The offsets are those of probe.s. */
const Register RISCV_REGISTERS[RISCV_REGISTER_COUNT] = {
    ARGUMENT_REGISTERS(0), ARGUMENT_REGISTERS(1), ARGUMENT_REGISTERS(2), ARGUMENT_REGISTERS(3),
    ARGUMENT_REGISTERS(4), ARGUMENT_REGISTERS(5), ARGUMENT_REGISTERS(6), ARGUMENT_REGISTERS(7),
};

static const Abi LP64D = {
    .name = "RISC-V LP64D",
    .varargs = &DEFAULT_VARARGS,
    .rules = &RISCV_RULES,
    .registers = RISCV_REGISTERS,
    .register_count = RISCV_REGISTER_COUNT,
    .general_register_count = FA0,
    .omits = riscv_omits,
    .place = riscv_place,
    .emit_caller = riscv_emit_caller,
    .emit_callee = riscv_emit_callee,
    .runtime = EMBEDDED_targets_riscv64_runtime_s,
    .probe = EMBEDDED_targets_riscv64_probe_s,
    .jump = "ld t1, crosscall_callee; jr t1",
};

/* RISC-V psABI, "C/C++ Type Details". */
const Target RISCV64_TARGET = {
    .name = "riscv64",
    .triple = "riscv64-linux-gnu",
    .machine = "riscv64",
    .macro = "__riscv",
    .emulator = "qemu-riscv64",
    .cross_packages = "gcc-riscv64-linux-gnu libc6-dev-riscv64-cross",
    .variants = &BASE_VARIANT,
    .variant_count = 1,
    .lacks = HAS(FP16) | HAS(FLOAT128) | HAS(COMPLEX_FLOAT128),
    .general_arguments = 8,
    .vector_arguments = 8,
    .word_bytes = 8,
    .long_double_bytes = 16,
    .long_double_value_bytes = 16,
    .max_scalar_align_bytes = 16,
    .vectors_align_as_lanes = true,
    .bitint_chunk_bytes = 16,
    .abi = &LP64D,
};
