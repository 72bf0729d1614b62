/* Sections are cited by title: the document's source does not number them. */
#include "targets/riscv64/lp64d.h"

static const char *const PLACEMENT[RISCV_RULE_COUNT] = {
    [RISCV_SCALAR] = "RISC-V psABI, Integer Calling Convention: a scalar of up to 8 bytes takes "
                     "the next of a0 to a7.",
    [RISCV_REAL] = "RISC-V psABI, Hardware Floating-Point Calling Convention: a named real of up "
                   "to 8 bytes takes the next of fa0 to fa7, NaN-boxed.",
    [RISCV_RESULT_REGISTERS] = "RISC-V psABI, Integer Calling Convention: a result comes back as a "
                               "first named argument of its type would be passed.",
    [RISCV_EXTENSION] = "RISC-V psABI, Integer Calling Convention: a narrow integer is extended by "
                        "its own sign, except that one of 32 bits is always sign-extended.",
    [RISCV_STACK] = "RISC-V psABI, Integer Calling Convention: a value that finds no register goes "
                    "on the stack, in whole words.",
    [RISCV_AGGREGATE] =
        "RISC-V psABI, Integer Calling Convention: an aggregate of up to 16 bytes that is not "
        "flattened takes one or two integer registers, laid out as in memory.",
    [RISCV_SCALAR_PAIR] = "RISC-V psABI, Integer Calling Convention: a 16-byte scalar takes two "
                          "integer registers, with its low half in the first.",
    [RISCV_VARIADIC] =
        "RISC-V psABI, Hardware Floating-Point Calling Convention: variadic arguments follow the "
        "integer convention, so they take no floating-point register.",
    [RISCV_BY_REFERENCE] = "RISC-V psABI, Integer Calling Convention: a value of over 16 bytes "
                           "that is not flattened is replaced by its address.",
    [RISCV_RESULT_MEMORY] = "RISC-V psABI, Integer Calling Convention: a result that would be "
                            "passed by reference is stored through an implicit first parameter.",
    [RISCV_SPLIT] = "RISC-V psABI, Integer Calling Convention: if only a7 is left, it takes the "
                    "first 8 bytes of a value and the stack takes the rest.",
    [RISCV_UNION] = "RISC-V psABI, Hardware Floating-Point Calling Convention: a union is never "
                    "flattened, and follows the integer convention.",
    [RISCV_VECTOR] = "RISC-V psABI, Integer Calling Convention: a fixed-length vector is passed as "
                     "an aggregate.",
    [RISCV_ONE_REAL] = "RISC-V psABI, Hardware Floating-Point Calling Convention: a struct that "
                       "flattens to one real is passed as that real.",
    [RISCV_TWO_REALS] = "RISC-V psABI, Hardware Floating-Point Calling Convention: a complex "
                        "number, or a struct that flattens to two reals, takes two floating-point "
                        "registers, however it is packed or aligned.",
    [RISCV_REAL_AND_INTEGER] = "RISC-V psABI, Hardware Floating-Point Calling Convention: a struct "
                               "that flattens to one real and one integer or bit-field takes one "
                               "register of each kind, however it is packed or aligned.",
    [RISCV_FALLBACK] =
        "RISC-V psABI, Hardware Floating-Point Calling Convention: a value with a real of over 8 "
        "bytes, or with too few registers left for its fields, follows the integer convention.",
    [RISCV_EMPTY] = "RISC-V psABI, Integer Calling Convention: an empty struct or union is "
                    "ignored, as argument and as result.",
    [RISCV_STACK_ALIGNMENT] = "RISC-V psABI, Integer Calling Convention: on the stack a value has "
                              "its type's alignment, but at least 8 and at most 16.",
    [RISCV_ALIGNED_PAIR] =
        "RISC-V psABI, Integer Calling Convention: a variadic argument of up to 16 bytes that is "
        "aligned to 16 starts in an even register, or else goes on the stack with all that follow.",
    [RISCV_IGNORED_FIELD] =
        "RISC-V psABI, Hardware Floating-Point Calling Convention: flattening ignores empty "
        "structs and unions, zero-length bit-fields and zero-length arrays.",
};

const Rules RISCV_RULES = {
    .placement = PLACEMENT,
    .placement_count = RISCV_RULE_COUNT,
    .layout =
        {
            [LAYOUT_RULE_SCALAR] =
                "RISC-V psABI, C/C++ Type Details: a table gives each scalar's size and alignment, "
                "and a fixed-length vector is aligned as its element is.",
            [LAYOUT_RULE_ENUM] = "GCC manual, C Implementation-Defined Behavior: enums are short "
                                 "only if the ABI says so, "
                                 "which the RISC-V psABI does not. One is an int, unless its "
                                 "values or its declaration need another type.",
            [LAYOUT_RULE_BITINT] =
                "RISC-V psABI, C/C++ Type Sizes and Alignments: _BitInt(N) is the smallest integer "
                "type that holds it, or a multiple of 16 bytes, aligned to 16.",
            [LAYOUT_RULE_RECORD] =
                "RISC-V psABI, C/C++ Type Sizes and Alignments: a struct or union is aligned as "
                "its most strictly aligned member, and its size is a multiple of that.",
            [LAYOUT_RULE_BIT_FIELD] = "RISC-V psABI, Bit-Fields: a bit-field that would span an "
                                      "alignment boundary of its type starts at that boundary.",
            [LAYOUT_RULE_UNNAMED_BIT_FIELD] =
                "RISC-V psABI, Bit-Fields: an unnamed bit-field takes space as a named one does, "
                "but adds nothing to the alignment of its struct.",
        },
    .faults =
        {
            [FAULT_SAVED_REGISTER] = "RISC-V psABI, Register Convention: a function preserves s0 "
                                     "to s11 and fs0 to fs11, and never changes gp or tp.",
            [FAULT_LIVE_VALUE] = "RISC-V psABI, Register Convention: a call preserves s0 to s11 "
                                 "and fs0 to fs11, and no temporary or argument register.",
            [FAULT_STACK_POINTER] = "RISC-V psABI, Register Convention: a function preserves sp.",
            [FAULT_STACK_ALIGNMENT] = "RISC-V psABI, Integer Calling Convention: on entry to a "
                                      "function sp is a multiple of 16.",
            [FAULT_CONTROL_STATE] = "RISC-V psABI, Register Convention: fcsr follows C11 7.6, so a "
                                    "call leaves the rounding mode as it was.",
            [FAULT_EXTENSION] = "RISC-V psABI, Procedure Calling Convention: the sender extends a "
                                "narrow integer to 64 bits, with its sign if it has 32, and "
                                "NaN-boxes a narrow real in a floating-point register.",
        },
    .upper_bits = "RISC-V psABI, Procedure Calling Convention: a narrow integer comes extended, "
                  "with its sign if it has 32 bits, but the bits above an integer field of a "
                  "flattened struct are unspecified.",
    .own_copy = "RISC-V psABI, Integer Calling Convention: the callee may change an argument that "
                "is passed by reference.",
};
