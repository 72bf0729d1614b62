/* The limits on a header and on its types. */
#include <errno.h>
#include <stdio.h>

#include "signature/error.h"
#include "signature/reader.h"

enum { MAX_MEMBERS = 8192, MAX_NESTED_MEMBERS = 65536, MAX_HEADER_BYTES = 64 << 20 };

/* A pipe has no size to ask for, and may never end. */
char *read_header_file(const char *path, size_t *size, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FILE *stream = fopen(path, "re");
    char buffer[BUFSIZ];

    while (stream != NULL && !feof(stream) && !ferror(stream) && text->len <= MAX_HEADER_BYTES)
        g_string_append_len(text, buffer, (gssize)fread(buffer, 1, sizeof buffer, stream));
    const char *problem = stream == NULL || ferror(stream) ? g_strerror(errno)
                          : text->len > MAX_HEADER_BYTES   ? "it is larger than the limit of 64 MiB"
                                                           : NULL;

    if (stream != NULL)
        fclose(stream);
    if (problem != NULL) {
        (void)FAIL(error, ERROR_INPUT, "cannot read %s: %s", path, problem);
        return NULL;
    }
    *size = text->len;
    return g_string_free(g_steal_pointer(&text), FALSE);
}

/* Shared types make a short header stand for a huge tree. libclang's offsets, the compilers and
 * our own walks all visit that tree, so its bulk is worked out first, once for each type. */
typedef struct {
    unsigned depth;
    unsigned members;        /* of the widest record in it */
    unsigned nested_members; /* an array's element counts once; it stops just past the limit */
    bool is_cut_short;       /* for the depth at which it was met, so it holds only there */
} Bulk;

typedef struct {
    GHashTable *known;
    unsigned level, count;
    Bulk bulk;
} Tally;

static Bulk bulk_of(GHashTable *known, CXType type, unsigned level);

static enum CXVisitorResult add_member(CXCursor field, CXClientData data)
{
    Tally *tally = data;
    Bulk part = bulk_of(tally->known, clang_getCursorType(field), tally->level + 1);
    Bulk *whole = &tally->bulk;

    tally->count++;
    whole->depth = MAX(whole->depth, part.depth + 1);
    whole->members = MAX(MAX(whole->members, part.members), tally->count);
    whole->nested_members =
        MIN(whole->nested_members + part.nested_members + 1, MAX_NESTED_MEMBERS + 1);
    whole->is_cut_short = part.is_cut_short;
    return part.is_cut_short ? CXVisit_Break : CXVisit_Continue;
}

static Bulk bulk_of(GHashTable *known, CXType type, unsigned level)
{
    type = clang_getCanonicalType(type);
    CXType element = type.kind == CXType_Atomic ? clang_Type_getValueType(type)
                                                : clang_getArrayElementType(type);
    const Bulk *earlier = g_hash_table_lookup(known, type.data[0]);
    Tally tally = {known, level, .bulk.depth = 1};

    if (type.kind != CXType_Record && element.kind == CXType_Invalid)
        return (Bulk){0};
    if (earlier != NULL)
        return *earlier;
    if (level == MAX_NESTING)
        return (Bulk){.depth = 1, .is_cut_short = true};
    if (type.kind == CXType_Record) {
        clang_Type_visitFields(type, add_member, &tally);
    } else {
        tally.bulk = bulk_of(known, element, level + 1);
        tally.bulk.depth++;
    }
    if (!tally.bulk.is_cut_short)
        g_hash_table_insert(known, type.data[0], g_memdup2(&tally.bulk, sizeof(Bulk)));
    return tally.bulk;
}

GHashTable *bulks_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

const char *limit_passed(GHashTable *bulks, CXType type)
{
    Bulk bulk = bulk_of(bulks, type, 0);

    if (bulk.depth > MAX_NESTING)
        return "is nested deeper than the limit of 128";
    if (bulk.members > MAX_MEMBERS)
        return "has more members than the limit of 8192";
    if (bulk.nested_members > MAX_NESTED_MEMBERS)
        return "has more nested members than the limit of 65536";
    return NULL;
}
