/* The parts of a readable test, which reproducers and standalone suites share. */
#pragma once

#include "gen/call/call.h"
#include "gen/call/calls.h"
#include "signature/print.h"

typedef struct {
    Arena *arena;
    Layouts *layouts;
    Printer *printer;
    const Showing *showing;
    const Signature *signature;
    Naming naming;
    Operands *operands;
    bool uses_runtime; /* the engine's: it checks what C cannot see, and owns the variables */
    GString *setup, *checks;
} Reproducer;

/* Names the variables of each value. This comes first. */
void reproduce_operands(Reproducer *reproducer, const char *suffix);
/* Appends to `setup` what makes a value, and to `checks` what compares it after the call. */
void reproduce_value(const Reproducer *reproducer, unsigned value, bool is_received_plainly);
/* Declares or defines the variables in C. */
void reproduce_variables(GString *out, const Reproducer *reproducer, bool defines_variables);
/* Defines them in assembly, with room for a side that takes them to be larger. */
void reproduce_storage(GString *out, const Reproducer *reproducer);
CallText reproduce_call_text(const Reproducer *reproducer, GString *out);
/* Appends the C that makes the call in its form. */
void reproduce_caller(GString *out, const Reproducer *reproducer);
/* The function there that has the call in it. */
const char *reproduce_calling_function(const Signature *signature);
/* Appends what the callee's file needs for the form. */
void reproduce_giver(GString *out, const Reproducer *reproducer);
void reproduce_engine_function(GString *out, const Reproducer *reproducer, const char *name,
                               bool is_caller);

/* Statements that list a signature's layout. */
typedef struct {
    Arena *arena;
    Naming naming;
    GString *masks;    /* definitions that `asked` needs */
    GString *asked;    /* of a compiler */
    GString *answered; /* by the ABI */
    unsigned count;
} FactList;

/* `printer` has printed the signature. */
void reproduce_facts(FactList *list, Printer *printer, const Case *subject, const Showing *showing);
/* Two files that list a signature's layout, and compare the lists. */
Sources reproduce_layout(Arena *arena, Printer *printer, const Case *subject,
                         const Showing *showing);
