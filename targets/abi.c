#include "targets/abi.h"

#include <inttypes.h>

const VarargSpellings DEFAULT_VARARGS = {"__builtin_va_list", "__builtin_va_start",
                                         "__builtin_va_arg", "__builtin_va_end"};

const Placement *abi_place(Arena *arena, Layouts *layouts, const Variant *variant,
                           const Signature *signature)
{
    const Abi *abi = target_abi(layouts_target(layouts), signature->convention);
    Placement *placement = ARENA_NEW(arena, Placement, 1);

    placement->arena = arena;
    placement->values = ARENA_NEW(arena, ValuePlacement, signature->value_count);
    placement->value_count = signature->value_count;
    placement->is_variadic = signature->is_variadic;
    for (unsigned i = 0; i < signature->value_count; i++) {
        const Layout *layout = layout_of(layouts, signature->values[i].type);
        ValuePlacement *value = &placement->values[i];

        value->size_bytes = layout->size_bytes;
        value->align_bytes = layout->align_bytes;
        value->before = placement->used;
        if (abi != NULL)
            abi->place(layouts, variant, signature, i, placement);
        else
            value->silence = NO_ENGINE;
        if (layout->silence != NULL)
            value->silence = layout->silence;
        if (placement->silence == NULL)
            placement->silence = value->silence;
    }
    return placement;
}

Cursor abi_argument_registers(const Target *target, Convention convention)
{
    if (target->other_abis[convention] != NULL)
        return target->other_abis[convention]->arguments;
    return (Cursor){.general = target->general_arguments, .vector = target->vector_arguments};
}

unsigned abi_rule_count(const Abi *abi)
{
    return abi->rules->placement_count + LAYOUT_RULE_COUNT;
}

const char *abi_rule(const Abi *abi, unsigned number)
{
    const Rules *rules = abi->rules;

    return number < rules->placement_count ? rules->placement[number]
                                           : rules->layout[number - rules->placement_count];
}

const char *abi_deciding_rule(const Abi *abi, RuleSet rules)
{
    return rules == 0 ? NULL : abi->rules->placement[63 - __builtin_clzll(rules)];
}

const char *register_name(const Register *reg, uint64_t width_bytes)
{
    const char *wide_name = width_bytes > 32   ? reg->name_64
                            : width_bytes > 16 ? reg->name_32
                                               : NULL;

    return wide_name ? wide_name : reg->name;
}

static const char *plus(Arena *arena, const char *base, uint64_t offset)
{
    return offset == 0 ? base : arena_printf(arena, "%s+%" PRIu64, base, offset);
}

const char *place_name(Arena *arena, const Register *reg, uint64_t offset, uint64_t size_bytes,
                       uint64_t pointee)
{
    const char *name =
        reg ? plus(arena, register_name(reg, pointee ? 0 : offset + size_bytes), offset)
            : arena_printf(arena, "stack+%" PRIu64, offset);

    return pointee ? plus(arena, arena_printf(arena, "[%s]", name), pointee - 1) : name;
}

const char *bytes_name(Arena *arena, const char *value, uint64_t offset, uint64_t size_bytes)
{
    if (size_bytes == 1)
        return arena_printf(arena, "%s[%" PRIu64 "]", value, offset);
    return arena_printf(arena, "%s[%" PRIu64 "..%" PRIu64 "]", value, offset,
                        offset + size_bytes - 1);
}

void abi_emit_prelude(GString *out)
{
    static const char *const NAMES[FAULT_COUNT] = {
        [FAULT_SAVED_REGISTER] = "SAVED_REGISTER", [FAULT_LIVE_VALUE] = "LIVE_VALUE",
        [FAULT_STACK_POINTER] = "STACK_POINTER",   [FAULT_STACK_ALIGNMENT] = "STACK_ALIGNMENT",
        [FAULT_VECTOR_COUNT] = "VECTOR_COUNT",     [FAULT_RESULT_POINTER] = "RESULT_POINTER",
        [FAULT_FLOAT_STACK] = "FLOAT_STACK",       [FAULT_CONTROL_STATE] = "CONTROL_STATE",
        [FAULT_EXTENSION] = "EXTENSION",           [FAULT_FLOAT_COPY] = "FLOAT_COPY",
    };

    for (Fault fault = 0; fault < FAULT_COUNT; fault++)
        emit(out, ".set FAULT_%s, %u", NAMES[fault], 1U << fault);
    emit(out, ".section .note.GNU-stack, \"\", %%progbits");
    emit(out, ".text");
}

void abi_emit_runtime(GString *out, const Target *target, FeatureSet features)
{
    for (Convention convention = 0; convention < CONVENTION_COUNT; convention++) {
        const Abi *abi = target_abi(target, convention);

        if (abi != NULL && !(convention_features(convention) & ~features))
            g_string_append(out, abi->runtime);
    }
}

void emit(GString *out, const char *format, ...)
{
    va_list arguments;

    g_string_append_c(out, '\t');
    va_start(arguments, format);
    g_string_append_vprintf(out, format, arguments);
    va_end(arguments);
    g_string_append_c(out, '\n');
}
