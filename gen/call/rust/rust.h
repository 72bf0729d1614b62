/* Calls in Rust: `extern "C"` functions in a crate that needs nothing of `core` at run time. */
#pragma once

#include "gen/call/language.h"

extern const CallLanguage RUST_CALLS;
