#include "runner/toolchain/lone.h"

void note_lone_compilers(Arena *arena, const Wishes *wishes, const Platform *platform,
                         GPtrArray *notes)
{
    if (platform->compiler_count == 1 && wishes->compilers != NULL && wishes->compilers[1] != NULL)
        g_ptr_array_add(
            notes, (void *)arena_printf(
                       arena, "'%s' is the only compiler for %s, so it is compared with no other",
                       platform->sides[0].name, platform->target->name));
    for (unsigned i = 0; platform->compiler_count > 1 && i < platform->compiler_count; i++) {
        unsigned partners = 0;

        for (unsigned other = 0; other < platform->compiler_count; other++)
            partners += other != i && sides_can_meet(&platform->sides[i], &platform->sides[other]);
        if (partners == 0)
            g_ptr_array_add(
                notes,
                (void *)arena_printf(
                    arena, "no other side for %s can be paired with '%s', so it only calls itself",
                    platform->target->name, platform->sides[i].name));
    }
}
