/* The C of one call and one callee, the same in a batch and in a reproducer. It only moves whole
 * values: whoever runs it supplies them and compares them. */
#pragma once

#include "gen/call/narrow.h"
#include "gen/suite.h"

/* The lvalues that hold one value. */
typedef struct {
    const char *sent, *received;
    const char *wide_sent, *wide_received; /* if it has a narrow integer */
    const Narrow *narrow;
    const char *reader; /* a function that takes it from a `va_list *`, or NULL */
    const char *copier; /* a function like memcpy for a named argument, or NULL */
} Operands;

typedef struct {
    GString *out;
    Arena *arena;
    Printer *printer; /* it has already defined every type of the signature */
    Naming naming;
    const VarargSpellings *varargs;
    const Signature *signature;
    const Operands *operands; /* by value */
} CallText;

/* From <stdarg.h>. */
extern const VarargSpellings STANDARD_VARARGS;

/* The standard ones serve only the default convention. */
const VarargSpellings *call_varargs(const Target *target, const Signature *signature,
                                    Syntax syntax);

/* Appends a definition, from its result type on. */
void append_callee(const CallText *call, const char *name);
/* Appends statements that call the expression `callee`. */
void append_call(const CallText *call, const char *callee);
/* Likewise, but they return the result. */
void append_last_call(const CallText *call, const char *callee);
