#include "gen/call/fortran/fortran.h"

static const char *cannot_express(const Target *target, const Case *subject)
{
    (void)subject;
    return target->abi ? NULL : "Fortran is written only for a target with an engine";
}

const CallLanguage FORTRAN_CALLS = {
    .emitter = {.features = HAS(FLOATS) | HAS(STRUCTS) | HAS(POINTERS) | HAS(FUNCTION_POINTERS) |
                            HAS(ARRAYS) | HAS(BOOL) | HAS(ENUMS) | HAS(LONG_DOUBLE) | HAS(COMPLEX) |
                            HAS(INT128) | HAS(FLOAT128) | HAS(COMPLEX_FLOAT128),
                .cannot_express = cannot_express,
                .trivial_source = "subroutine works() bind(c)\nend subroutine\n",
                .emit_probe = fortran_emit_probe,
                .emit_source = fortran_emit_source,
                .manners = FILLS_TABLES | KEEPS_NARROW | LACKS_UNSIGNED | CALLS_BY_NAME},
    .call_source = fortran_call_source,
    .facts_source = fortran_facts_source,
};
