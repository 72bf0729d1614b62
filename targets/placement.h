/* Where an ABI puts each value of a call, and by which rules. */
#pragma once

#include "signature/signature.h"

typedef struct {
    const char *name;
    unsigned image_offset; /* where the probe routines keep it */
    unsigned size_bytes;
    const char *name_32, *name_64; /* if it goes by another name at that width */
} Register;

/* A run of a value's bytes that travels in one place. */
typedef struct {
    uint64_t offset_bytes;
    uint64_t size_bytes;
    const Register *reg;   /* NULL for the stack */
    uint64_t stack_offset; /* from the stack pointer just before the call */
} Piece;

/* Bit N stands for rule N of the ABI. */
typedef uint64_t RuleSet;

#define RULE_BIT(rule) ((RuleSet)1 << (rule))

/* How much of each resource the arguments so far have used. */
typedef struct {
    unsigned general;
    unsigned vector;
    uint64_t stack_bytes;
} Cursor;

/* The corners of argument assignment that a value met. */
typedef enum {
    EDGE_IN_MEMORY = 1 << 0,      /* by its type, whatever registers are free */
    EDGE_SPILLED = 1 << 1,        /* it wanted registers, and too few were left */
    EDGE_LEFT_REGISTERS = 1 << 2, /* some were left, though */
    EDGE_REALIGNED = 1 << 3,      /* a register or stack slot was skipped before it */
} Edges;

typedef enum { EXTEND_NONE, EXTEND_SIGN, EXTEND_ZERO } Extension;

/* An integer whose sender must fill `size_bytes` with its extension. */
typedef struct {
    uint64_t offset_bytes, size_bytes;
    unsigned value_bits;
    Extension extension;
    bool is_whole_value; /* and is widened to one register or stack slot */
} Widening;

enum { MAX_PIECES = 4 };

typedef struct {
    uint64_t size_bytes;
    unsigned align_bytes;
    Piece pieces[MAX_PIECES];
    unsigned piece_count;
    bool is_by_reference; /* the one piece is the address of a copy */
    Extension extension;  /* to 32 bits, by the sender */
    const Widening *widenings;
    unsigned widening_count;
    Cursor before;
    Edges edges;
    RuleSet rules;
    const char *silence; /* why the ABI does not settle it; the pieces are then a guess */
} ValuePlacement;

typedef struct {
    Arena *arena;
    ValuePlacement *values; /* as in the signature */
    unsigned value_count;
    bool is_variadic;
    Cursor used;
    unsigned stack_align_bytes;
    const char *silence; /* the first of the values' */
} Placement;

static inline void placement_add_piece(ValuePlacement *value, Piece piece)
{
    g_assert(value->piece_count < MAX_PIECES);
    value->pieces[value->piece_count++] = piece;
}

static inline bool placement_is_on_stack(const ValuePlacement *value)
{
    return value->piece_count > 0 && value->pieces[0].reg == NULL;
}
