/* What clang and llc share about instruction selectors. */
#pragma once

#include "runner/toolchain/words.h"

/* Elsewhere a selector may be missing altogether, and then nothing says so. */
#define LLVM_SELECTOR_TARGETS ARGV("x86_64", "aarch64")

/* It hands over the arguments, the rest of a block, or one call. An intrinsic is no call. */
#define FAST_ISEL_GAVE_UP "remark: .*FastISel (?!missed call: .*@llvm\\.)"
