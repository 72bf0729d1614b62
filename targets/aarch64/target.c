#include "targets/aarch64/aapcs64.h"

extern const char EMBEDDED_targets_aarch64_runtime_s[], EMBEDDED_targets_aarch64_probe_s[];

#define ARGUMENT_REGISTERS(n)                                                                      \
    [X0 + (n)] = {.name = "x" #n, 8 + 8 * (n), 8}, [V0 + (n)] = {.name = "v" #n, 128 + 16 * (n), 16}

/* The offsets are those of probe.s. */
const Register AAPCS_REGISTERS[AAPCS_REGISTER_COUNT] = {
    [X8] = {.name = "x8", 0, 8}, ARGUMENT_REGISTERS(0), ARGUMENT_REGISTERS(1),
    ARGUMENT_REGISTERS(2),       ARGUMENT_REGISTERS(3), ARGUMENT_REGISTERS(4),
    ARGUMENT_REGISTERS(5),       ARGUMENT_REGISTERS(6), ARGUMENT_REGISTERS(7),
};

static const Abi AAPCS64 = {
    .name = "AAPCS64",
    .varargs = &DEFAULT_VARARGS,
    .rules = &AAPCS_RULES,
    .registers = AAPCS_REGISTERS,
    .register_count = AAPCS_REGISTER_COUNT,
    .general_register_count = V0,
    .omits = aapcs_omits,
    .place = aapcs_place,
    .emit_caller = aapcs_emit_caller,
    .emit_callee = aapcs_emit_callee,
    .runtime = EMBEDDED_targets_aarch64_runtime_s,
    .probe = EMBEDDED_targets_aarch64_probe_s,
    .jump = "adrp x16, crosscall_callee; ldr x16, [x16, :lo12:crosscall_callee]; br x16",
};

/* AAPCS64, "Fundamental Data Types", "Arithmetic types" and "Bit-fields". */
const Target AARCH64_TARGET = {
    .name = "aarch64",
    .triple = "aarch64-linux-gnu",
    .machine = "aarch64",
    .macro = "__aarch64__",
    .emulator = "qemu-aarch64",
    .cross_packages = "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
    .variants = &BASE_VARIANT,
    .variant_count = 1,
    .lacks = HAS(FLOAT128) | HAS(COMPLEX_FLOAT128),
    .general_arguments = 8,
    .vector_arguments = 8,
    .word_bytes = 8,
    .long_double_bytes = 16,
    .long_double_value_bytes = 16,
    .max_scalar_align_bytes = 16,
    .max_vector_align_bytes = 16,
    .bitint_chunk_bytes = 16,
    .unnamed_bit_fields_align = true,
    .abi = &AAPCS64,
};
