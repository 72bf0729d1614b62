#include "runner/batch/isolate.h"

#define SHARED_NAMES "*" CASE_MARK "*"

/* Links the inputs into one object, and has objcopy edit its symbols. */
static bool join(const Platform *platform, Arena *arena, const char *job, const Words *inputs,
                 Words *edits, const char *joined, GError **error)
{
    g_autoptr(Words) link = words_new(platform->link), find = words_new(platform->link);
    Child child = {0};

    WORDS_ADD(link, "-r", "-nostdlib", "-o", joined);
    words_extend(link, words_argv(inputs));
    WORDS_ADD(find, "-print-prog-name=objcopy");
    if (!host_run_tool(platform->host, arena, words_argv(link), job, &child, error) ||
        !host_run_tool(platform->host, arena, words_argv(find), job, &child, error))
        return false;
    g_ptr_array_insert(edits, 0, (void *)first_line_of(arena, child.out));
    return host_run_tool(platform->host, arena, words_argv(WORDS_ADD(edits, joined)), job, &child,
                         error);
}

static const char *tables_name(Arena *arena, unsigned side)
{
    return JOIN(arena, SIDE_SYMBOL, arena_number(arena, side));
}

const char *isolate_side(const Platform *platform, Arena *arena, unsigned side, const char *object,
                         GError **error)
{
    const Side *own = &platform->sides[side];
    const char *job = arena_printf(arena, "link '%s' with its runtime library", own->name);
    const char *joined = JOIN(arena, object, ".joined.o"), *tables = tables_name(arena, side);
    g_autoptr(Words) inputs = words_new(ARGV(object, own->runtime));
    g_autoptr(Words) edits = words_new(ARGV("--keep-global-symbol", tables));

    /* A later link would keep one of the COMDAT groups of a name, even if its symbols are hidden.
     * Of weak symbols it takes the first. Most of a runtime library is dropped, to save time. */
    if (side_shares_names(own)) {
        WORDS_ADD(inputs, "-Wl,--force-group-allocation");
        if (own->runtime != NULL)
            WORDS_ADD(inputs, "-Wl,--gc-sections,--strip-debug", "-u", tables);
        WORDS_ADD(edits, "--wildcard", "--keep-global-symbol=" SHARED_NAMES,
                  "--weaken-symbol=" SHARED_NAMES);
    }
    return join(platform, arena, job, inputs, edits, joined, error) ? joined : NULL;
}

/* Of the tables of the caller's copy in the callee's object; NULL if there is none. */
static const char *copy_name(Arena *arena, const Platform *platform, const char *const *objects,
                             unsigned caller, unsigned callee)
{
    if (objects[caller] == NULL || objects[callee] == NULL ||
        !sides_can_meet(&platform->sides[caller], &platform->sides[callee]))
        return NULL;
    return caller == callee ? tables_name(arena, caller)
                            : arena_printf(arena, SIDE_SYMBOL "%u_to_%u", caller, callee);
}

typedef struct {
    const Platform *platform;
    const char *const *isolated;
    const char **joined;
    Arena *arenas[MAX_SIDES];
} Joining;

static bool join_callers_of(void *context, unsigned callee, GError **error)
{
    const Joining *joining = context;
    const Platform *platform = joining->platform;
    const char *const *objects = joining->isolated;
    Arena *arena = joining->arenas[callee];

    if (objects[callee] == NULL || !side_shares_names(&platform->sides[callee]))
        return true;
    g_autoptr(Words) inputs = words_new(ARGV(objects[callee]));
    g_autoptr(Words) edits = words_new(ARGV("--wildcard", "--keep-global-symbol=" SIDE_SYMBOL "*"));

    for (unsigned caller = 0; caller < platform->compiler_count; caller++) {
        const char *name = copy_name(arena, platform, objects, caller, callee);

        if (name != NULL && caller != callee) {
            WORDS_ADD(inputs, objects[caller]);
            WORDS_ADD(edits, "--redefine-sym", JOIN(arena, tables_name(arena, caller), "=", name));
        }
    }
    joining->joined[callee] = JOIN(arena, objects[callee], ".called.o");
    return join(platform, arena,
                arena_printf(arena, "link '%s' with its callers", platform->sides[callee].name),
                inputs, edits, joining->joined[callee], error);
}

bool join_callers(const Platform *platform, Arena *arena, const char **objects, GError **error)
{
    Joining joining = {platform, ARENA_DUP(arena, const char *, objects, platform->side_count),
                       objects};
    bool any_shares = false;

    for (unsigned i = 0; i < platform->compiler_count; i++)
        any_shares |= side_shares_names(&platform->sides[i]);
    for (unsigned i = 0; any_shares && i < platform->compiler_count; i++)
        joining.arenas[i] = arena_child(arena);
    return !any_shares || host_for_each(platform->host, platform->compiler_count, join_callers_of,
                                        &joining, error);
}

void list_copies(GString *text, const Platform *platform, const char *const *objects)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) list = g_string_new(NULL);

    for (unsigned caller = 0; caller < platform->compiler_count; caller++) {
        if (!side_shares_names(&platform->sides[caller]))
            continue;
        for (unsigned callee = 0; callee < platform->side_count; callee++) {
            const char *name = copy_name(arena, platform, objects, caller, callee);

            if (name != NULL)
                APPEND(text, "extern const void *const ", name, "[];\n");
            APPEND(list, name ? name : "0", ", ");
        }
    }
    APPEND(text, "const void *const crosscall_copies[] = {", list->str, "0};\n");
}
