/* The engine's callers and callees. They rely on nothing that the ABI leaves open. */
#include <inttypes.h>

#include "targets/x86_64/sysv.h"

static SysvRegister number_of(const Piece *piece)
{
    return (SysvRegister)(piece->reg - SYSV_REGISTERS);
}

const char *x86_move_instruction(const Piece *piece)
{
    if (number_of(piece) < XMM0)
        return "movq";
    /* movlps keeps the poison in the upper half. */
    return piece->size_bytes <= 8 ? "movlps" : piece->size_bytes == 16 ? "movups" : "vmovups";
}

/* Leaves the value extended to 32 bits in rax, under poison. */
static void load_extended(GString *out, const ValuePlacement *value, const Slot *slot)
{
    emit(out, "mov%c%cl %s(%%rip), %%eax", value->extension == EXTEND_SIGN ? 's' : 'z',
         value->size_bytes == 1 ? 'b' : 'w', slot->sent);
    emit(out, "orq crosscall_upper_poison(%%rip), %%rax");
}

static void load_registers(GString *out, const ValuePlacement *value, const Slot *slot)
{
    /* Backwards, since each fld pushes. */
    for (unsigned i = value->piece_count; i-- > 0;) {
        const Piece *piece = &value->pieces[i];

        if (piece->reg == NULL)
            continue;
        if (number_of(piece) >= ST0) {
            emit(out, "fldt %s+%" PRIu64 "(%%rip)", slot->sent, piece->offset_bytes);
        } else if (value->extension != EXTEND_NONE) {
            load_extended(out, value, slot);
            emit(out, "xchgq %%rax, %%%s", piece->reg->name);
        } else {
            emit(out, "%s %s+%" PRIu64 "(%%rip), %%%s", x86_move_instruction(piece), slot->sent,
                 piece->offset_bytes, register_name(piece->reg, piece->size_bytes));
        }
    }
}

static void store_registers(GString *out, const ValuePlacement *value, const Slot *slot)
{
    for (const Piece *piece = value->pieces; piece < value->pieces + value->piece_count; piece++) {
        if (piece->reg == NULL)
            continue;
        if (number_of(piece) >= ST0)
            emit(out, "fstpt %s+%" PRIu64 "(%%rip)", slot->received, piece->offset_bytes);
        else
            emit(out, "%s %%%s, %s+%" PRIu64 "(%%rip)", x86_move_instruction(piece),
                 register_name(piece->reg, piece->size_bytes), slot->received, piece->offset_bytes);
    }
}

void x86_copy(GString *out, uint64_t size_bytes)
{
    emit(out, "movl $%" PRIu64 ", %%ecx", size_bytes);
    emit(out, "rep movsb");
}

static void push_argument(GString *out, const ValuePlacement *value, const Slot *slot)
{
    uint64_t offset = value->pieces[0].stack_offset;

    if (value->extension != EXTEND_NONE) {
        load_extended(out, value, slot);
        emit(out, "movq %%rax, %" PRIu64 "(%%rsp)", offset);
        return;
    }
    emit(out, "leaq %s(%%rip), %%rsi", slot->sent);
    emit(out, "leaq %" PRIu64 "(%%rsp), %%rdi", offset);
    x86_copy(out, round_up(value->size_bytes, 8));
}

void x86_fault_unless(GString *out, const char *condition, const char *fault)
{
    emit(out, "j%s 1f", condition);
    emit(out, "orl $FAULT_%s, crosscall_faults(%%rip)", fault);
    g_string_append(out, "1:\n");
}

void x86_open_frame(GString *out, uint64_t size_bytes, unsigned align_bytes)
{
    /* No frame pointer: the callee-saved registers must reach the guard as the callee left them. */
    emit(out, "movq %%rsp, crosscall_entry_sp(%%rip)");
    emit(out, "subq $%" PRIu64 ", %%rsp", size_bytes + 64);
    emit(out, "andq $-%u, %%rsp", align_bytes);
    emit(out, "movq %%rsp, crosscall_call_sp(%%rip)");
}

void sysv_emit_caller(GString *out, const Placement *placement, const Slot *slots)
{
    const ValuePlacement *values = placement->values;

    x86_open_frame(out, placement->used.stack_bytes, placement->stack_align_bytes);
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++)
        if (placement_is_on_stack(&values[i]))
            push_argument(out, &values[i], &slots[i]);
    emit(out, "call crosscall_poison");
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++)
        load_registers(out, &values[i], &slots[i]);
    if (values[RESULT].is_by_reference)
        emit(out, "leaq %s(%%rip), %%rdi", slots[RESULT].received);
    if (placement->is_variadic)
        emit(out, "movb $%u, %%al", placement->used.vector);
    emit(out, "call *crosscall_callee(%%rip)");
    if (values[RESULT].is_by_reference) {
        emit(out, "leaq %s(%%rip), %%rdi", slots[RESULT].received);
        emit(out, "cmpq %%rdi, %%rax");
        x86_fault_unless(out, "e", "RESULT_POINTER");
    } else {
        store_registers(out, &values[RESULT], &slots[RESULT]);
    }
    emit(out, "jmp crosscall_leave");
}

void sysv_emit_callee(GString *out, const Placement *placement, const Slot *slots)
{
    const ValuePlacement *values = placement->values;

    emit(out, "call crosscall_check_entry");
    if (placement->is_variadic) {
        emit(out, "subb $%u, %%al", placement->used.vector);
        emit(out, "cmpb $%u, %%al", 8 - placement->used.vector);
        x86_fault_unless(out, "be", "VECTOR_COUNT");
    }
    emit(out, "leaq 8(%%rsp), %%rax");
    emit(out, "testl $%u, %%eax", placement->stack_align_bytes - 1);
    x86_fault_unless(out, "z", "STACK_ALIGNMENT");
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++)
        store_registers(out, &values[i], &slots[i]);
    emit(out, "pushq %%rdi");
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++) {
        if (!placement_is_on_stack(&values[i]))
            continue;
        emit(out, "leaq 16+%" PRIu64 "(%%rsp), %%rsi", values[i].pieces[0].stack_offset);
        emit(out, "leaq %s(%%rip), %%rdi", slots[i].received);
        x86_copy(out, values[i].size_bytes);
    }
    if (values[RESULT].is_by_reference) {
        emit(out, "leaq %s(%%rip), %%rsi", slots[RESULT].sent);
        emit(out, "movq (%%rsp), %%rdi");
        x86_copy(out, values[RESULT].size_bytes);
    }
    emit(out, "call crosscall_poison");
    emit(out, values[RESULT].is_by_reference ? "popq %%rax" : "addq $8, %%rsp");
    if (!values[RESULT].is_by_reference)
        load_registers(out, &values[RESULT], &slots[RESULT]);
    emit(out, "ret");
}
