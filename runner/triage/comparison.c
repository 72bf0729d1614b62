#include "runner/triage/comparison.h"

#include <inttypes.h>

/* What is compared of a type: these, and then each member. */
enum { SIZE_FACT, ALIGNMENT_FACT, FIRST_MEMBER_FACT };
enum { MAX_COLUMNS = 12 };

const Extent *comparison_extents(const Comparison *comparison, unsigned side, const Entity *type)
{
    return comparison->measures[side].extents[type->index];
}

static unsigned fact_count(const Entity *type)
{
    return FIRST_MEMBER_FACT + type->member_count;
}

static const Extent *extent_of(const Comparison *comparison, unsigned side, const Entity *type,
                               unsigned fact)
{
    return comparison_extents(comparison, side, type) + (fact < FIRST_MEMBER_FACT ? 0 : fact - 1);
}

static bool fact_differs(const Comparison *comparison, const Entity *type, unsigned fact,
                         unsigned side, unsigned other)
{
    const Extent *a = extent_of(comparison, side, type, fact),
                 *b = extent_of(comparison, other, type, fact);
    int reference = comparison->platform->reference;

    if (!a->is_known || !b->is_known ||
        (reference >= 0 && reference != (int)side && reference != (int)other))
        return false;
    if (fact == ALIGNMENT_FACT)
        return a->align_bytes != b->align_bytes;
    return a->offset_bits != b->offset_bits || a->size_bits != b->size_bits;
}

static bool fact_varies(const Comparison *comparison, const Entity *type, unsigned fact)
{
    for (unsigned side = 0; side < comparison->platform->compiler_count; side++)
        for (unsigned other = 0; other < side; other++)
            if (fact_differs(comparison, type, fact, side, other))
                return true;
    return false;
}

bool comparison_differs(const Comparison *comparison, const Entity *type)
{
    for (unsigned fact = 0; fact < fact_count(type); fact++)
        if (fact_varies(comparison, type, fact))
            return true;
    return false;
}

/* The first member that differs, which says more than the size does; or -1 if nothing does. */
static int telling_fact(const Comparison *comparison, const Entity *type, unsigned side,
                        unsigned other)
{
    for (unsigned i = 0; i < fact_count(type); i++) {
        unsigned fact = (i + FIRST_MEMBER_FACT) % fact_count(type);

        if (fact_differs(comparison, type, fact, side, other))
            return (int)fact;
    }
    return -1;
}

bool comparison_pair_differs(const Comparison *comparison, const Entity *type, unsigned side,
                             unsigned other)
{
    return telling_fact(comparison, type, side, other) >= 0;
}

Failure comparison_witness(const Comparison *comparison, const Entity *type,
                           const OutlineMember **member)
{
    unsigned count = comparison->platform->compiler_count;

    for (unsigned pair = 0;; pair++) {
        int fact = telling_fact(comparison, type, pair / count, pair % count);

        if (fact >= FIRST_MEMBER_FACT)
            *member = &type->members[fact - FIRST_MEMBER_FACT];
        if (fact >= 0)
            return (Failure){pair / count, pair % count, SYMPTOM_LAYOUT};
    }
}

static const char *fact_name(Arena *arena, const Entity *type, unsigned fact)
{
    if (fact < FIRST_MEMBER_FACT)
        return fact == SIZE_FACT ? "size" : "alignment";
    return arena_printf(arena, ".%s", type->members[fact - FIRST_MEMBER_FACT].path);
}

static const char *fact_text(Arena *arena, const Comparison *comparison, unsigned side,
                             const Entity *type, unsigned fact)
{
    const Extent *extent = extent_of(comparison, side, type, fact);

    if (!extent->is_known)
        return "?";
    if (fact < FIRST_MEMBER_FACT)
        return arena_printf(arena, "%" PRIu64,
                            fact == SIZE_FACT ? extent->size_bits / 8 : extent->align_bytes);
    bool in_bits = type->members[fact - FIRST_MEMBER_FACT].form == MEMBER_BIT_FIELD;
    uint64_t unit_bits = in_bits ? 1 : 8, first = extent->offset_bits / unit_bits;

    if (extent->size_bits <= unit_bits)
        return arena_printf(arena, "%s%s %" PRIu64, extent->size_bits == 0 ? "at " : "",
                            in_bits ? "bit" : "byte", first);
    return arena_printf(arena, "%s %" PRIu64 "..%" PRIu64, in_bits ? "bits" : "bytes", first,
                        first + extent->size_bits / unit_bits - 1);
}

/* The size, the alignment and the first members that differ. */
static Table tabulate(Arena *arena, const Comparison *comparison, const Entity *type)
{
    const Platform *platform = comparison->platform;
    const char **columns = ARENA_NEW(arena, const char *, MAX_COLUMNS);
    Row *rows = ARENA_NEW(arena, Row, platform->compiler_count);
    Table table = {.columns = columns, .rows = rows};
    unsigned facts[MAX_COLUMNS];
    int base = platform->reference;

    for (unsigned fact = 0; fact < fact_count(type) && table.column_count < MAX_COLUMNS; fact++) {
        if (fact < FIRST_MEMBER_FACT || fact_varies(comparison, type, fact)) {
            columns[table.column_count] = fact_name(arena, type, fact);
            facts[table.column_count++] = fact;
        }
    }
    for (unsigned side = 0; side < platform->compiler_count; side++) {
        const char **cells = ARENA_NEW(arena, const char *, MAX_COLUMNS);

        if (!comparison_extents(comparison, side, type)->is_known)
            continue;
        base = base < 0 ? (int)side : base;
        for (unsigned i = 0; i < table.column_count; i++)
            cells[i] = fact_text(arena, comparison, side, type, facts[i]);
        rows[table.row_count++] =
            (Row){platform->sides[side].name, cells,
                  telling_fact(comparison, type, side, (unsigned)base) >= 0 ? "differs" : NULL};
    }
    return table;
}

const char *comparison_id(Arena *arena, const Comparison *comparison, const Entity *type)
{
    const char *target = comparison->platform->target->name;
    g_autofree char *file = g_path_get_basename(type->location.file);
    g_autofree char *identity =
        g_strjoin("\n", target, HEADER_SUITE, file, type->location.name, NULL);

    return arena_printf(arena, "%s-%s", target, short_digest(arena, identity));
}

Finding comparison_finding(Arena *arena, const Comparison *comparison, const Entity *type,
                           GPtrArray *patterns)
{
    const Platform *platform = comparison->platform;
    size_t count = platform->compiler_count;
    FailingPair *pairs = ARENA_NEW(arena, FailingPair, count * count);
    Finding finding = {
        .id = comparison_id(arena, comparison, type),
        .kind = KIND_LAYOUT,
        .change = platform->reference >= 0 ? CHANGE_OTHER : CHANGE_NONE,
        .target = platform->target->name,
        .variant = platform->sides[0].variant->name,
        .suite = HEADER_SUITE,
        .declaration = type->text,
        .is_reduced = true, /* one type is all that it takes */
        .pairs = pairs,
        .at_fault = ARENA_NEW(arena, const char *, 1),
        .silence = "each side reads the header with its own flags and macros",
        .table = tabulate(arena, comparison, type),
        .patterns = patterns,
        .locations = ARENA_DUP(arena, Location, &type->location, 1),
        .location_count = 1,
    };

    for (unsigned side = 0; side < count; side++) {
        for (unsigned other = 0; other < count; other++) {
            int fact = telling_fact(comparison, type, side, other);

            if (fact >= 0)
                pairs[finding.pair_count++] = (FailingPair){
                    platform->sides[side].name, platform->sides[other].name,
                    arena_printf(arena, "%s of %s: %s against %s",
                                 fact_name(arena, type, (unsigned)fact), type->location.name,
                                 fact_text(arena, comparison, side, type, (unsigned)fact),
                                 fact_text(arena, comparison, other, type, (unsigned)fact))};
        }
    }
    for (unsigned fact = 0; fact < fact_count(type); fact++)
        if (fact_varies(comparison, type, fact))
            g_ptr_array_add(patterns, (void *)fact_name(arena, type, fact));
    finding.title = arena_printf(arena, "%s%s and %s disagree on the layout of %s",
                                 finding.change ? "change: " : "", pairs->caller, pairs->callee,
                                 type->location.name);
    return finding;
}
