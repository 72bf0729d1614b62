/* What the call suite needs of each language that a side can be in. */
#pragma once

#include "gen/call/reproduce.h"

/* The function of a reproducer that makes the call. It has no arguments and no result. */
#define CALLER_FUNCTION "call_it"

typedef struct {
    Emitter emitter;

    /* A reproducer's caller or callee, for any language but C. It moves whole values between the
     * call and the variables that its Operands name, which C defines, fills and compares. */
    const char *(*call_source)(const Reproducer *reproducer, bool is_caller);
    /* A file with `void FUNCTION(unsigned *facts)`, which stores the script's facts in the order of
     * protocol.h. */
    const char *(*facts_source)(Arena *arena, const Script *script, const char *function);
} CallLanguage;

extern const CallLanguage FORTRAN_CALLS, RUST_CALLS, LIBFFI_CALLS, SPIRV_CALLS;

/* NULL if there is none. */
const CallLanguage *call_language(Language language);
