#include "runner/toolchain/family.h"

const Family *const FAMILIES[] = {
    &CLANG_FAMILY,  &TCC_FAMILY, &GCC_FAMILY, &GFORTRAN_FAMILY, &FLANG_FAMILY, &RUST_FAMILY,
    &LIBFFI_FAMILY, &LLC_FAMILY, NULL,
};
