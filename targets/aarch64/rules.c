/* Sections are cited by title: their numbers change from release to release. */
#include "targets/aarch64/aapcs64.h"

static const char *const PLACEMENT[AAPCS_RULE_COUNT] = {
    [AAPCS_C9_GENERAL] =
        "AAPCS64 C.9: an integer or pointer of up to 8 bytes takes the next of x0 to x7.",
    [AAPCS_C1_SIMD] =
        "AAPCS64 C.1: a floating-point value or short vector takes the next of v0 to v7.",
    [AAPCS_RESULT_REGISTERS] = "AAPCS64, Result return: a result comes back in the registers that "
                               "would carry it as the only argument.",
    [AAPCS_C17_STACK] = "AAPCS64 C.16, C.17: an integer or pointer that finds no register takes "
                        "the next stack slot, of at least 8 bytes.",
    [AAPCS_C6_SIMD_STACK] = "AAPCS64 C.5, C.6: a floating-point or vector value that finds no "
                            "register takes the next stack slot, a multiple of 8 bytes.",
    [AAPCS_C12_COMPOSITE] = "AAPCS64 C.12: a composite of up to 16 bytes that is no HFA or HVA is "
                            "loaded, whole, into consecutive general registers.",
    [AAPCS_C15_COMPOSITE_STACK] = "AAPCS64 B.5, C.15: a composite that finds no registers is "
                                  "copied to the stack, rounded up to 8 bytes.",
    [AAPCS_C11_QUAD_WORD] = "AAPCS64 C.10, C.11: a 16-byte integer takes an even-numbered general "
                            "register and the one after it.",
    [AAPCS_B4_BY_REFERENCE] = "AAPCS64 B.4: a composite of over 16 bytes that is no HFA or HVA is "
                              "replaced by a pointer to a copy.",
    [AAPCS_RESULT_MEMORY] = "AAPCS64, Result return: a result that would not travel in registers "
                            "is stored through the address in x8.",
    [AAPCS_SHORT_VECTOR] = "AAPCS64, Short Vectors, C.1: a vector of 8 or 16 bytes travels in a "
                           "SIMD register, whatever its elements, as argument and as result.",
    [AAPCS_C2_HOMOGENEOUS] = "AAPCS64 C.2: a composite of up to four members of one floating-point "
                             "or short vector type takes one SIMD register for each.",
    [AAPCS_C13_NO_SPLIT] = "AAPCS64 C.13: an argument that does not fit the remaining general "
                           "registers goes to the stack whole, and no later one uses them.",
    [AAPCS_C3_NO_SPLIT] = "AAPCS64 C.3: an HFA or HVA that does not fit the remaining SIMD "
                          "registers goes to the stack whole, and no later argument uses them.",
    [AAPCS_EMPTY] = "AAPCS64 B.5, C.12: a composite takes as many registers as it has "
                    "double-words, so one of size zero takes none.",
    [AAPCS_B6_ADJUSTED] = "AAPCS64 B.6: an argument is marshalled by its natural alignment, taken "
                          "as 8 or 16, not by an alignment given to the type as a whole.",
    [AAPCS_C10_EVEN_REGISTER] = "AAPCS64 C.10: an argument with a natural alignment of 16 starts "
                                "in an even-numbered general register.",
    [AAPCS_C14_STACK_ALIGNMENT] = "AAPCS64 C.14: on the stack an argument is aligned to the larger "
                                  "of 8 and its natural alignment.",
    [AAPCS_C4_STACK_ALIGNMENT] = "AAPCS64 C.4: on the stack an HFA, HVA or vector is aligned to 8 "
                                 "if its natural alignment is at most 8, and otherwise to 16.",
    [AAPCS_HALF_PRECISION] = "AAPCS64, Homogeneous Aggregates: every half-precision format, __bf16 "
                             "included, is one floating-point type and forms HFAs.",
    [AAPCS_AFTER_LAYOUT] = "AAPCS64, Homogeneous Aggregates: homogeneity is tested after layout, "
                           "so what occupies no storage does not count.",
};

const Rules AAPCS_RULES = {
    .placement = PLACEMENT,
    .placement_count = AAPCS_RULE_COUNT,
    .layout =
        {
            [LAYOUT_RULE_SCALAR] = "AAPCS64, Fundamental Data Types: table 1 gives each machine "
                                   "type's size and alignment.",
            [LAYOUT_RULE_ENUM] = "AAPCS64, Enumerated types: an enum is a word, or a double-word "
                                 "if its values need one.",
            [LAYOUT_RULE_BITINT] = "AAPCS64, Arithmetic types: _BitInt(N) is the smallest integer "
                                   "type that holds it, or an array of __int128.",
            [LAYOUT_RULE_RECORD] = "AAPCS64, Composite Types: members are laid out in order, and a "
                                   "composite is aligned as its most aligned member.",
            [LAYOUT_RULE_BIT_FIELD] = "AAPCS64, Bit-fields: each bit-field lies within one "
                                      "naturally aligned container of its declared type.",
            [LAYOUT_RULE_UNNAMED_BIT_FIELD] =
                "AAPCS64, Bit-fields: a bit-field's container adds to the alignment of its "
                "aggregate, even if it is unnamed or of width zero.",
        },
    .faults =
        {
            [FAULT_SAVED_REGISTER] = "AAPCS64, Machine Registers: a function preserves x19 to x29 "
                                     "and the low 64 bits of v8 to v15.",
            [FAULT_LIVE_VALUE] = "AAPCS64, Machine Registers: a call preserves x19 to x29 and the "
                                 "low 64 bits of v8 to v15, and no other register.",
            [FAULT_STACK_POINTER] = "AAPCS64, Machine Registers: a function preserves SP.",
            [FAULT_STACK_ALIGNMENT] =
                "AAPCS64, The Stack: at a public interface SP is a multiple of 16.",
            [FAULT_CONTROL_STATE] =
                "AAPCS64, Machine Registers: only specific support functions may change FPCR.",
        },
    .upper_bits = "AAPCS64, Parameter passing: the unused bits of a register, stack slot or "
                  "_BitInt are unspecified, so the receiver must narrow the value.",
    .own_copy = "AAPCS64 B.4: the pointer that replaces a large composite points to a copy, which "
                "the callee may change.",
};
