#include "runner/toolchain/sift.h"

#include <stdlib.h>
#include <string.h>

/* Each try of the whole can unmask one more crash; after these, halving is cheaper. */
enum { TRIES_BEFORE_HALVING = 2 };

typedef struct {
    unsigned *items;
    unsigned count;
} Group;

const char *sift_output_path(const Sift *sift)
{
    return folder_path(sift->arena, sift->folder, arena_printf(sift->arena, "%s.o", sift->name));
}

bool sift_try(const Sift *sift, const bool *includes, Compilation *compilation, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    sift->emit(text, includes, sift->context);
    const char *source = folder_write(sift->arena, sift->folder,
                                      JOIN(sift->arena, sift->name, side_source_suffix(sift->side)),
                                      text->str, (gssize)text->len, error);

    return source != NULL && side_compile(sift->host, sift->arena, sift->side, source,
                                          sift_output_path(sift), compilation, error);
}

static bool try_group(const Sift *sift, Group group, Compilation *compilation, GError **error)
{
    g_autofree bool *includes = g_new0(bool, sift->count + 1);

    for (unsigned i = 0; i < group.count; i++)
        includes[group.items[i]] = true;
    return sift_try(sift, includes, compilation, error);
}

static Group those_of(const Sift *sift, Group group, const bool *chosen)
{
    Group those = {ARENA_NEW(sift->arena, unsigned, group.count), 0};

    for (unsigned i = 0; i < group.count; i++)
        if (chosen[group.items[i]])
            those.items[those.count++] = group.items[i];
    return those;
}

static Group named_in(const Sift *sift, Group group, const char *log)
{
    g_autofree bool *is_named = g_new0(bool, sift->count + 1);

    for (const char *at = log; (at = strstr(at, CASE_MARK)) != NULL;) {
        at += strlen(CASE_MARK);
        unsigned long item = strtoul(at, NULL, 10);

        is_named[MIN(item, sift->count)] = true;
    }
    return those_of(sift, group, is_named);
}

static bool purge(Sift *sift, Group group, const Compilation *failure, bool is_thorough,
                  GError **error);

static bool search(Sift *sift, Group group, GError **error)
{
    Compilation compilation = {COMPILED, NULL, NULL};

    if (group.count > 0 && !try_group(sift, group, &compilation, error))
        return false;
    return compilation.verdict == COMPILED || purge(sift, group, &compilation, true, error);
}

/* Takes culprits out of a group that failed: all of them, or only those that the log names. */
static bool purge(Sift *sift, Group group, const Compilation *failure, bool is_thorough,
                  GError **error)
{
    if (group.count == 1) {
        sift->includes[group.items[0]] = false;
        sift->culprits[group.items[0]] = *failure;
        return true;
    }
    Group suspects = named_in(sift, group, failure->log);

    if (suspects.count < group.count && !search(sift, suspects, error))
        return false;
    Group rest = those_of(sift, group, sift->includes);
    unsigned half = rest.count / 2;

    if (rest.count < group.count && !is_thorough)
        return true;
    return search(sift, (Group){rest.items, half}, error) &&
           search(sift, (Group){rest.items + half, rest.count - half}, error);
}

bool sift_compile(Sift *sift, GError **error)
{
    Group group = {ARENA_NEW(sift->arena, unsigned, sift->count), sift->count};

    for (unsigned i = 0; i < sift->count; i++)
        group.items[i] = i;
    group = those_of(sift, group, sift->includes);
    sift->culprits = ARENA_NEW(sift->arena, Compilation, sift->count);
    sift->output = NULL;
    for (unsigned tries = 0;; tries++) {
        Compilation compilation = {COMPILED, NULL, NULL};
        unsigned before = group.count;

        if (!try_group(sift, group, &compilation, error))
            return false;
        if (compilation.verdict == COMPILED) {
            sift->output = sift_output_path(sift);
            sift->success = compilation;
            return true;
        }
        if (group.count == 0)
            return FAIL(error, ERROR_ENVIRONMENT, "'%s' cannot compile even a trivial file: %s",
                        sift->side->name, compilation.message);
        if (!purge(sift, group, &compilation, tries >= TRIES_BEFORE_HALVING, error))
            return false;
        group = those_of(sift, group, sift->includes);
        if (group.count == before)
            return true;
    }
}
