/* libclang exposes most layout attributes only in its print of a declaration. */
#include <stdlib.h>
#include <string.h>

#include "signature/reader.h"

typedef struct {
    bool has_written;
    bool has_implied; /* by a pragma */
    bool is_packed;
    CXCursor aligned;
    CXCursor first_field;
} Children;

static enum CXChildVisitResult note_child(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Children *children = data;

    (void)parent;
    if (!clang_isAttribute(cursor.kind)) {
        children->first_field = cursor;
        return CXChildVisit_Break; /* attributes come first */
    }
    if (clang_equalLocations(clang_getCursorLocation(cursor), clang_getNullLocation()))
        children->has_implied |= cursor.kind == CXCursor_UnexposedAttr;
    else
        children->has_written = true;
    if (cursor.kind == CXCursor_AlignedAttr)
        children->aligned = cursor;
    children->is_packed |= cursor.kind == CXCursor_PackedAttr;
    return CXChildVisit_Continue;
}

/* So that the message of a `deprecated`, say, cannot pass for syntax. */
static void blank_strings(char *text)
{
    char *end = NULL;

    for (; (text = strchr(text, '"')) != NULL && (end = strchr(text + 1, '"')) != NULL;
         text = end + 1)
        for (; text < end; text++)
            if (strchr("()[]:", *text) != NULL)
                *text = '_';
}

const char *read_head(Arena *arena, CXCursor declaration)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);

    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
    g_autofree char *text = g_strconcat(
        " ", take_string(arena, clang_getCursorPrettyPrinted(declaration, policy)), NULL);

    clang_PrintingPolicy_dispose(policy);
    blank_strings(text);
    return arena_strdup(arena, text);
}

/* `text` follows the word that asks for an alignment. */
static unsigned alignment_operand(Reader *reader, const char *text)
{
    size_t length = 1;
    char *end = NULL;

    if (*text != '(')
        return ask_alignment(reader->questions, "__BIGGEST_ALIGNMENT__");
    unsigned long literal = strtoul(text + 1, &end, 10);

    if (*end == ')')
        return (unsigned)literal;
    for (int depth = 1; depth > 0 && text[length] != '\0'; length++)
        depth += (text[length] == '(') - (text[length] == ')');
    return ask_alignment(reader->questions,
                         arena_printf(reader->arena, "%.*s", (int)length - 2, text + 1));
}

static void read_alignment(Reader *reader, const char *head, Attributes *attributes)
{
    static const struct {
        const char *word;
        AlignSpelling spelling;
    } WORDS[] = {
        {"__attribute__((aligned", ALIGN_ATTRIBUTE},
        {"[[gnu::aligned", ALIGN_ATTRIBUTE},
        {" _Alignas", ALIGN_ALIGNAS},
        {" alignas", ALIGN_ALIGNAS},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++) {
        for (const char *at = head; (at = strstr(at, WORDS[i].word)) != NULL;) {
            at += strlen(WORDS[i].word);
            if (*at != '(' && (WORDS[i].spelling == ALIGN_ALIGNAS || !strchr(")]", *at)))
                continue; /* part of a longer name */
            unsigned align_bytes = alignment_operand(reader, at);

            if (align_bytes > attributes->align_bytes) {
                attributes->align_bytes = align_bytes;
                attributes->align_spelling = WORDS[i].spelling;
            }
        }
    }
}

static unsigned offset_in_file(CXCursor cursor, CXFile *file)
{
    unsigned offset = 0;

    clang_getFileLocation(clang_getCursorLocation(cursor), file, NULL, NULL, &offset);
    return offset;
}

/* Whether the attribute stands between a pointer member's last star and its name. */
static bool is_after_star(CXCursor field, CXCursor attribute)
{
    CXFile file = NULL, field_file = NULL;
    unsigned at = offset_in_file(attribute, &file), name = offset_in_file(field, &field_file);
    CXType type = clang_getCursorType(field);

    while (type.kind == CXType_ConstantArray)
        type = clang_getArrayElementType(type);
    if (type.kind != CXType_Pointer || file == NULL || file != field_file || at >= name)
        return false;
    const char *text = clang_getFileContents(clang_Cursor_getTranslationUnit(field), file, NULL);

    return memchr(text + at, '*', name - at) == NULL;
}

Attributes read_attributes(Reader *reader, CXCursor declaration)
{
    Children children = {.aligned = clang_getNullCursor(), .first_field = clang_getNullCursor()};
    Attributes attributes = {0};

    if (!clang_Cursor_hasAttrs(declaration))
        return attributes;
    clang_visitChildren(declaration, note_child, &children);
    attributes.is_packed = children.is_packed;
    if (children.has_written) {
        const char *head = read_head(reader->arena, declaration);

        attributes.is_ms_struct = strstr(head, "((ms_struct))") || strstr(head, "::ms_struct]]");
        attributes.is_transparent =
            strstr(head, "((transparent_union))") || strstr(head, "::transparent_union]]");
        read_alignment(reader, head, &attributes);
    }
    if (declaration.kind == CXCursor_FieldDecl && attributes.align_bytes > 0 &&
        attributes.align_spelling == ALIGN_ATTRIBUTE &&
        is_after_star(declaration, children.aligned))
        attributes.align_spelling = ALIGN_AFTER_STAR;
    bool is_record =
        declaration.kind == CXCursor_StructDecl || declaration.kind == CXCursor_UnionDecl;

    if (is_record && children.has_implied && !clang_Cursor_isNull(children.first_field))
        attributes.pack_bytes = ask_pack(reader->questions, children.first_field);
    return attributes;
}
