/* One function type, with the arguments that a call passes in place of its `...`. */
#pragma once

#include "signature/convention.h"
#include "signature/form.h"
#include "signature/type.h"

/* The prototype named with this prefix lists a variadic function's further arguments. */
#define VARARGS_PREFIX "crosscall_varargs_"
/* A function of this name is called, and runs, with every register in use. */
#define PRESSURE_FUNCTION "crosscall_register_pressure"

enum { RESULT = 0, FIRST_ARGUMENT = 1, MAX_ARGUMENTS = 255 };

typedef struct {
    const Type *type;
    const char *name; /* the user's, or NULL */
} Value;

typedef struct {
    const char *name;
    const Value *values; /* the result, the named arguments, then the promoted variadic ones */
    unsigned value_count;
    unsigned first_variadic; /* value_count if there is none */
    bool is_variadic;
    Form form;
    Convention convention;
} Signature;

FeatureSet signature_features(const Signature *signature);
bool signature_is_under_pressure(const Signature *signature);
/* It shares the values. NULL for NULL. */
const Signature *signature_in_form(Arena *arena, const Signature *signature, Form form);
const Signature *signature_copy(Arena *arena, const Signature *signature);
