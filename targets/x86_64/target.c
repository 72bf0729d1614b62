#include "targets/x86_64/sysv.h"

extern const char EMBEDDED_targets_x86_64_runtime_s[], EMBEDDED_targets_x86_64_probe_s[];
extern const Abi MS_X64;

#define VECTOR_REGISTER(n) [XMM0 + (n)] = {"xmm" #n, 128 + 64 * (n), 64, "ymm" #n, "zmm" #n}

/* The offsets are those of probe.s. */
const Register SYSV_REGISTERS[SYSV_REGISTER_COUNT] = {
    [RDI] = {.name = "rdi", 0, 8},
    [RSI] = {.name = "rsi", 8, 8},
    [RDX] = {.name = "rdx", 16, 8},
    [RCX] = {.name = "rcx", 24, 8},
    [R8] = {.name = "r8", 32, 8},
    [R9] = {.name = "r9", 40, 8},
    [RAX] = {.name = "rax", 48, 8},
    [R10] = {.name = "r10", 56, 8},
    [R11] = {.name = "r11", 64, 8},
    VECTOR_REGISTER(0),
    VECTOR_REGISTER(1),
    VECTOR_REGISTER(2),
    VECTOR_REGISTER(3),
    VECTOR_REGISTER(4),
    VECTOR_REGISTER(5),
    VECTOR_REGISTER(6),
    VECTOR_REGISTER(7),
    [ST0] = {.name = "st0", 640, 16},
    [ST0 + 1] = {.name = "st1", 656, 16},
};

static const Abi SYSV = {
    .name = "x86-64 System V",
    .varargs = &DEFAULT_VARARGS,
    .rules = &SYSV_RULES,
    .registers = SYSV_REGISTERS,
    .register_count = SYSV_REGISTER_COUNT,
    .general_register_count = XMM0,
    .omits = sysv_omits,
    .place = sysv_place,
    .emit_caller = sysv_emit_caller,
    .emit_callee = sysv_emit_callee,
    .runtime = EMBEDDED_targets_x86_64_runtime_s,
    .probe = EMBEDDED_targets_x86_64_probe_s,
    .jump = "jmp *crosscall_callee(%rip)",
};

static const Variant VARIANTS[] = {
    {"sse", NULL, 16},
    {"avx", "__AVX__", 32},
    {"avx512", "__AVX512F__", 64},
};

/* psABI 3.1.2, figure 3.1. */
const Target X86_64_TARGET = {
    .name = "x86_64",
    .triple = "x86_64-linux-gnu",
    .machine = "x86_64",
    .macro = "__x86_64__",
    .emulator = "qemu-x86_64",
    .cross_packages = "gcc-x86-64-linux-gnu libc6-dev-amd64-cross",
    .variants = VARIANTS,
    .variant_count = G_N_ELEMENTS(VARIANTS),
    .lacks = HAS(FP16),
    .general_arguments = 6,
    .vector_arguments = 8,
    .word_bytes = 8,
    .long_double_bytes = 16,
    .long_double_value_bytes = 10,
    .max_scalar_align_bytes = 16,
    .bitint_chunk_bytes = 8,
    .abi = &SYSV,
    .other_abis = {[CONVENTION_MS] = &MS_X64},
};
