/* The engine's callers and callees. They rely on nothing that the document leaves open. A caller is
 * itself a System V function, and so may use rsi, rdi and every xmm register. */
#include <inttypes.h>

#include "targets/frame.h"
#include "targets/ms_x64/ms.h"

static bool is_xmm(const Register *reg)
{
    return reg >= &SYSV_REGISTERS[XMM0];
}

static void load(GString *out, const Piece *piece, const Slot *slot)
{
    emit(out, "%s %s(%%rip), %%%s", x86_move_instruction(piece), slot->sent, piece->reg->name);
}

static void store(GString *out, const Piece *piece, const Slot *slot)
{
    emit(out, "%s %%%s, %s(%%rip)", x86_move_instruction(piece), piece->reg->name, slot->received);
}

static void send_in_memory(GString *out, const ValuePlacement *value, const Slot *slot,
                           uint64_t copy)
{
    if (value->is_by_reference) {
        emit(out, "leaq %s(%%rip), %%rsi", slot->sent);
        emit(out, "leaq %" PRIu64 "(%%rsp), %%rdi", copy);
        x86_copy(out, value->size_bytes);
    }
    if (!placement_is_on_stack(value))
        return;
    if (value->is_by_reference)
        emit(out, "leaq %" PRIu64 "(%%rsp), %%rax", copy);
    else
        emit(out, "movq %s(%%rip), %%rax", slot->sent);
    emit(out, "movq %%rax, %" PRIu64 "(%%rsp)", value->pieces[0].stack_offset);
}

static void send_in_registers(GString *out, const ValuePlacement *value, const Slot *slot,
                              uint64_t copy, bool is_variadic_call)
{
    if (value->is_by_reference) {
        emit(out, "leaq %" PRIu64 "(%%rsp), %%%s", copy, value->pieces[0].reg->name);
        return;
    }
    for (unsigned i = 0; i < value->piece_count; i++)
        load(out, &value->pieces[i], slot);
    /* The document can be read to want the named floating arguments in both registers too. */
    if (is_variadic_call && is_xmm(value->pieces[0].reg))
        load(out, &(Piece){.reg = ms_integer_register(value->before.general)}, slot);
}

void ms_emit_caller(GString *out, const Placement *placement, const Slot *slots)
{
    const ValuePlacement *values = placement->values;
    Frame frame = {0};

    frame_lay_out(&frame, placement);
    x86_open_frame(out, frame.size_bytes, frame.align_bytes);
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++)
        send_in_memory(out, &values[i], &slots[i], frame.copy_offset[i]);
    emit(out, "call crosscall_ms_mark");
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++)
        if (!placement_is_on_stack(&values[i]))
            send_in_registers(out, &values[i], &slots[i], frame.copy_offset[i],
                              placement->is_variadic);
    if (values[RESULT].is_by_reference)
        emit(out, "leaq %s(%%rip), %%rcx", slots[RESULT].received);
    emit(out, "call *crosscall_callee(%%rip)");
    if (values[RESULT].is_by_reference) {
        emit(out, "leaq %s(%%rip), %%rcx", slots[RESULT].received);
        emit(out, "cmpq %%rcx, %%rax");
        x86_fault_unless(out, "e", "RESULT_POINTER");
    } else if (values[RESULT].piece_count > 0) {
        store(out, &values[RESULT].pieces[0], &slots[RESULT]);
    }
    emit(out, "jmp crosscall_ms_leave");
}

/* Leaves a pointer in the shadow space, where each position has its home. */
static void receive_registers(GString *out, const ValuePlacement *value, const Slot *slot)
{
    const Piece *first = &value->pieces[0];

    if (value->is_by_reference)
        emit(out, "movq %%%s, 8+%u(%%rsp)", first->reg->name,
             MS_SLOT_BYTES * value->before.general);
    else
        store(out, first, slot);
    if (value->piece_count > 1) {
        emit(out, "movq %%%s, %%rax", value->pieces[1].reg->name);
        emit(out, "cmpq %%rax, %%%s", first->reg->name);
        x86_fault_unless(out, "e", "FLOAT_COPY");
    }
}

/* The value's home, from under the return address and the saved rsi and rdi. */
static uint64_t home_of(const ValuePlacement *value)
{
    return 24 + (uint64_t)MS_SLOT_BYTES * value->before.general + value->before.stack_bytes;
}

static void receive_memory(GString *out, const ValuePlacement *value, const Slot *slot)
{
    emit(out, "%s %" PRIu64 "(%%rsp), %%rsi", value->is_by_reference ? "movq" : "leaq",
         home_of(value));
    emit(out, "leaq %s(%%rip), %%rdi", slot->received);
    x86_copy(out, value->size_bytes);
    if (!value->is_by_reference)
        return;
    /* The copy is the callee's own. */
    emit(out, "movq %" PRIu64 "(%%rsp), %%rdi", home_of(value));
    emit(out, "movl $%" PRIu64 ", %%ecx", value->size_bytes);
    emit(out, "movb $0xa5, %%al");
    emit(out, "rep stosb");
}

void ms_emit_callee(GString *out, const Placement *placement, const Slot *slots)
{
    const ValuePlacement *values = placement->values, *result = &values[RESULT];

    emit(out, "call crosscall_ms_enter");
    if (result->is_by_reference)
        receive_registers(out, result, &slots[RESULT]);
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++)
        if (!placement_is_on_stack(&values[i]))
            receive_registers(out, &values[i], &slots[i]);
    emit(out, "pushq %%rsi");
    emit(out, "pushq %%rdi");
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++)
        if (values[i].is_by_reference || placement_is_on_stack(&values[i]))
            receive_memory(out, &values[i], &slots[i]);
    if (result->is_by_reference) {
        emit(out, "leaq %s(%%rip), %%rsi", slots[RESULT].sent);
        emit(out, "movq %" PRIu64 "(%%rsp), %%rdi", home_of(result));
        x86_copy(out, result->size_bytes);
    }
    emit(out, "popq %%rdi");
    emit(out, "popq %%rsi");
    emit(out, "call crosscall_ms_poison");
    if (result->is_by_reference)
        emit(out, "movq 8(%%rsp), %%rax");
    else if (result->piece_count > 0)
        load(out, &result->pieces[0], &slots[RESULT]);
    emit(out, "jmp crosscall_ms_return");
}
