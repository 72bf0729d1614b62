/* The engine's callers and callees. They rely on nothing that the ABI leaves open, and work in
 * t0 to t6, which carry no arguments. */
#include <inttypes.h>

#include "targets/frame.h"
#include "targets/riscv64/lp64d.h"

static void address_of(GString *out, const char *reg, const char *symbol, uint64_t offset)
{
    emit(out, "lla %s, %s+%" PRIu64, reg, symbol, offset);
}

/* An immediate has only 12 bits. */
static void from_sp(GString *out, const char *reg, int64_t offset)
{
    emit(out, "li %s, %" PRId64, reg, offset);
    emit(out, "add %s, %s, sp", reg, reg);
}

/* Calls a routine of the runtime on t2 bytes, from t0 to t1. */
static void on_bytes(GString *out, const char *routine, uint64_t size_bytes)
{
    emit(out, "li t2, %" PRIu64, size_bytes);
    emit(out, "call %s", routine);
}

static bool is_floating(const Piece *piece)
{
    return piece->reg != NULL && piece->reg >= &RISCV_REGISTERS[FA0];
}

/* `result` becomes t0 with ones above the piece. */
static void nan_box(GString *out, const char *result, const Piece *piece)
{
    emit(out, "li t1, %" PRId64,
         piece->size_bytes < FLEN_BYTES ? -((int64_t)1 << 8 * piece->size_bytes) : 0);
    emit(out, "or %s, t0, t1", result);
}

/* `result` becomes the low `bits` of t0, extended. */
static void extend(GString *out, const char *result, unsigned bits, Extension extension)
{
    emit(out, "slli %s, t0, %u", result, XLEN_BITS - bits);
    emit(out, "sr%ci %s, %s, %u", extension == EXTEND_SIGN ? 'a' : 'l', result, result,
         XLEN_BITS - bits);
}

/* Copies the value to the address in t5, and widens its integers there. */
static void send_copy(GString *out, const ValuePlacement *value, const Slot *slot,
                      uint64_t size_bytes)
{
    address_of(out, "t0", slot->sent, 0);
    emit(out, "mv t1, t5");
    on_bytes(out, "crosscall_copy", size_bytes);
    for (unsigned i = 0; i < value->widening_count; i++) {
        const Widening *widening = &value->widenings[i];
        unsigned top_byte = (widening->value_bits - 1) / 8;

        emit(out, "li t1, %" PRIu64, widening->offset_bytes + top_byte);
        emit(out, "add t1, t1, t5");
        emit(out, "lbu t0, (t1)");
        extend(out, "t0", widening->value_bits - 8 * top_byte, widening->extension);
        on_bytes(out, "crosscall_store", widening->size_bytes - top_byte);
    }
}

/* Whole words are moved, so what follows a piece is the poison above it. */
static void send_pieces(GString *out, const ValuePlacement *value, const Slot *slot)
{
    const char *source = value->widening_count > 0 ? "crosscall_widened" : slot->sent;

    if (value->widening_count > 0) {
        address_of(out, "t5", source, 0);
        send_copy(out, value, slot, round_up(value->size_bytes, XLEN_BYTES));
    }
    for (const Piece *piece = value->pieces; piece < value->pieces + value->piece_count; piece++) {
        address_of(out, "t0", source, piece->offset_bytes);
        if (piece->reg == NULL) {
            from_sp(out, "t1", (int64_t)piece->stack_offset);
            on_bytes(out, "crosscall_copy", round_up(piece->size_bytes, XLEN_BYTES));
        } else if (is_floating(piece)) {
            emit(out, "ld t0, (t0)");
            nan_box(out, "t0", piece);
            emit(out, "fmv.d.x %s, t0", piece->reg->name);
        } else {
            emit(out, "ld %s, (t0)", piece->reg->name);
        }
    }
}

/* Leaves the piece's first word in t0. */
static void fetch_word(GString *out, const Piece *piece)
{
    if (piece->reg != NULL) {
        emit(out, "%s t0, %s", is_floating(piece) ? "fmv.x.d" : "mv", piece->reg->name);
        return;
    }
    from_sp(out, "t0", (int64_t)piece->stack_offset);
    emit(out, "ld t0, (t0)");
}

/* A flag sets the sign of char, and Fortran has no unsigned types, so 8 or 16 bits may come
 * extended either way. */
static void check_upper_bits(GString *out, const ValuePlacement *value, const Piece *piece)
{
    const Widening *widening = value->widenings;

    if (is_floating(piece)) {
        fetch_word(out, piece);
        nan_box(out, "t2", piece);
        emit(out, "mv t1, t2");
    } else if (value->widening_count > 0 && widening->is_whole_value) {
        bool is_either = widening->value_bits == 8 || widening->value_bits == 16;

        fetch_word(out, piece);
        extend(out, "t1", widening->value_bits, is_either ? EXTEND_SIGN : widening->extension);
        extend(out, "t2", widening->value_bits, is_either ? EXTEND_ZERO : widening->extension);
    } else {
        return;
    }
    emit(out, "call crosscall_check_upper_bits");
}

static void receive_pieces(GString *out, const ValuePlacement *value, const Slot *slot)
{
    for (const Piece *piece = value->pieces; piece < value->pieces + value->piece_count; piece++) {
        check_upper_bits(out, value, piece);
        if (piece->reg != NULL)
            fetch_word(out, piece);
        else
            from_sp(out, "t0", (int64_t)piece->stack_offset);
        address_of(out, "t1", slot->received, piece->offset_bytes);
        on_bytes(out, piece->reg ? "crosscall_store" : "crosscall_copy", piece->size_bytes);
    }
}

static void send_by_reference(GString *out, const ValuePlacement *value, const Slot *slot,
                              uint64_t copy_offset)
{
    const Piece *piece = &value->pieces[0];

    from_sp(out, "t5", (int64_t)copy_offset);
    send_copy(out, value, slot, value->size_bytes);
    if (piece->reg != NULL) {
        emit(out, "mv %s, t5", piece->reg->name);
        return;
    }
    from_sp(out, "t0", (int64_t)piece->stack_offset);
    emit(out, "sd t5, (t0)");
}

/* Relaxing thousands of addresses would make linking slow. */
static void begin_function(GString *out)
{
    emit(out, ".option norelax");
    emit(out, "mv t6, ra");
}

void riscv_emit_caller(GString *out, const Placement *placement, const Slot *slots)
{
    const ValuePlacement *values = placement->values;
    Frame frame = {0};

    frame_lay_out(&frame, placement);
    begin_function(out);
    from_sp(out, "t0", -(int64_t)frame.size_bytes);
    emit(out, "li t1, -%u", frame.align_bytes);
    emit(out, "and t0, t0, t1");
    emit(out, "call crosscall_enter");
    emit(out, "call crosscall_poison");
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++) {
        if (values[i].is_by_reference)
            send_by_reference(out, &values[i], &slots[i], frame.copy_offset[i]);
        else
            send_pieces(out, &values[i], &slots[i]);
    }
    if (values[RESULT].is_by_reference)
        address_of(out, "a0", slots[RESULT].received, 0);
    emit(out, "call crosscall_poison_temporaries");
    emit(out, "ld t1, crosscall_callee");
    emit(out, "jalr t1");
    if (!values[RESULT].is_by_reference)
        receive_pieces(out, &values[RESULT], &slots[RESULT]);
    emit(out, "tail crosscall_leave");
}

void riscv_emit_callee(GString *out, const Placement *placement, const Slot *slots)
{
    const ValuePlacement *values = placement->values;

    begin_function(out);
    emit(out, "call crosscall_check_alignment");
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++) {
        if (values[i].is_by_reference) {
            fetch_word(out, &values[i].pieces[0]);
            address_of(out, "t1", slots[i].received, 0);
            on_bytes(out, "crosscall_consume", values[i].size_bytes);
        } else {
            receive_pieces(out, &values[i], &slots[i]);
        }
    }
    if (values[RESULT].is_by_reference) {
        emit(out, "mv t5, a0");
        send_copy(out, &values[RESULT], &slots[RESULT], values[RESULT].size_bytes);
    }
    emit(out, "call crosscall_poison");
    if (!values[RESULT].is_by_reference)
        send_pieces(out, &values[RESULT], &slots[RESULT]);
    emit(out, "mv ra, t6");
    emit(out, "tail crosscall_poison_temporaries");
}
