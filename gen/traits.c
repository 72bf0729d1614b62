#include "gen/traits.h"

bool profile_has(Profile profile, Traits pattern)
{
    for (unsigned i = 0; i < profile.count; i++)
        if (traits_include(profile.parts[i], pattern))
            return true;
    return false;
}

const char *traits_text(Arena *arena, Traits traits, const char *const *shape_names)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (traits.features & FEATURE_BIT(feature))
            g_string_append_printf(text, "%s ", feature_name(feature));
    for (unsigned bit = 0; traits.shapes >> bit != 0; bit++)
        if (traits.shapes >> bit & 1)
            g_string_append_printf(text, "%s ", shape_names[bit]);
    return arena_strdup(arena, g_strchomp(text->str));
}

bool traits_read(const char *text, const char *const *shape_names, Traits *traits)
{
    g_auto(GStrv) names = g_strsplit(text, " ", 0);
    unsigned known = 0;

    *traits = (Traits){0, 0};
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (g_strv_contains((const char *const *)names, feature_name(feature))) {
            traits->features |= FEATURE_BIT(feature);
            known++;
        }
    }
    for (unsigned bit = 0; shape_names != NULL && shape_names[bit] != NULL; bit++) {
        if (g_strv_contains((const char *const *)names, shape_names[bit])) {
            traits->shapes |= (uint64_t)1 << bit;
            known++;
        }
    }
    return known == g_strv_length(names);
}
