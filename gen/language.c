#include "gen/language.h"

const LanguageFacts LANGUAGES[LANGUAGE_COUNT] = {
    [LANGUAGE_C] = {"C", ".c"},
    [LANGUAGE_FORTRAN] = {"Fortran", ".f90"},
    [LANGUAGE_RUST] = {"Rust", ".rs"},
    [LANGUAGE_LIBFFI] = {"libffi's descriptions", ".c"},
    [LANGUAGE_IR] = {"LLVM IR", ".ll"},
    [LANGUAGE_CXX] = {"C++", ".cc"},
    [LANGUAGE_SPIRV] = {"C for SPIR-V", ".c"},
};
