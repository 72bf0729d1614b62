#include <stdlib.h>
#include <string.h>

#include "signature/reader.h"

/* The depth of the recursion, in which typedefs and keywords count too. */
enum { MAX_DEPTH = 8 * MAX_NESTING, MAX_ALIGN_BYTES = 4096 };

static const Type *refuse(Reader *reader, CXType type, const char *why)
{
    reader->refusal = arena_printf(reader->arena, "%s %s",
                                   take_string(reader->arena, clang_getTypeSpelling(type)), why);
    return NULL;
}

static const char *name_of(Reader *reader, CXCursor declaration)
{
    const char *name = take_string(reader->arena, clang_getCursorSpelling(declaration));

    /* libclang describes what has no name, as in "(unnamed struct at ...)". */
    return *name == '\0' || strchr(name, '(') != NULL ? NULL : name;
}

/* A type built on another, which may have been refused. */
static const Type *derive(Reader *reader, CXType element, Type draft)
{
    draft.element = read_type(reader, element);
    return draft.element ? type_new(reader->arena, draft) : NULL;
}

typedef struct {
    Reader *reader;
    GArray *members;
    bool is_refused;
} MemberList;

static enum CXVisitorResult read_member(CXCursor field, CXClientData data)
{
    MemberList *list = data;
    Attributes attributes = read_attributes(list->reader, field);
    Member member = {
        .type = read_type(list->reader, clang_getCursorType(field)),
        .name = name_of(list->reader, field),
        .is_bit_field = clang_Cursor_isBitField(field),
        .is_packed = attributes.is_packed,
        .align_bytes = attributes.align_bytes,
        .align_spelling = attributes.align_spelling,
    };

    member.is_unnamed = member.name == NULL;
    if (member.is_bit_field)
        member.width_bits = (unsigned)clang_getFieldDeclBitWidth(field);
    g_array_append_val(list->members, member);
    list->is_refused = member.type == NULL;
    return list->is_refused ? CXVisit_Break : CXVisit_Continue;
}

static const Type *read_record(Reader *reader, CXType type)
{
    CXCursor declaration = clang_getCursorDefinition(clang_getTypeDeclaration(type));
    Attributes attributes = read_attributes(reader, declaration);
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));
    MemberList list = {reader, members, false};

    clang_Type_visitFields(type, read_member, &list);
    if (list.is_refused)
        return NULL;
    Type record = {
        .kind = declaration.kind == CXCursor_UnionDecl ? TYPE_UNION : TYPE_STRUCT,
        .name = name_of(reader, declaration),
        .members = (const Member *)(void *)members->data,
        .member_count = members->len,
        .align_bytes = attributes.align_bytes,
        .pack_bytes = attributes.pack_bytes,
        .is_packed = attributes.is_packed,
        .is_ms_struct = attributes.is_ms_struct,
        .is_transparent = attributes.is_transparent,
    };
    return type_new(reader->arena, record);
}

static enum CXChildVisitResult widen_range(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Type *type = data;

    if (cursor.kind != CXCursor_EnumConstantDecl)
        return CXChildVisit_Continue;
    long long value = clang_getEnumConstantDeclValue(cursor);
    bool is_unsigned =
        type->is_unsigned ||
        clang_getCanonicalType(clang_getEnumDeclIntegerType(parent)).kind == CXType_Char_U;

    if (value < 0 && !is_unsigned)
        type->lowest = MIN(type->lowest, value);
    else
        type->highest = MAX(type->highest, clang_getEnumConstantDeclUnsignedValue(cursor));
    return CXChildVisit_Continue;
}

/* An underlying type that was written shows only in the print, between the name and the brace. */
static bool has_fixed_type(Reader *reader, CXCursor declaration)
{
    const char *head = read_head(reader->arena, declaration);

    return strstr(head, " : ") != NULL || strstr(head, "((mode(") != NULL;
}

static const Type *read_enum(Reader *reader, CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(type);
    Attributes attributes = read_attributes(reader, declaration);
    const Type *underlying =
        read_type(reader, clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration)));

    if (underlying == NULL)
        return NULL;
    Type draft = {
        .kind = TYPE_ENUM,
        .name = name_of(reader, declaration),
        .element = has_fixed_type(reader, declaration) ? underlying : NULL,
        .align_bytes = attributes.align_bytes,
        .is_packed = attributes.is_packed,
        .is_unsigned = type_is_unsigned(underlying),
    };

    clang_visitChildren(declaration, widen_range, &draft);
    return type_new(reader->arena, draft);
}

static const Type *read_typedef(Reader *reader, CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(type);
    const char *name = name_of(reader, declaration);
    CXType underlying = clang_getTypedefDeclUnderlyingType(declaration);

    if (g_strcmp0(name, FLOAT128_STAND_IN) == 0)
        return type_scalar(SCALAR_FLOAT128);
    unsigned align_bytes = read_attributes(reader, declaration).align_bytes;

    if (align_bytes > 0)
        return derive(reader, underlying,
                      (Type){.kind = TYPE_ALIGNED, .name = name, .align_bytes = align_bytes});
    const Type *named = read_type(reader, underlying);

    if (named == NULL || named->name != NULL || !type_is_vector(named))
        return named;
    Type vector = *named;

    vector.name = name;
    return type_new(reader->arena, vector);
}

static const Type *read_vector(Reader *reader, CXType type)
{
    CXType element = clang_getCanonicalType(clang_getElementType(type));
    long long lanes = clang_getNumElements(type);

    if (type.kind == CXType_ExtVector)
        return derive(reader, element, (Type){.kind = TYPE_EXT_VECTOR, .count = (unsigned)lanes});
    return derive(
        reader, element,
        (Type){.kind = TYPE_VECTOR, .count = (unsigned)(lanes * clang_Type_getSizeOf(element))});
}

/* Arithmetic types go by their spelling, since libclang has no kind for the newer ones. */
static const Type *read_arithmetic(Reader *reader, CXType type)
{
    const char *spelling =
        take_string(reader->arena, clang_getTypeSpelling(clang_getUnqualifiedType(type)));
    bool is_unsigned = g_str_has_prefix(spelling, "unsigned ");
    const char *unsigned_part = spelling + (is_unsigned ? strlen("unsigned ") : 0);

    if (type.kind == CXType_Bool || type.kind == CXType_UInt)
        return type_scalar(type.kind == CXType_Bool ? SCALAR_BOOL : SCALAR_UNSIGNED_INT);
    for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
        if (g_str_equal(spelling, scalar_spelling(scalar)))
            return type_scalar(scalar);
    if (!g_str_has_prefix(unsigned_part, "_BitInt(") || !g_str_has_suffix(spelling, ")"))
        return refuse(reader, type, "is not a type that crosscall knows");
    unsigned bits = (unsigned)strtoul(unsigned_part + strlen("_BitInt("), NULL, 10);

    return type_new(reader->arena,
                    (Type){.kind = TYPE_BITINT, .count = bits, .is_unsigned = is_unsigned});
}

static const Type *read_by_kind(Reader *reader, CXType type)
{
    CXType canonical = clang_getCanonicalType(type);

    switch (type.kind) {
    case CXType_Void:
        return &VOID_TYPE;
    case CXType_Elaborated:
        return read_type(reader, clang_Type_getNamedType(type));
    case CXType_Typedef:
        return read_typedef(reader, type);
    case CXType_Pointer: {
        enum CXTypeKind pointee = clang_getPointeeType(canonical).kind;
        bool is_code = pointee == CXType_FunctionProto || pointee == CXType_FunctionNoProto;

        return type_scalar(is_code ? SCALAR_FUNCTION_POINTER : SCALAR_POINTER);
    }
    case CXType_Record:
        return read_record(reader, type);
    case CXType_Enum:
        return read_enum(reader, type);
    case CXType_Complex:
        return derive(reader, clang_getElementType(canonical), (Type){.kind = TYPE_COMPLEX});
    case CXType_Vector:
    case CXType_ExtVector:
        return read_vector(reader, type);
    case CXType_ConstantArray:
        if (clang_getArraySize(type) > MAX_CALL_BYTES)
            return refuse(reader, type, "has too many elements");
        return derive(reader, clang_getElementType(type),
                      (Type){.kind = TYPE_ARRAY, .count = (unsigned)clang_getArraySize(type)});
    case CXType_IncompleteArray:
        return derive(reader, clang_getElementType(type),
                      (Type){.kind = TYPE_ARRAY, .is_flexible = true});
    case CXType_Atomic:
        return derive(reader, clang_Type_getValueType(type), (Type){.kind = TYPE_ATOMIC});
    default: /* typeof and the like are looked through */
        return clang_equalTypes(type, canonical) ? read_arithmetic(reader, type)
                                                 : read_type(reader, canonical);
    }
}

const Type *read_type(Reader *reader, CXType type)
{
    const Type *known = g_hash_table_lookup(reader->types, type.data[0]);
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;

    if (known != NULL)
        return known;
    const char *excess = limit_passed(reader->bulks, type);

    if (excess != NULL)
        return refuse(reader, type, excess);
    if (reader->depth == MAX_DEPTH)
        return refuse(reader, type, "is nested too deeply");
    if (kind != CXType_Void && kind != CXType_IncompleteArray) {
        long long size_bytes = clang_Type_getSizeOf(type);

        if (size_bytes < 0)
            return refuse(reader, type, "is incomplete");
        if (size_bytes > MAX_CALL_BYTES)
            return refuse(reader, type, "is larger than the limit of 256 KiB");
        if (clang_Type_getAlignOf(type) > MAX_ALIGN_BYTES)
            return refuse(reader, type, "is aligned beyond the limit of 4096 bytes");
    }
    reader->depth++;
    known = read_by_kind(reader, type);
    reader->depth--;
    if (questions_take_failure(reader->questions)) {
        reader->refusal = "its types depend on an alignment or pragma that cannot be evaluated";
        return NULL;
    }
    g_hash_table_insert(reader->types, type.data[0], (void *)known);
    return known;
}
