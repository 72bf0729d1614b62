#include "targets/x86_64/sysv.h"

#define DATA "x86-64 psABI 3.1.2: "
#define REGISTERS "x86-64 psABI 3.2.1: "
#define FRAME "x86-64 psABI 3.2.2: "
#define PASSING "x86-64 psABI 3.2.3: "
#define VARARGS "x86-64 psABI 3.5.7: "

static const char *const PLACEMENT[SYSV_RULE_COUNT] = {
    [SYSV_INTEGER] =
        (PASSING "an INTEGER eightbyte takes the next of rdi, rsi, rdx, rcx, r8 and r9."),
    [SYSV_SSE] = (PASSING "an SSE eightbyte takes the next of xmm0 to xmm7."),
    [SYSV_RETURN_REGISTERS] = (PASSING "a result's INTEGER eightbytes come back in rax and rdx, "
                                       "its SSE eightbytes in xmm0 and xmm1."),
    [SYSV_EIGHTBYTES] =
        (PASSING
         "each eightbyte of an aggregate is classified by the fields in it, and passed whole."),
    [SYSV_STACK_SLOT] =
        (PASSING "arguments in memory lie on the stack in order, each rounded up to eightbytes."),
    [SYSV_TOO_LARGE] = (PASSING "an aggregate of more than two eightbytes has class MEMORY, unless "
                                "it is a single vector."),
    [SYSV_MERGE_INTEGER] =
        (PASSING
         "where an INTEGER field meets one of another class but MEMORY, the eightbyte is INTEGER."),
    [SYSV_MERGE_SSE] =
        (PASSING
         "an eightbyte whose fields are all floating or vector is SSE, and is passed whole."),
    [SYSV_ARRAY] = (PASSING "an array is classified by all of its elements."),
    [SYSV_SSEUP] =
        (PASSING
         "__float128 and 16-byte vectors are SSE then SSEUP, and share one vector register."),
    [SYSV_SSEUP_ALONE] = (PASSING "SSEUP that does not follow SSE or SSEUP becomes SSE."),
    [SYSV_INT128] =
        (PASSING "__int128 is classified as two longs, and is 16-byte aligned in memory."),
    [SYSV_BITINT] =
        (PASSING "_BitInt(N) is INTEGER up to 64 bits, and a struct of 64-bit integers beyond."),
    [SYSV_PADDING] =
        (PASSING "an eightbyte of nothing but padding is NO_CLASS and takes no register."),
    [SYSV_COMPLEX] = (PASSING "a complex number is classified as a struct of its two parts, and "
                              "padding takes no register."),
    [SYSV_X87_ARGUMENT] = (PASSING "an argument of class X87 or COMPLEX_X87 is passed in memory."),
    [SYSV_X87_RESULT] = (PASSING "a result of class X87 comes back in st0."),
    [SYSV_COMPLEX_X87_RESULT] = (PASSING "a complex long double comes back in st0 and st1."),
    [SYSV_HIDDEN_POINTER] =
        (PASSING "a MEMORY result is stored through a hidden first argument, which takes rdi."),
    [SYSV_MERGE_X87] =
        (PASSING "an eightbyte that mixes X87 or X87UP with another floating class is MEMORY."),
    [SYSV_X87UP_ALONE] =
        (PASSING "if X87UP does not follow X87, the whole value has class MEMORY."),
    [SYSV_ZERO_SIZE] = (PASSING "an eightbyte is classified by the fields in it, and a member of "
                                "size zero, such as a flexible array, is in none."),
    [SYSV_STACK_ALIGNMENT] =
        (PASSING "an argument on the stack lies at an address that respects its alignment."),
    [SYSV_WIDE_VECTOR] =
        (PASSING
         "a named __m256 or __m512 is SSE then SSEUP, and travels in one ymm or zmm register."),
    [SYSV_NOT_ONE_VECTOR] = (PASSING "a value of more than two eightbytes has class MEMORY unless "
                                     "the first is SSE and all others are SSEUP."),
    [SYSV_NO_WIDE_REGISTER] =
        ("x86-64 psABI 3.2.3, footnote to the aggregate rules: without __m256 or __m512 support, "
         "an object of that size has class MEMORY."),
    [SYSV_VARIADIC_WIDE_VECTOR] =
        (VARARGS "a variadic __m256 or __m512 is always passed on the stack."),
    [SYSV_NO_SPLIT] = (PASSING "an argument is never split between registers and stack."),
    [SYSV_ZERO_WIDTH] = (PASSING "a zero-width bit-field is NO_CLASS."),
    [SYSV_UNALIGNED] = (PASSING "an aggregate with an unaligned field has class MEMORY."),
};

const Rules SYSV_RULES = {
    .placement = PLACEMENT,
    .placement_count = SYSV_RULE_COUNT,
    .layout =
        {
            [LAYOUT_RULE_SCALAR] =
                DATA "figure 3.1 gives each scalar type's size, alignment and format.",
            [LAYOUT_RULE_ENUM] = DATA "an enum is an int, or a long if its values need one.",
            [LAYOUT_RULE_BITINT] = DATA
            "_BitInt(N) is laid out as the smallest integer that holds it, or as 64-bit chunks.",
            [LAYOUT_RULE_RECORD] =
                DATA "each member takes the lowest offset that suits its alignment, and a record "
                     "is aligned as its strictest member.",
            [LAYOUT_RULE_BIT_FIELD] = DATA "bit-fields are allocated from right to left, each "
                                           "within one storage unit of its declared type.",
            [LAYOUT_RULE_UNNAMED_BIT_FIELD] = DATA
            "the type of an unnamed bit-field does not affect the alignment of its record.",
        },
    .faults =
        {
            [FAULT_SAVED_REGISTER] = REGISTERS "a function preserves rbx, rbp and r12 to r15.",
            [FAULT_LIVE_VALUE] =
                REGISTERS "a call preserves rbx, rbp and r12 to r15, and no other register.",
            [FAULT_STACK_POINTER] = PASSING "a function preserves rsp.",
            [FAULT_STACK_ALIGNMENT] = FRAME
            "at a call the stack is aligned to 16 bytes, or to the strictest argument on it.",
            [FAULT_VECTOR_COUNT] = PASSING "at a variadic call, al is at least the number of "
                                           "vector registers used, and at most 8.",
            [FAULT_RESULT_POINTER] = PASSING "a function that stores its result through a hidden "
                                             "pointer returns that pointer in rax.",
            [FAULT_FLOAT_STACK] = PASSING "the x87 registers are temporaries that carry only an "
                                          "X87 result, which the caller takes off.",
            [FAULT_CONTROL_STATE] =
                REGISTERS "calls and returns are made in x87 mode with the direction flag clear, "
                          "and keep the control bits of MXCSR and the x87 control word.",
        },
    .upper_bits = "x86-64 psABI 3.1.2, 3.2.3: no narrow integer is promised an extension, and the "
                  "spare bits of a _BitInt or _Bool are unspecified.",
    .own_copy = PASSING "an argument in memory is a copy on the stack.",
};
