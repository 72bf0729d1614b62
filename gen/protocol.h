/* What passes between crosscall and the driver, which includes this file: it stays plain C.
 *
 * The plan is a text of numbers, each followed by one space. plan.h writes its types and cases.
 *   sides:  count, then for each   is_engine variant vector_bytes manners
 *   types:  count, then for each   kind count element, and for a record each field's type
 *   cases:  count, then for each   value_count, and for each value
 *                                  type slot wide_slot narrowing path_length path...;
 *                                  then quiz_count, and for each quiz
 *                                  needs given answer_count, and for each answer: bytes mask;
 *                                  then its convention
 * A type is its index plus one; 0 is void for a value, and a bit-field for a field. Value 0 is
 * the result. A value is sent from `crosscall_in + slot` and received at `crosscall_out + slot`.
 * Those addresses are also the symbols `crosscall_in_SLOT` and `crosscall_out_SLOT`.
 *
 * A narrow integer is sent by truncating the wide one at `wide_slot`, and received by widening
 * it there, so that the bits beyond its width are dirty on the way. It is the value itself,
 * or the member that `path` leads to, by field numbers.
 *
 * A quiz is a call whose outcome crosscall has worked out. It is put to each callee that has all
 * the manners in `needs`. The `given` bytes replace the random ones in `crosscall_in`, and
 * afterwards `crosscall_out` must match one of the answers in the bits of its mask. Bytes are
 * written as their offset in the buffer, their count, and each of them. A value whose slot is
 * where the answers start is computed, and so is not compared with what was sent.
 *
 * Each side exports one SideTables. Its facts are, for each type but arrays: the size, the
 * alignment, for a long double the bytes that hold its value, and for a record the offset of each
 * field that is no bit-field. Its masks are, for each record with bit-fields, an array of that
 * record with one bit-field set in each element. A side has zeros for the types and cases that it
 * leaves out. A record whose size is LAID_OUT_AS_ENGINE has zeros too, and the engine's layout.
 *
 * If a side has a callee for a case but no caller, only its layout is compared. If it has a caller
 * but no callee, it is only never called.
 *
 * The driver answers in lines:
 *   ready
 *   fail CASE CALLER CALLEE SYMPTOM VALUE DETAIL
 *   done CASE
 * and, when asked to observe a case, as observe.c describes. */
#pragma once

#include "targets/fault.h"

#define SIDE_SYMBOL "crosscall_side_"
#define CALL_SYMBOL "crosscall_call_"

enum { BUFFER_ALIGN_BYTES = 4096, SLOT_SPARE_BYTES = 16, WIDE_SLOT_BYTES = 16 };

#define LAID_OUT_AS_ENGINE 0xffffffffU

typedef struct {
    const unsigned *facts;
    const void *const *masks;
    /* By case. A caller serves several cases, and makes the call that `crosscall_case` names. */
    void (*const *callers)(void);
    void (*const *callees)(void);
    /* Only with GIVES_CALLBACKS. Each passes `crosscall_callee`, in its own way, to the function
     * that is its argument. A caller finds the callee's in `crosscall_givers`, or else NULL. */
    void (*const *givers)(void);
} SideTables;

/* How a side departs from the above, as bits. */
typedef enum {
    /* Its symbol is a `void (SideTables *)` that sets the four pointers. */
    FILLS_TABLES = 1 << 0,
    /* It sends and receives a narrow integer at `slot`, like any other value. */
    KEEPS_NARROW = 1 << 1,
    /* It has only signed integers, and so may extend an unsigned one with its sign. */
    LACKS_UNSIGNED = 1 << 2,
    /* Its caller for case N may call CALL_SYMBOL N, which jumps to `crosscall_callee`: a compiler
     * may lower a call through a pointer in another way. Only where there is an engine. */
    CALLS_BY_NAME = 1 << 3,
    /* Its callers and callees have symbols in common, as a program has with a library: those with
     * CASE_MARK in their names. It calls only sides in its own language, each from a copy of its
     * code that is linked to that side's symbols. `crosscall_copies` has, for each such side and
     * then for every side, the tables of that copy, or null. */
    SHARES_NAMES = 1 << 4,
    GIVES_CALLBACKS = 1 << 5,     /* its tables have `givers` */
    FIRST_SUITES_MANNER = 1 << 8, /* and above: whatever a suite tells its sides apart by */
} Manners;

typedef enum {
    PLAN_BYTES,
    PLAN_BOOL,
    PLAN_BITS, /* the low `count` bits */
    PLAN_FLOAT,
    PLAN_LONG_DOUBLE,
    PLAN_ARRAY,  /* `count` elements, and nothing else */
    PLAN_LANES,  /* `count` elements, in a size and alignment of its own */
    PLAN_RECORD, /* `count` fields */
} PlanKind;

typedef enum { NARROW_NONE, NARROW_UNSIGNED, NARROW_SIGNED, NARROW_EITHER } Narrowing;

/* How a narrow integer, this deep in its value, may be extended by a sender with these manners. */
static inline Narrowing sent_narrowing(Narrowing narrowing, unsigned depth, unsigned manners)
{
    return narrowing == NARROW_UNSIGNED && depth == 0 && manners & LACKS_UNSIGNED ? NARROW_EITHER
                                                                                  : narrowing;
}

/* With each, what its DETAIL holds. Bytes are in hex, in the order of memory. A path has the
 * number of a field or element for each level of the type. */
typedef enum {
    SYMPTOM_LAYOUT, /* fact caller's callee's path... */
    SYMPTOM_VALUE,  /* sent received path... */
    SYMPTOM_CRASH,  /* signal */
    SYMPTOM_HANG,
    SYMPTOM_UPPER_BITS, /* sent received path... */
    SYMPTOM_OWN_COPY,   /* sent received path... */
    SYMPTOM_ANSWER,     /* what is where the first answer is; VALUE is the quiz */
    SYMPTOM_FAULT,      /* this plus a Fault */
    SYMPTOM_ILLEGAL_INSTRUCTION = SYMPTOM_FAULT + FAULT_COUNT,
    SYMPTOM_MISSING_HELPER, /* its name */
    SYMPTOM_TOO_LARGE,
    /* These do not come from the driver, and their detail is the compiler's message. */
    SYMPTOM_COMPILER_CRASH,
    SYMPTOM_COMPILER_HANG,
    SYMPTOM_REJECTION,
    SYMPTOM_INVALID_MODULE,
} Symptom;

typedef enum {
    FACT_SIZE,
    FACT_ALIGN,
    FACT_VALUE_BYTES,
    FACT_OFFSET,
    FACT_BIT_OFFSET,
    FACT_BITS
} Fact;

/* The registers that the probe routines load and save take this much, on every target. */
enum { IMAGE_BYTES = 1024 };

typedef enum {
    ROLE_READS,
    ROLE_READS_SHIFTED, /* with the stack pointer 16 bytes off a multiple of 64 */
    ROLE_WRITES,
    ROLE_COUNT
} Role;
