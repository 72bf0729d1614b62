#include <stdlib.h>
#include <string.h>

#include "signature/reader.h"

#define QUESTION_TAG "crosscall_question_"

/* Above any #pragma pack, so that one in force lowers it. */
enum { UNPACKED_BYTES = 64 };

typedef struct {
    const char *text; /* a declaration */
    CXFile file;      /* NULL for the end of the main file */
    unsigned offset;
    unsigned answer;
} Question;

struct Questions {
    Arena *arena;
    GPtrArray *asked;
    GHashTable *by_key;
    bool is_answered, has_failed;
};

Questions *questions_new(void)
{
    Questions *questions = g_new(Questions, 1);

    *questions =
        (Questions){arena_new(), g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
    return questions;
}

void questions_free(Questions *questions)
{
    g_hash_table_unref(questions->by_key);
    g_ptr_array_unref(questions->asked);
    arena_free(questions->arena);
    g_free(questions);
}

static unsigned ask(Questions *questions, const char *alignment, CXFile file, unsigned offset)
{
    Arena *arena = questions->arena;
    const char *key = arena_printf(arena, "%s %p %u", alignment, file, offset);
    Question *question = g_hash_table_lookup(questions->by_key, key);

    if (question == NULL) {
        const char *text =
            arena_printf(arena, "struct " QUESTION_TAG "%u { _Alignas(%s) char c; };",
                         questions->asked->len, alignment);

        question = ARENA_NEW(arena, Question, 1);
        *question = (Question){text, file, offset, 0};
        g_ptr_array_add(questions->asked, question);
        g_hash_table_insert(questions->by_key, (void *)key, question);
    }
    questions->has_failed |= questions->is_answered && question->answer == 0;
    return question->answer;
}

unsigned ask_alignment(Questions *questions, const char *expression_or_type)
{
    return ask(questions, expression_or_type, NULL, 0);
}

unsigned ask_pack(Questions *questions, CXCursor first_field)
{
    CXFile file = NULL;
    unsigned offset = 0;

    clang_getFileLocation(clang_getRangeStart(clang_getCursorExtent(first_field)), &file, NULL,
                          NULL, &offset);
    if (file == NULL) /* built in, as va_list is */
        return 0;
    unsigned answer =
        ask(questions, arena_printf(questions->arena, "%d", UNPACKED_BYTES), file, offset);

    /* The record is under some other layout pragma, or one that its own macro brings. */
    questions->has_failed |= answer == UNPACKED_BYTES;
    return answer;
}

static int by_offset(const void *a, const void *b)
{
    const Question *left = *(Question *const *)a, *right = *(Question *const *)b;

    return (left->offset > right->offset) - (left->offset < right->offset);
}

static struct CXUnsavedFile amend_file(Questions *questions, const GPtrArray *sorted,
                                       CXTranslationUnit unit, CXFile file, bool is_main)
{
    size_t size = 0, copied = 0;
    const char *contents = clang_getFileContents(unit, file, &size);
    g_autoptr(GString) text = g_string_sized_new(size), tail = g_string_new(NULL);

    for (unsigned i = 0; i < sorted->len; i++) {
        const Question *question = sorted->pdata[i];

        if (question->file == file) {
            g_string_append_len(text, contents + copied, (gssize)(question->offset - copied));
            g_string_append(text, question->text);
            copied = question->offset;
        } else if (question->file == NULL && is_main) {
            APPEND(tail, "\n\n#pragma pack()\n", question->text, "\n");
        }
    }
    g_string_append_len(text, contents + copied, (gssize)(size - copied));
    g_string_append(text, tail->str);
    return (struct CXUnsavedFile){take_string(questions->arena, clang_getFileName(file)),
                                  arena_memdup(questions->arena, text->str, text->len), text->len};
}

GArray *questions_amend(Questions *questions, CXTranslationUnit unit, const char *main_path)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy(questions->asked, NULL, NULL);
    g_autoptr(GHashTable) amended = g_hash_table_new(NULL, NULL);
    CXFile main_file = clang_getFile(unit, main_path);

    g_ptr_array_sort(sorted, by_offset);
    /* The main file may exist only in memory, so it is among them if any is. */
    if (sorted->len > 0)
        g_hash_table_add(amended, main_file);
    for (unsigned i = 0; i < sorted->len; i++)
        if (((Question *)sorted->pdata[i])->file != NULL)
            g_hash_table_add(amended, ((Question *)sorted->pdata[i])->file);
    g_autoptr(GList) handles = g_hash_table_get_keys(amended);

    for (const GList *file = handles; file != NULL; file = file->next) {
        struct CXUnsavedFile text =
            amend_file(questions, sorted, unit, file->data, file->data == main_file);

        g_array_append_val(files, text);
    }
    return files;
}

static enum CXChildVisitResult find_answer(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Questions *questions = data;

    (void)parent;
    if (cursor.kind != CXCursor_StructDecl)
        return CXChildVisit_Recurse;
    const char *tag = take_string(questions->arena, clang_getCursorSpelling(cursor));

    if (g_str_has_prefix(tag, QUESTION_TAG)) {
        unsigned long index = strtoul(tag + strlen(QUESTION_TAG), NULL, 10);
        long long align = clang_Type_getAlignOf(clang_getCursorType(cursor));

        if (index < questions->asked->len && align > 0)
            ((Question *)questions->asked->pdata[index])->answer = (unsigned)align;
    }
    return CXChildVisit_Recurse;
}

void questions_answer(Questions *questions, CXTranslationUnit amended)
{
    clang_visitChildren(clang_getTranslationUnitCursor(amended), find_answer, questions);
    questions->is_answered = true;
}

bool questions_take_failure(Questions *questions)
{
    bool has_failed = questions->has_failed;

    questions->has_failed = false;
    return has_failed;
}
