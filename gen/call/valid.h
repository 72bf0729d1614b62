/* Whether what the generator or the reducer built is C that means what it says. */
#pragma once

#include "signature/signature.h"
#include "targets/layout.h"

/* Looks at the type itself, and trusts its parts. */
bool type_is_valid(Layouts *layouts, const Type *type);
/* Looks at every part. */
bool signature_is_valid(Layouts *layouts, const Signature *signature);
/* Whether a valid type can be an argument or a result. */
bool type_is_passable(const Type *type);
