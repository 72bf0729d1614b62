/* What a side promises about infinities, NaNs and quotients. It is read from what the compiler says
 * of its flags, and never from the code that it makes, which is what is being tested. */
#include <string.h>

#include "gen/complex/complex.h"

/* gcc's two ways to give up the full range are independent: each has its own -fno- form. */
enum {
    NOT_LIMITED = HAS_FULL_RANGE,
    NOT_FORTRAN = DIVIDES_EXACTLY << 1,
    FULL = NOT_LIMITED | NOT_FORTRAN,
    FAST = KEEPS_IEEE | NOT_LIMITED, /* what fast arithmetic gives up */
};

/* The first glob that matches a word holds. */
static const struct {
    const char *glob;
    unsigned gives, takes;
    bool is_drivers; /* clang's driver passes it on, but only its own -complex-range counts */
} FLAGS[] = {
    {"-complex-range=full", FULL},
    {"-complex-range=*", 0, FULL},
    {"-fcomplex-arithmetic=full", FULL, 0, true},
    {"-fcomplex-arithmetic=*", 0, FULL, true},
    {"-fcx-method=stdc", FULL, 0, true},
    {"-fcx-method=*", 0, FULL, true},
    {"-fcx-limited-range", 0, NOT_LIMITED, true},
    {"-fno-cx-limited-range", NOT_LIMITED, 0, true},
    {"-fcx-fortran-rules", 0, NOT_FORTRAN, true},
    {"-fno-cx-fortran-rules", NOT_FORTRAN, 0, true},
    {"-ffast-math", 0, FAST},
    {"-Ofast", 0, FAST},
    {"-ffp-model=fast", 0, FAST},
    {"-ffp-model=aggressive", 0, FAST},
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
    unsigned kept = KEEPS_IEEE | FULL;

    for (; *words != NULL; words++) {
        for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++) {
            if (!(is_resolved && FLAGS[i].is_drivers) &&
                g_pattern_match_simple(FLAGS[i].glob, *words)) {
                kept = (kept | FLAGS[i].gives) & ~FLAGS[i].takes;
                break;
            }
        }
    }
    return (kept & KEEPS_IEEE) | ((kept & FULL) == FULL ? HAS_FULL_RANGE : 0);
}

static unsigned range_manners(const Settings *settings)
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

/* Fast arithmetic may then estimate the ratio in Smith's algorithm. That error survives where
 * terms cancel, so it has no bound in units of a part's last place. */
static bool asks_for_estimates(const char *const *words)
{
    for (; *words != NULL; words++)
        if (g_str_has_prefix(*words, "-mrecip") || g_str_equal(*words, "-mlow-precision-div"))
            return true;
    return false;
}

unsigned complex_manners(const Settings *settings)
{
    unsigned manners = range_manners(settings);

    return manners |
           (manners & KEEPS_IEEE || !asks_for_estimates(settings->flags) ? DIVIDES_EXACTLY : 0);
}
