/* A function type as IR text. */
#pragma once

#include "gen/ir/function.h"

/* "i8 signext" for an argument, and "signext i8" or "void" for the result. */
void ir_append_type(GString *out, const IrFunction *function, unsigned value);
/* "RESULT @NAME(TYPE %a0, ...)". */
void ir_append_prototype(GString *out, const IrFunction *function, const char *name);
