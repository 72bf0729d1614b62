/* What the parts of the reader share. */
#pragma once

#include <clang-c/Index.h>

#include "signature/read.h"

/* A gcc type that libclang has only on some targets is read as a typedef of this name. */
#define FLOAT128_STAND_IN "crosscall_float128"

/* Where Debian's cross packages put the system headers of a triple. */
#define CROSS_HEADERS "/usr/%s/include/"

/* A call's values, and the copies that compilers make of them, must fit the stack. */
enum { MAX_CALL_BYTES = 256 * 1024 };

/* Of records and arrays within one another, and of pointers that are followed. */
enum { MAX_NESTING = 128 };

/* Remembers what `limit_passed` has worked out for one unit. The caller unrefs it. */
GHashTable *bulks_new(void);
/* Which limit on depth or members the type is past, in words that follow its name; or NULL. */
const char *limit_passed(GHashTable *bulks, CXType type);

/* NULL on error, as for a file past the limit on size. The caller frees it. */
char *read_header_file(const char *path, size_t *size, GError **error);

/* A function or a callback type. */
typedef struct {
    const char *name;
    CXCursor cursor; /* the last declaration, which knows the most */
    CXType type;     /* of the function itself, never of a pointer to it */
    bool is_selected;
} Function;

typedef struct Questions Questions;

typedef struct {
    Arena *arena;
    Questions *questions;
    GHashTable *types; /* by libclang's identity for them */
    GHashTable *bulks;
    unsigned depth;
    long long call_bytes; /* of the arguments read so far */
    const char *refusal;  /* why the last type could not be read */
} Reader;

/* NULL, with `refusal` set, for a type that cannot be tested. */
const Type *read_type(Reader *reader, CXType type);

typedef struct {
    unsigned align_bytes;
    AlignSpelling align_spelling;
    unsigned pack_bytes;
    bool is_packed;
    bool is_ms_struct;
    bool is_transparent;
} Attributes;

Attributes read_attributes(Reader *reader, CXCursor declaration);
/* libclang's print of a declaration without its body, after a space. */
const char *read_head(Arena *arena, CXCursor declaration);

/* libclang gives neither the value of an alignment expression nor that of a #pragma pack.
 * Each becomes a question: a struct added to the source, whose alignment is the answer.
 * Until the amended source has been parsed, every answer is 0. */
Questions *questions_new(void);
void questions_free(Questions *questions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Questions, questions_free)
unsigned ask_alignment(Questions *questions, const char *expression_or_type);
unsigned ask_pack(Questions *questions, CXCursor first_field);
/* The files of `unit` that have questions, with them added, as CXUnsavedFile. */
GArray *questions_amend(Questions *questions, CXTranslationUnit unit, const char *main_path);
void questions_answer(Questions *questions, CXTranslationUnit amended);
/* Whether a question since the last call got no answer from the amended source. */
bool questions_take_failure(Questions *questions);

/* The set of CXFile that make up the header: the main file, what it includes from its own folder,
 * and what those include without a guard. The caller unrefs it. */
GHashTable *read_own_files(CXTranslationUnit unit, const Source *source);
/* Whether a file of `paths` may have been passed over for another with the same include guard. */
bool read_hides_file(CXTranslationUnit unit, const char *const *paths);

/* Moves libclang's string into the arena. */
static inline const char *take_string(Arena *arena, CXString string)
{
    const char *text = arena_strdup(arena, clang_getCString(string));

    clang_disposeString(string);
    return text ? text : "";
}
