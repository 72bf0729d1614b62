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

#define BLANKS "(?:\\s|/\\*.*?\\*/)*"
#define INCLUSION "(?:#|%:)" BLANKS "(?:include|import|embed)"
/* A header that is named outright, by a path that leads only down. */
#define PLAIN_NAME "(?![^\\n]*\\.\\.)[ \\t]*[<\"][\\w]"

/* Whether the preprocessor would see a match. Such text must not choose what files are read. */
static bool has_directive(const char *text, const char *pattern)
{
    g_autoptr(GRegex) splice =
        g_regex_new("\\\\[^\\S\\r\\n]*(?:\\r\\n?|\\n)", G_REGEX_RAW, 0, NULL);
    g_autofree char *joined = g_regex_replace_literal(splice, text, -1, 0, "", 0, NULL);

    return g_regex_match_simple(pattern, joined, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static const char *name_for(Arena *arena, const Corpus *corpus, const char *text)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    return arena_printf(arena, "%s-%.16s%s", corpus->scope.target->name, digest,
                        corpus->suite->suffix);
}

/* Its text under canonical names, and the file name that this gives. */
static NamedText file_of(Arena *arena, const Corpus *corpus, const Case *subject)
{
    g_autofree char *text =
        corpus->suite->print(corpus->suite->with_canonical_names(arena, subject));

    return (NamedText){name_for(arena, corpus, text), arena_strdup(arena, text)};
}

static bool adds_coverage(Corpus *corpus, const Case *subject)
{
    Coverage coverage;
    bool adds = false;

    if (corpus->suite->cover == NULL)
        return true;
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
    bool is_ours = g_str_equal(own_name, name_for(corpus->arena, corpus, text));

    if (has_directive(text, INCLUSION "(?!" PLAIN_NAME ")"))
        target_run_add_skip(
            results, own_name, NULL,
            "it may include a file from outside the corpus and the system's headers", 1, false);
    else if (!corpus->suite->parse(corpus->arena, &source, cases, &error))
        target_run_add_skip(results, own_name, NULL, error->message, 1, false);
    else if (cases->len == 0)
        target_run_add_skip(results, own_name, NULL, "it holds no case", 1, false);
    for (unsigned i = 0; i < cases->len; i++) {
        const ParsedCase *parsed = &g_array_index(cases, ParsedCase, i);
        const char *name =
            parsed->subject ? file_of(corpus->arena, corpus, parsed->subject).name : NULL;

        if (name == NULL)
            target_run_add_skip(results, parsed->name, NULL, parsed->reason, 1, false);
        else if (is_ours && cases->len == 1 && !adds_coverage(corpus, parsed->subject))
            g_remove(path);
        else if (g_hash_table_add(corpus->names, (void *)name))
            g_ptr_array_add(corpus->cases, (void *)parsed->subject);
    }
}

static void read_from_folder(Corpus *corpus, const char *folder, const char *name,
                             TargetRun *results)
{
    const char *path = arena_printf(corpus->arena, "%s/%s", folder, name);
    g_autoptr(GError) error = NULL;

    /* Reading a pipe or a device might never end. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    const char *text = read_text(corpus->arena, path, &error);

    if (text != NULL)
        read_file(corpus, path, text, results);
    else
        target_run_add_skip(results, name, NULL, error->message, 1, false);
}

static bool starts_with_target(const char *name, const Target *target)
{
    return g_str_has_prefix(name, target->name) && name[strlen(target->name)] == '-';
}

static bool is_for_target(const char *name, const Target *target)
{
    /* A name that the corpus gave may start with any triple. */
    if (g_regex_match_simple("-.*-[0-9a-f]{16}\\.[\\w.]+$", name, G_REGEX_RAW, 0))
        return g_str_has_prefix(name, target->name) &&
               name + strlen(target->name) == strrchr(name, '-');
    /* An unlisted triple may start with the name of a listed target. */
    for (const Target *const *other = TARGETS; *other != NULL; other++)
        if (starts_with_target(name, *other))
            return starts_with_target(name, target);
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
        if (g_str_has_prefix(file[0], shipped) && g_str_has_suffix(file[0], suite->suffix))
            read_file(corpus, file[0], file[1], results);
    for (const char *const *name = list_folder(arena, folder); *name != NULL; name++)
        if (**name != '.' && g_str_has_suffix(*name, suite->suffix) &&
            is_for_target(*name, scope.target))
            read_from_folder(corpus, folder, *name, results);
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

/* One that is there already may have been edited, and is the user's now. */
static bool write_once(const Store *store, const char *name, const char *text, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *inside = JOIN(arena, CORPUS_FOLDER "/", name);

    return g_file_test(store_path(arena, store, inside), G_FILE_TEST_EXISTS) ||
           store_write(store, inside, text, error);
}

bool corpus_offer(Corpus *corpus, const Case *subject, GError **error)
{
    if (!adds_coverage(corpus, subject))
        return true;
    g_autoptr(Arena) arena = arena_new();
    NamedText file = file_of(arena, corpus, subject);

    return write_once(corpus->store, file.name, file.text, error);
}

bool corpus_keep_finding(const Store *store, const Finding *finding, GError **error)
{
    g_autofree char *name = g_strconcat(finding->id, finding_suite(finding)->suffix, NULL);

    return write_once(store, name, finding->declaration, error);
}

const Case *finding_case(Arena *arena, const Suite *suite, const Target *target,
                         const Finding *finding, GError **error)
{
    Source source = {finding->id, finding->declaration, target->triple};
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(ParsedCase));

    if (has_directive(source.text, INCLUSION)) {
        (void)FAIL(error, ERROR_INPUT, "its declaration includes a file");
        return NULL;
    }
    if (!suite->parse(arena, &source, cases, error))
        return NULL;
    ParsedCase parsed = cases->len == 1
                            ? g_array_index(cases, ParsedCase, 0)
                            : (ParsedCase){.reason = "it does not declare one function"};

    if (parsed.subject == NULL)
        (void)FAIL(error, ERROR_INPUT, "%s", parsed.reason);
    return parsed.subject;
}
