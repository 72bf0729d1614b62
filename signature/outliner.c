#include "signature/outliner.h"

#include <string.h>

#include "signature/reader.h"

/* An entity whose parts are still to be walked. A queue bounds the depth of the recursion. */
typedef struct {
    Entity *entity;
    CXType type;
    const char *object; /* an expression of that type, or NULL */
} Pending;

typedef struct {
    Arena *arena;
    CXTranslationUnit unit;
    GHashTable *own_files; /* or NULL */
    GHashTable *by_name;
    GArray *queue;
    GArray *slots;
    GHashTable *bulks;
    GHashTable *last_users; /* of each function type */
    unsigned depth;
} Outliner;

/* How the walk got to a type. The expression and its label give a name to one that has none. */
typedef struct {
    Entity *user; /* or NULL */
    bool is_by_value;
    const char *object, *label; /* NULL if there is no such expression */
} Way;

static CXFile file_of(CXCursor cursor)
{
    CXFile file = NULL;

    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return file;
}

static bool is_own(const Outliner *outliner, CXFile file)
{
    return file != NULL && outliner->own_files && g_hash_table_contains(outliner->own_files, file);
}

static const char *source_text(const Outliner *outliner, CXCursor cursor, const char *name)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    CXFile file = NULL, end_file = NULL;
    unsigned start = 0, end = 0;
    size_t size = 0;

    clang_getExpansionLocation(clang_getRangeStart(range), &file, NULL, NULL, &start);
    clang_getExpansionLocation(clang_getRangeEnd(range), &end_file, NULL, NULL, &end);
    const char *contents = clang_getFileContents(outliner->unit, file, &size);
    bool is_whole = contents && clang_File_isEqual(file, end_file) && start < end && end <= size;
    size_t stop = end;

    /* The extent leaves out attributes at the end. */
    while (is_whole && stop < size && !strchr(";,\n/", contents[stop]))
        stop++;
    if (is_whole && stop < size && contents[stop] == ';')
        end = (unsigned)stop;
    g_autofree char *text = is_whole ? g_strndup(contents + start, end - start) : g_strdup(name);

    return JOIN(outliner->arena, arena_valid_text(outliner->arena, text), ";\n");
}

static Reading reading_of(CXType type, uint64_t offset_bits)
{
    return (Reading){offset_bits, 8 * (uint64_t)MAX(clang_Type_getSizeOf(type), 0),
                     (uint64_t)MAX(clang_Type_getAlignOf(type), 0)};
}

static Entity *provide(Outliner *outliner, EntityKind kind, const char *name, CXCursor cursor,
                       CXType type, const char *spelling)
{
    Arena *arena = outliner->arena;
    /* A callback type is both a function and a typedef. */
    const char *key = kind == ENTITY_FUNCTION ? JOIN(arena, name, "()") : name;
    Entity *entity = g_hash_table_lookup(outliner->by_name, key);
    CXFile file = NULL;

    if (entity != NULL)
        return entity;
    entity = ARENA_NEW(arena, Entity, 1);
    *entity = (Entity){kind, outliner->queue->len, {name}, spelling};
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, &entity->location.line, NULL,
                               NULL);
    entity->location.file = arena_valid_text(arena, take_string(arena, clang_getFileName(file)));
    entity->is_own = is_own(outliner, file);
    entity->text = spelling ? source_text(outliner, cursor, name) : NULL;
    if (spelling != NULL) {
        /* A typedef's own type has the alignment that it adds. */
        TypeSlot slot = {clang_getCursorType(cursor), &entity->type};

        entity->excess = limit_passed(outliner->bulks, type);
        entity->reading = reading_of(slot.from, 0);
        g_array_append_val(outliner->slots, slot);
    }
    Pending pending = {entity, type, spelling ? JOIN(arena, "(*(", spelling, " *)0)") : NULL};

    g_hash_table_insert(outliner->by_name, (void *)key, entity);
    g_array_append_val(outliner->queue, pending);
    return entity;
}

static void add_use(Arena *arena, Entity *entity, Way way)
{
    EntityUse use = {way.user, way.is_by_value, entity->uses};

    if (way.user == NULL)
        return;
    entity->uses = ARENA_DUP(arena, EntityUse, &use, 1);
    if (way.is_by_value && way.user->kind == ENTITY_TYPEDEF)
        way.user->aliased = entity;
}

/* Takes off what only dresses a type, such as the keyword before a tag, but no typedef. */
static CXType undressed(CXType type)
{
    if (type.kind == CXType_Elaborated)
        return undressed(clang_Type_getNamedType(type));
    return type.kind == CXType_Unexposed ? clang_getCanonicalType(type) : type;
}

/* NULL for a struct, union or enum without one. libclang would spell it by its typedef or place. */
static const char *tag_of(Arena *arena, CXCursor definition)
{
    const char *keyword = definition.kind == CXCursor_EnumDecl    ? "enum "
                          : definition.kind == CXCursor_UnionDecl ? "union "
                                                                  : "struct ";
    const char *name = take_string(arena, clang_getTypeSpelling(clang_getCursorType(definition)));

    return !clang_Cursor_isAnonymous(definition) && g_str_has_prefix(name, keyword) ? name : NULL;
}

static bool is_untagged(Arena *arena, CXType type)
{
    return (type.kind == CXType_Record || type.kind == CXType_Enum) &&
           tag_of(arena, clang_getTypeDeclaration(type)) == NULL;
}

/* A C library defines such names as _Float128 only for the compilers that lack the keyword. */
static bool stands_for_keyword(const char *name, CXType plain)
{
    if (plain.kind == CXType_Complex)
        plain = clang_getElementType(plain);
    bool is_floating = plain.kind == CXType_Float || plain.kind == CXType_Double ||
                       plain.kind == CXType_LongDouble || plain.kind == CXType_Float128;

    return g_str_equal(name, FLOAT128_STAND_IN) ||
           (is_floating && name[0] == '_' && (name[1] == '_' || g_ascii_isupper(name[1])));
}

static void reach_typedef(Outliner *outliner, CXCursor cursor, Way way)
{
    const char *name = take_string(outliner->arena, clang_getCursorSpelling(cursor));
    CXType named = undressed(clang_getTypedefDeclUnderlyingType(cursor));
    CXType plain = clang_getCanonicalType(named);
    bool has_layout = plain.kind != CXType_FunctionProto && plain.kind != CXType_FunctionNoProto &&
                      plain.kind != CXType_Void && clang_Type_getSizeOf(plain) >= 0;
    EntityKind kind = is_untagged(outliner->arena, named) ? ENTITY_DEFINITION : ENTITY_TYPEDEF;

    /* What is built into libclang need not be built into the sides. */
    if (file_of(cursor) != NULL && !stands_for_keyword(name, plain))
        add_use(outliner->arena,
                provide(outliner, kind, name, cursor, named, has_layout ? name : NULL), way);
}

static void reach_definition(Outliner *outliner, CXType type, Way way)
{
    Arena *arena = outliner->arena;
    CXCursor cursor = clang_getCursorDefinition(clang_getTypeDeclaration(type));

    /* A tag that a prototype declares cannot be named outside it. */
    if (clang_Cursor_isNull(cursor) || file_of(cursor) == NULL ||
        clang_getCursorSemanticParent(cursor).kind == CXCursor_FunctionDecl)
        return;
    const char *tag = tag_of(arena, cursor);

    if (tag != NULL)
        add_use(arena, provide(outliner, ENTITY_DEFINITION, tag, cursor, type, tag), way);
    else if (way.object != NULL)
        add_use(arena,
                provide(outliner, ENTITY_DEFINITION, way.label, cursor, type,
                        JOIN(arena, "__typeof__(", way.object, ")")),
                way);
}

static Way to_element(Arena *arena, Way way)
{
    if (way.object != NULL) {
        way.object = JOIN(arena, way.object, "[0]");
        way.label = JOIN(arena, way.label, "[0]");
    }
    return way;
}

/* A parameter of such a type is a pointer, under any typedef. */
static bool decays(CXType type)
{
    type = clang_getCanonicalType(type);
    return clang_getArrayElementType(type).kind != CXType_Invalid ||
           clang_getResultType(type).kind != CXType_Invalid;
}

/* With typeof, function types share their parts without a typedef to stop at. */
static bool is_repeated(const Outliner *outliner, CXType function, Way way)
{
    void *last = NULL;
    bool is_known =
        g_hash_table_lookup_extended(outliner->last_users, function.data[0], NULL, &last);

    g_hash_table_insert(outliner->last_users, function.data[0], way.user);
    return is_known && last == way.user && !way.is_by_value;
}

static void reach(Outliner *outliner, CXType type, Way way)
{
    if (outliner->depth == MAX_NESTING)
        return;
    outliner->depth++;
    type = undressed(type);
    switch (type.kind) {
    case CXType_Typedef:
        reach_typedef(outliner, clang_getTypeDeclaration(type), way);
        break;
    case CXType_Record:
    case CXType_Enum:
        reach_definition(outliner, type, way);
        break;
    case CXType_Pointer:
        way.is_by_value = false;
        reach(outliner, clang_getPointeeType(type), to_element(outliner->arena, way));
        break;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        /* A flexible array adds no size. */
        way.is_by_value &= type.kind == CXType_ConstantArray;
        reach(outliner, clang_getArrayElementType(type), to_element(outliner->arena, way));
        break;
    case CXType_Atomic:
        reach(outliner, clang_Type_getValueType(type), (Way){way.user, way.is_by_value});
        break;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        way = (Way){way.user, way.is_by_value && way.user && way.user->kind == ENTITY_FUNCTION};
        if (is_repeated(outliner, type, way))
            break;
        reach(outliner, clang_getResultType(type), way);
        for (int i = 0; i < clang_getNumArgTypes(type); i++) {
            CXType parameter = clang_getArgType(type, (unsigned)i);

            reach(outliner, parameter, (Way){way.user, way.is_by_value && !decays(parameter)});
        }
        break;
    default:
        break;
    }
    outliner->depth--;
}

typedef struct {
    Outliner *outliner;
    const Pending *record;
    const char *prefix;
    GArray *members, *types; /* OutlineMember, and the CXType of each */
    uint64_t offset_bits;
} FieldWalk;

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    FieldWalk fields = *(const FieldWalk *)data;
    Arena *arena = fields.outliner->arena;
    Entity *entity = fields.record->entity;
    CXType type = undressed(clang_getCursorType(field));
    bool is_anonymous = type.kind == CXType_Record &&
                        clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type));
    const char *name = is_anonymous ? "" : take_string(arena, clang_getCursorSpelling(field));
    fields.offset_bits += (uint64_t)clang_Cursor_getOffsetOfField(field);
    OutlineMember member = {JOIN(arena, fields.prefix, name), MEMBER_PLAIN,
                            reading_of(type, fields.offset_bits)};
    const char *path = member.path;

    if (clang_Cursor_isBitField(field)) {
        member.form = MEMBER_BIT_FIELD;
        member.reading.size_bits = (uint64_t)clang_getFieldDeclBitWidth(field);
    } else if (clang_getCanonicalType(type).kind == CXType_IncompleteArray) {
        member.form = MEMBER_FLEXIBLE;
    }
    if (*name != '\0') {
        g_array_append_val(fields.members, member);
        g_array_append_val(fields.types, type);
    }
    for (; type.kind == CXType_ConstantArray && clang_getArraySize(type) > 0;
         type = undressed(clang_getArrayElementType(type)))
        path = JOIN(arena, path, "[0]");
    /* The members of a type with no name count as those of its container. */
    if (type.kind == CXType_Record && is_untagged(arena, type)) {
        fields.prefix = *name != '\0' ? JOIN(arena, path, ".") : path;
        clang_Type_visitFields(type, add_field, &fields);
    } else if (!is_untagged(arena, type)) {
        reach(fields.outliner, type,
              (Way){entity, true, JOIN(arena, fields.record->object, ".", path),
                    JOIN(arena, entity->location.name, ".", path)});
    }
    return CXVisit_Continue;
}

static void walk(Outliner *outliner, Pending pending)
{
    Entity *entity = pending.entity;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(OutlineMember));
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(CXType));

    if (entity->kind == ENTITY_TYPEDEF)
        reach(outliner, pending.type, (Way){entity, true, pending.object, entity->location.name});
    else if (entity->kind == ENTITY_DEFINITION && pending.type.kind == CXType_Record &&
             entity->excess == NULL)
        clang_Type_visitFields(pending.type, add_field,
                               &(FieldWalk){outliner, &pending, "", members, types});
    if (members->len == 0)
        return;
    OutlineMember *kept = ARENA_DUP(outliner->arena, OutlineMember, members->data, members->len);

    for (unsigned i = 0; i < members->len; i++) {
        TypeSlot slot = {g_array_index(types, CXType, i), &kept[i].type};

        g_array_append_val(outliner->slots, slot);
    }
    entity->members = kept;
    entity->member_count = members->len;
}

static enum CXChildVisitResult note_declaration(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Outliner *outliner = data;
    CXType type = clang_getCursorType(cursor);
    const char *name = take_string(outliner->arena, clang_getCursorSpelling(cursor));
    bool is_record = cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl;

    if (cursor.kind == CXCursor_FunctionDecl || !is_own(outliner, file_of(cursor)))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_VarDecl && parent.kind == CXCursor_TranslationUnit)
        reach(outliner, type, (Way){NULL, false, name, name});
    else if (is_record || cursor.kind == CXCursor_EnumDecl || cursor.kind == CXCursor_TypedefDecl)
        reach(outliner, type, (Way){NULL});
    /* A tag that is declared inside a struct belongs to the file. */
    return is_record ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static const char *const *joined_flags(Arena *arena, const char *const *flags)
{
    static const char *const TAKE_VALUES[] = {"-I", "-D", "-include", NULL};
    const char **joined =
        ARENA_NEW(arena, const char *, (flags ? g_strv_length((char **)flags) : 0) + 1);

    for (unsigned count = 0; flags != NULL && *flags != NULL; count++) {
        const char *flag = *flags++;

        joined[count] = arena_printf(arena, "%s%s", flag,
                                     g_strv_contains(TAKE_VALUES, flag) && *flags ? *flags++ : "");
    }
    return joined;
}

Outline outline_unit(Arena *arena, const Source *source, CXTranslationUnit unit,
                     const GPtrArray *functions, GHashTable *own_files, GArray *slots)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Pending));
    g_autoptr(GHashTable) bulks = bulks_new(), last_users = g_hash_table_new(NULL, NULL);
    Outliner outliner = {arena, unit,      source->only ? NULL : own_files, by_name, queue, slots,
                         bulks, last_users};

    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        /* A companion's parameters are arguments of its variadic function. */
        bool is_companion = g_str_has_prefix(function->name, VARARGS_PREFIX);
        const char *name = function->name + (is_companion ? strlen(VARARGS_PREFIX) : 0);
        Entity *entity =
            provide(&outliner, ENTITY_FUNCTION, name, function->cursor, function->type, NULL);

        reach(&outliner, function->type, (Way){entity, true});
    }
    clang_visitChildren(clang_getTranslationUnitCursor(unit), note_declaration, &outliner);
    for (unsigned i = 0; i < queue->len; i++)
        walk(&outliner, g_array_index(queue, Pending, i));
    const Entity **entities = ARENA_NEW(arena, const Entity *, queue->len + 1);

    for (unsigned i = 0; i < queue->len; i++)
        entities[i] = g_array_index(queue, Pending, i).entity;
    return (Outline){source->path, joined_flags(arena, source->flags), entities, queue->len,
                     source->is_joint};
}
