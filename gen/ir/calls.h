/* The IR of one caller and one callee, the same in a batch and in a reproducer. No value is ever in
 * memory whole, since IR leaves the layout of many to the back end: each scalar in it, a leaf, has
 * a cell of its own in `crosscall_in` and in `crosscall_out`. */
#pragma once

#include "gen/ir/function.h"

/* A cell holds the leaf, or for a narrow integer its wide form at WIDE_OFFSET_BYTES. */
enum {
    WIDE_OFFSET_BYTES = IR_MAX_BITS / 8 + SLOT_SPARE_BYTES,
    CELL_BYTES = WIDE_OFFSET_BYTES + WIDE_SLOT_BYTES,
};

typedef struct {
    const IrType *type;
    const char *name; /* such as "%a1[2]" */
    bool is_signed;
} IrLeaf;

/* In the order of their cells: the arguments', then the result's. An argument that is returned
 * is received only by the caller. */
const IrLeaf *ir_leaves(Arena *arena, const IrFunction *function);

static inline unsigned ir_cell_offset(unsigned cell, const IrType *type)
{
    return CELL_BYTES * cell + (ir_is_narrow(type) ? WIDE_OFFSET_BYTES : 0);
}

/* The width in which a narrow integer is loaded and stored. */
static inline unsigned ir_wide_bits(const IrType *type)
{
    return type->bits < 64 ? 64 : 128;
}

static inline unsigned ir_leaf_bytes(const Target *target, const IrType *type)
{
    return type->kind == IR_POINTER ? target->word_bytes : (type->bits + 7) / 8;
}

/* Declares the buffers, and `crosscall_callee`, which is what a caller calls. */
extern const char IR_PRELUDE[];

/* Each appends a definition. */
void ir_append_caller(GString *out, const IrFunction *function, const char *name);
void ir_append_callee(GString *out, const IrFunction *function, const char *name);
