/* How unusual a value is, and in what ways. */
#pragma once

#include "gen/ir/function.h"

/* The lightest are i64 and double, and a type weighs more than any of its parts. */
unsigned ir_weight(IrValue value);
/* Whether `simpler` has nothing unusual that `type` lacks. */
bool ir_is_within(const IrType *simpler, const IrType *type);
Traits ir_value_traits(const Target *target, const IrFunction *function, unsigned value);
/* i64 or double, whichever goes in the same kind of register. */
IrValue ir_filler(const IrType *type);
