#include "targets/ms_x64/ms.h"

#define SECTION(title) "Microsoft x64 calling convention, " title ": "
#define DEFAULTS SECTION("Calling convention defaults")
#define PASSING SECTION("Parameter passing")
#define VARARGS SECTION("Varargs")
#define RETURNING SECTION("Return values")
#define SAVED SECTION("Caller/callee saved registers")
#define NONVOLATILE "rbx, rbp, rdi, rsi, r12 to r15 and xmm6 to xmm15"

static const char *const PLACEMENT[MS_RULE_COUNT] = {
    [MS_INTEGER] = (PASSING "an integer or pointer in the first four positions takes rcx, rdx, r8 "
                            "or r9, by its position."),
    [MS_FLOATING] =
        (PASSING
         "a float or double in the first four positions takes xmm0 to xmm3, by its position."),
    [MS_INTEGER_RESULT] = (RETURNING "an integer, pointer or __m64 comes back in rax."),
    [MS_XMM_RESULT] = (RETURNING "a float, double or __m128 comes back in xmm0."),
    [MS_STACK_SLOT] = (PASSING "from the fifth on, each argument takes 8 bytes of stack, above 32 "
                               "bytes of shadow space."),
    [MS_AS_INTEGER] = (PASSING "__m64, and a struct or union of 1, 2, 4 or 8 bytes, is passed as "
                               "an integer of its size."),
    [MS_RECORD_RESULT] = (RETURNING "a struct or union of 1, 2, 4 or 8 bytes comes back in rax."),
    [MS_HIDDEN_POINTER] =
        (RETURNING "a struct or union of another size than 1, 2, 4 or 8 bytes is stored through a "
                   "pointer in rcx, and each argument moves one position on."),
    [MS_BY_REFERENCE] =
        (DEFAULTS "an argument of another size than 1, 2, 4 or 8 bytes is passed as one pointer."),
    [MS_VARIADIC] = (VARARGS "a variadic argument is passed as a named one is: by reference, "
                             "unless it has 1, 2, 4 or 8 bytes."),
    [MS_VARIADIC_FLOATING] = (VARARGS "a floating variadic argument is in both the integer and the "
                                      "xmm register of its position."),
};

const Rules MS_RULES = {
    .placement = PLACEMENT,
    .placement_count = MS_RULE_COUNT,
    .faults =
        {
            [FAULT_SAVED_REGISTER] = SAVED "a function preserves " NONVOLATILE ".",
            [FAULT_LIVE_VALUE] = SAVED "a call preserves " NONVOLATILE ", and no other register.",
            [FAULT_STACK_POINTER] = SAVED "a function preserves rsp.",
            [FAULT_STACK_ALIGNMENT] = SECTION("Alignment") "the stack is aligned to 16 bytes.",
            [FAULT_RESULT_POINTER] = RETURNING "a function that stores its result through a hidden "
                                               "pointer returns that pointer in rax.",
            [FAULT_FLOAT_STACK] = DEFAULTS "the x87 registers carry no argument or result.",
            [FAULT_CONTROL_STATE] =
                SECTION("FPCSR and MXCSR") "a function preserves the x87 control word and the "
                                           "control bits of MXCSR.",
            [FAULT_FLOAT_COPY] = VARARGS
            "the integer and the xmm register of a floating variadic argument hold the same value.",
        },
    .upper_bits = PASSING "a narrow integer fills only the low bits of its register, and the "
                          "unused bits of a result are undefined too.",
    .own_copy =
        PASSING "an argument by reference lies in temporary memory that the caller allocates.",
};
