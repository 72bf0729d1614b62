/* The engine's callers and callees. They rely on nothing that the ABI leaves open, and work in
 * x9 to x17, which carry no arguments. */
#include <inttypes.h>

#include "targets/aarch64/aapcs64.h"
#include "targets/frame.h"

static void address_of(GString *out, const char *reg, const char *symbol, uint64_t offset)
{
    emit(out, "adrp %s, %s+%" PRIu64, reg, symbol, offset);
    emit(out, "add %s, %s, :lo12:%s+%" PRIu64, reg, reg, symbol, offset);
}

/* An immediate has 12 bits, shifted or not. */
static void from_sp(GString *out, const char *instruction, const char *reg, uint64_t offset)
{
    emit(out, "%s %s, sp, #%" PRIu64, instruction, reg, offset % 4096);
    if (offset >= 4096)
        emit(out, "%s %s, %s, #%" PRIu64 ", lsl #12", instruction, reg, reg, offset / 4096);
}

/* Calls a routine of the runtime on x11 bytes at x9 and x10. */
static void on_bytes(GString *out, const char *routine, uint64_t size_bytes)
{
    emit(out, "mov x11, #%" PRIu64, size_bytes % 65536);
    if (size_bytes >= 65536)
        emit(out, "movk x11, #%" PRIu64 ", lsl #16", size_bytes / 65536);
    emit(out, "bl %s", routine);
}

/* Moves between the value's registers and `buffer`. A lane load keeps the poison around it. */
static void move_registers(GString *out, const ValuePlacement *value, const char *buffer,
                           const char *direction)
{
    for (const Piece *piece = value->pieces; piece < value->pieces + value->piece_count; piece++) {
        if (piece->reg == NULL)
            continue;
        address_of(out, "x9", buffer, piece->offset_bytes);
        if (piece->reg < &AAPCS_REGISTERS[V0])
            emit(out, "%sr %s, [x9]", direction, piece->reg->name);
        else if (piece->size_bytes == 16)
            emit(out, "%s1 {%s.16b}, [x9]", direction, piece->reg->name);
        else
            emit(out, "%s1 {%s.%c}[0], [x9]", direction, piece->reg->name,
                 piece->size_bytes == 2   ? 'h'
                 : piece->size_bytes == 4 ? 's'
                                          : 'd');
    }
}

static void write_to_frame(GString *out, const ValuePlacement *value, const Slot *slot,
                           uint64_t copy_offset)
{
    uint64_t slot_offset = value->pieces[0].stack_offset;

    address_of(out, "x9", slot->sent, 0);
    from_sp(out, "add", "x10", value->is_by_reference ? copy_offset : slot_offset);
    on_bytes(out, "crosscall_copy", round_up(value->size_bytes, 8));
    if (value->is_by_reference && placement_is_on_stack(value)) {
        from_sp(out, "add", "x9", copy_offset);
        emit(out, "str x9, [sp, #%" PRIu64 "]", slot_offset);
    }
}

void aapcs_emit_caller(GString *out, const Placement *placement, const Slot *slots)
{
    const ValuePlacement *values = placement->values;
    Frame frame = {0};

    frame_lay_out(&frame, placement);
    emit(out, "mov x17, x30");
    from_sp(out, "sub", "x9", frame.size_bytes);
    emit(out, "and x9, x9, #-%u", frame.align_bytes);
    emit(out, "bl crosscall_enter");
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++)
        if (values[i].is_by_reference || placement_is_on_stack(&values[i]))
            write_to_frame(out, &values[i], &slots[i], frame.copy_offset[i]);
    emit(out, "bl crosscall_poison");
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++) {
        if (!values[i].is_by_reference)
            move_registers(out, &values[i], slots[i].sent, "ld");
        else if (!placement_is_on_stack(&values[i]))
            from_sp(out, "add", values[i].pieces[0].reg->name, frame.copy_offset[i]);
    }
    if (values[RESULT].is_by_reference)
        address_of(out, "x8", slots[RESULT].received, 0);
    emit(out, "adrp x9, crosscall_callee");
    emit(out, "ldr x9, [x9, :lo12:crosscall_callee]");
    emit(out, "blr x9");
    if (!values[RESULT].is_by_reference)
        move_registers(out, &values[RESULT], slots[RESULT].received, "st");
    emit(out, "b crosscall_leave");
}

static void read_from_memory(GString *out, const ValuePlacement *value, const Slot *slot)
{
    const Piece *piece = &value->pieces[0];

    if (piece->reg != NULL)
        emit(out, "mov x9, %s", piece->reg->name);
    else if (value->is_by_reference)
        emit(out, "ldr x9, [sp, #%" PRIu64 "]", piece->stack_offset);
    else
        from_sp(out, "add", "x9", piece->stack_offset);
    address_of(out, "x10", slot->received, 0);
    on_bytes(out, value->is_by_reference ? "crosscall_consume" : "crosscall_copy",
             value->size_bytes);
}

void aapcs_emit_callee(GString *out, const Placement *placement, const Slot *slots)
{
    const ValuePlacement *values = placement->values;

    emit(out, "mov x17, x30");
    emit(out, "bl crosscall_check_alignment");
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++) {
        if (values[i].is_by_reference || placement_is_on_stack(&values[i]))
            read_from_memory(out, &values[i], &slots[i]);
        else
            move_registers(out, &values[i], slots[i].received, "st");
    }
    if (values[RESULT].is_by_reference) {
        address_of(out, "x9", slots[RESULT].sent, 0);
        emit(out, "mov x10, x8");
        on_bytes(out, "crosscall_copy", values[RESULT].size_bytes);
    }
    emit(out, "str x17, [sp, #-16]!");
    emit(out, "bl crosscall_poison");
    if (!values[RESULT].is_by_reference)
        move_registers(out, &values[RESULT], slots[RESULT].sent, "ld");
    emit(out, "ldr x30, [sp], #16");
    emit(out, "ret");
}
