#include "corpus/cases.h"

#include <glib/gstdio.h>
#include <string.h>

#include "signature/error.h"

/* Paths and texts in turn, then NULL. The build embeds them. */
extern const char *const SHIPPED_FILES[];

struct Corpus {
    const Store *store;
    const Suite *suite;
    Scope scope;
    Arena *arena;
    GPtrArray *cases;
    GHashTable *names;  /* by content, of the cases */
    GHashTable *points; /* that the output folder covers */
};

/* Its text under canonical names, and the file name that this gives. */
static NamedText file_of(Arena *arena, const Corpus *corpus, const Case *subject)
{
    g_autofree char *text =
        corpus->suite->print(corpus->suite->with_canonical_names(arena, subject));
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    return (NamedText){arena_printf(arena, "%s-%.16s.h", corpus->scope.target->name, digest),
                       arena_strdup(arena, text)};
}

static bool adds_coverage(Corpus *corpus, const Case *subject)
{
    Coverage coverage;
    bool adds = false;

    coverage.level = LEVEL_RULES;
    coverage.count = 0;
    corpus->suite->cover(corpus->scope, subject, &coverage);
    for (unsigned i = 0; i < coverage.count; i++)
        adds |= g_hash_table_add(corpus->points, GUINT_TO_POINTER(coverage.points[i]));
    return adds;
}

/* Only a file that is named for its content was written by us, and only such a one is pruned. */
static void read_file(Corpus *corpus, const char *path, const char *text, TargetRun *results)
{
    Source source = {path, text, corpus->scope.target->triple};
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));
    g_autofree char *own_name = g_path_get_basename(path);
    g_autoptr(GError) error = NULL;

    if (!corpus->suite->parse(corpus->arena, &source, cases, &error))
        target_run_add_skip(results, own_name, NULL, error->message, 1, false);
    for (unsigned i = 0; i < cases->len; i++) {
        const ParsedCase *parsed = &g_array_index(cases, ParsedCase, i);
        const char *name =
            parsed->subject ? file_of(corpus->arena, corpus, parsed->subject).name : NULL;

        if (name == NULL)
            target_run_add_skip(results, parsed->name, NULL, parsed->reason, 1, false);
        else if (cases->len == 1 && g_str_equal(name, own_name) &&
                 !adds_coverage(corpus, parsed->subject))
            g_remove(path);
        else if (g_hash_table_add(corpus->names, (void *)name))
            g_ptr_array_add(corpus->cases, (void *)parsed->subject);
    }
}

static bool is_for_target(const char *name, const Target *target)
{
    for (const Target *const *other = TARGETS; *other != NULL; other++)
        if (g_str_has_prefix(name, (*other)->name) && name[strlen((*other)->name)] == '-')
            return *other == target;
    return true;
}

Corpus *corpus_open(const Store *store, const Suite *suite, Scope scope, bool takes_shipped,
                    TargetRun *results)
{
    Corpus *corpus = g_new(Corpus, 1);
    Arena *arena = arena_new();
    const char *folder = store_path(arena, store, CORPUS_FOLDER);
    const char *shipped = arena_printf(arena, "corpus/shipped/%s/", scope.target->name);

    *corpus = (Corpus){store,
                       suite,
                       scope,
                       arena,
                       g_ptr_array_new(),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       g_hash_table_new(NULL, NULL)};
    for (const char *const *file = SHIPPED_FILES; takes_shipped && *file != NULL; file += 2)
        if (g_str_has_prefix(file[0], shipped))
            read_file(corpus, file[0], file[1], results);
    for (const char *const *name = list_folder(arena, folder); *name != NULL; name++)
        if (**name != '.' && g_str_has_suffix(*name, ".h") && is_for_target(*name, scope.target))
            read_file(corpus, arena_printf(arena, "%s/%s", folder, *name), NULL, results);
    return corpus;
}

void corpus_free(Corpus *corpus)
{
    g_hash_table_unref(corpus->points);
    g_hash_table_unref(corpus->names);
    g_ptr_array_unref(corpus->cases);
    arena_free(corpus->arena);
    g_free(corpus);
}

const GPtrArray *corpus_cases(const Corpus *corpus)
{
    return corpus->cases;
}

bool corpus_offer(Corpus *corpus, const Case *subject, GError **error)
{
    if (!adds_coverage(corpus, subject))
        return true;
    g_autoptr(Arena) arena = arena_new();
    NamedText file = file_of(arena, corpus, subject);

    return store_write(corpus->store, arena_printf(arena, CORPUS_FOLDER "/%s", file.name),
                       file.text, error);
}

bool corpus_keep_finding(const Store *store, const Finding *finding, GError **error)
{
    g_autofree char *name = g_strdup_printf(CORPUS_FOLDER "/%s.h", finding->id);

    return store_write(store, name, finding->declaration, error);
}

const Case *finding_case(Arena *arena, const Suite *suite, const Target *target,
                         const Finding *finding, GError **error)
{
    Source source = {finding->id, finding->declaration, target->triple};
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));

    if (!suite->parse(arena, &source, cases, error))
        return NULL;
    ParsedCase parsed = cases->len == 1
                            ? g_array_index(cases, ParsedCase, 0)
                            : (ParsedCase){.reason = "it does not declare one function"};

    if (parsed.subject == NULL)
        (void)FAIL(error, ERROR_INPUT, "%s", parsed.reason);
    return parsed.subject;
}
