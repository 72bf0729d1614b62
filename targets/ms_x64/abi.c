#include "targets/ms_x64/ms.h"

extern const char EMBEDDED_targets_ms_x64_runtime_s[], EMBEDDED_targets_ms_x64_probe_s[];

static const VarargSpellings VARARGS = {"__builtin_ms_va_list", "__builtin_ms_va_start",
                                        "__builtin_va_arg", "__builtin_ms_va_end"};

const Abi MS_X64 = {
    .name = "Microsoft x64",
    .varargs = &VARARGS,
    .rules = &MS_RULES,
    .registers = SYSV_REGISTERS,
    .register_count = SYSV_REGISTER_COUNT,
    .general_register_count = XMM0,
    .arguments = {.general = MS_REGISTER_POSITIONS, .vector = MS_REGISTER_POSITIONS},
    .place = ms_place,
    .emit_caller = ms_emit_caller,
    .emit_callee = ms_emit_callee,
    .runtime = EMBEDDED_targets_ms_x64_runtime_s,
    .probe = EMBEDDED_targets_ms_x64_probe_s,
    .probe_callee = "crosscall_ms_probe_callee",
};
