#include "runner/toolchain/selector.h"

#include <stdlib.h>
#include <string.h>

/* NULL if it has none for the target. */
static const Selector *selectors_of(const Side *side, const Target *target)
{
    const Selectors *selectors = side->family->selectors;

    return selectors && g_strv_contains(selectors->targets, target->name) ? selectors->each : NULL;
}

static void take_selector(Arena *arena, Side *side, const Selector *selector)
{
    side->selector = selector;
    if (side->family->selectors->prepare != NULL)
        side->family->selectors->prepare(arena, side);
}

void selector_recognise(Arena *arena, const Target *target, Side *side)
{
    g_autofree char *joined = g_strjoinv(" ", (char **)side->words);
    const char *flags = JOIN(arena, joined, " ");

    for (const Selector *each = selectors_of(side, target); each && each->name; each++) {
        if (g_regex_match_simple(each->chosen_by, flags, G_REGEX_RAW, 0)) {
            take_selector(arena, side, each);
            return;
        }
    }
}

void selectors_expand(Arena *arena, const Target *target, const Side *side, GArray *sides)
{
    const Selector *first = side->selector ? NULL : selectors_of(side, target);
    unsigned count = 0;

    if (first == NULL) {
        g_array_append_vals(sides, side, 1);
        return;
    }
    while (first[count].name != NULL)
        count++;
    for (unsigned i = 0; i < count; i++) {
        Side one = *side;

        one.name = JOIN(arena, side->name, "/", first[i].name);
        one.fallback = sides->len - i + count - 1;
        side_add_words(arena, &one, first[i].flags);
        take_selector(arena, &one, &first[i]);
        g_array_append_val(sides, one);
    }
}

const char *selector_take_remarks(Arena *arena, const Side *side, const char **log)
{
    if (!side_may_fall_back(side))
        return NULL;
    g_autoptr(GRegex) pattern = g_regex_new(side->selector->gave_up, G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) remarks = g_string_new(NULL), rest = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(*log, "\n", 0);

    for (char **line = lines; *line != NULL; line++)
        g_string_append_printf(g_regex_match(pattern, *line, 0, NULL) ? remarks : rest,
                               line[1] ? "%s\n" : "%s", *line);
    *log = arena_strdup(arena, rest->str);
    return arena_strdup(arena, remarks->str);
}

void selector_read_remarks(const char *remarks, Fallen *fallen, unsigned count)
{
    for (const char *at = remarks; at != NULL && (at = strstr(at, CASE_MARK)) != NULL;) {
        const char *number = at + strlen(CASE_MARK);
        char *end = NULL;
        unsigned long index = strtoul(number, &end, 10);

        if (end > number && index < count)
            fallen[index] |=
                strncmp(end, CALLER_MARK, strlen(CALLER_MARK)) ? FELL_AS_CALLEE : FELL_AS_CALLER;
        at = end;
    }
}
