/* Calls through libffi: `ffi_call` is the caller, and a closure the callee. */
#pragma once

#include "gen/call/language.h"

extern const CallLanguage LIBFFI_CALLS;
