#include "gen/call/language.h"

static const CallLanguage C_CALLS = {
    .emitter = {.features = ~(FeatureSet)0,
                .trivial_source = "int works(int a) { return a; }\n",
                .emit_probe = call_emit_probe,
                .emit_source = call_emit_source,
                .manners = CALLS_BY_NAME | GIVES_CALLBACKS},
};

const CallLanguage *call_language(Language language)
{
    static const CallLanguage *const ALL[LANGUAGE_COUNT] = {
        [LANGUAGE_C] = &C_CALLS,         [LANGUAGE_FORTRAN] = &FORTRAN_CALLS,
        [LANGUAGE_RUST] = &RUST_CALLS,   [LANGUAGE_LIBFFI] = &LIBFFI_CALLS,
        [LANGUAGE_SPIRV] = &SPIRV_CALLS,
    };

    return ALL[language];
}

const Emitter *call_emitter(Language language)
{
    return call_language(language) ? &call_language(language)->emitter : NULL;
}
