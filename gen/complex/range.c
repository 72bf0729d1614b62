/* What a side promises about infinities and NaNs. It is read from what the compiler says of its
 * flags, and never from the code that it makes, which is what is being tested. */
#include <string.h>

#include "gen/complex/complex.h"

enum { BOTH = KEEPS_IEEE | HAS_FULL_RANGE };

/* The first glob that matches a word holds. */
static const struct {
    const char *glob;
    unsigned gives, takes;
    bool is_drivers; /* clang's driver passes it on, but only its own -complex-range counts */
} FLAGS[] = {
    {"-complex-range=full", HAS_FULL_RANGE},
    {"-complex-range=*", 0, HAS_FULL_RANGE},
    {"-fcomplex-arithmetic=full", HAS_FULL_RANGE, 0, true},
    {"-fcomplex-arithmetic=*", 0, HAS_FULL_RANGE, true},
    {"-fcx-method=stdc", HAS_FULL_RANGE, 0, true},
    {"-fcx-*", 0, HAS_FULL_RANGE, true},
    {"-fno-cx-*", HAS_FULL_RANGE, 0, true},
    {"-ffast-math", 0, BOTH},
    {"-Ofast", 0, BOTH},
    {"-ffp-model=fast", 0, BOTH},
    {"-ffp-model=aggressive", 0, BOTH},
    {"-fno-fast-math", KEEPS_IEEE},
    {"-ffinite-math-only", 0, KEEPS_IEEE},
    {"-funsafe-math-optimizations", 0, KEEPS_IEEE},
    {"-fno-signed-zeros", 0, KEEPS_IEEE},
    {"-fno-honor-*", 0, KEEPS_IEEE},
    {"-menable-no-*", 0, KEEPS_IEEE},
};

static unsigned read_flags(const char *const *words)
{
    bool is_resolved = g_strv_contains(words, "-cc1");
    unsigned manners = BOTH;

    for (; *words != NULL; words++) {
        for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++) {
            if (!(is_resolved && FLAGS[i].is_drivers) &&
                g_pattern_match_simple(FLAGS[i].glob, *words)) {
                manners = (manners | FLAGS[i].gives) & ~FLAGS[i].takes;
                break;
            }
        }
    }
    return manners;
}

unsigned complex_manners(const Settings *settings)
{
    const char *macros = settings->macros;

    if (strstr(macros, "#define __GCC_IEC_559_COMPLEX ") != NULL)
        return (strstr(macros, "#define __GCC_IEC_559 0") ? 0 : KEEPS_IEEE) |
               (strstr(macros, "#define __GCC_IEC_559_COMPLEX 0") ? 0 : HAS_FULL_RANGE);
    /* Annex G binds only a compiler that claims it. clang leaves that to the C library. */
    if (*macros != '\0' && strstr(macros, "#define __clang__ ") == NULL &&
        strstr(macros, "#define __STDC_IEC_559_COMPLEX__ ") == NULL)
        return 0;
    return read_flags(settings->flags);
}
