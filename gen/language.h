/* The languages that a side's source can be in. */
#pragma once

typedef enum {
    LANGUAGE_C,
    LANGUAGE_FORTRAN,
    LANGUAGE_RUST,
    LANGUAGE_LIBFFI, /* C that makes its calls through the library */
    LANGUAGE_IR,
    LANGUAGE_CXX,
    LANGUAGE_SPIRV, /* C that becomes a SPIR-V module */
    LANGUAGE_COUNT
} Language;

typedef struct {
    const char *name, *suffix;
} LanguageFacts;

extern const LanguageFacts LANGUAGES[LANGUAGE_COUNT];
