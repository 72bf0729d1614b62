#include "runner/toolchain/platform.h"

int platform_engine_of(const Platform *platform, unsigned side)
{
    for (unsigned i = platform->compiler_count; i < platform->side_count; i++)
        if (platform->sides[i].variant == platform->sides[side].variant)
            return (int)i;
    return -1;
}

SideSet platform_sides_named(const Platform *platform, const char *name)
{
    SideSet sides = 0;

    for (unsigned i = 0; i < platform->side_count; i++)
        sides |= g_str_equal(platform->sides[i].name, name) ? SIDE_BIT(i) : 0;
    return sides;
}

void platform_close(void *data)
{
    Platform *platform = data;

    for (unsigned i = 0; i < platform->compiler_count; i++)
        g_clear_pointer(&platform->sides[i].as_engine, g_hash_table_unref);
}
