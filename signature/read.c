#include "signature/read.h"

#include <string.h>

#include "signature/error.h"
#include "signature/outliner.h"
#include "signature/reader.h"
#include "signature/watch.h"

#define PRELUDE_PATH "/crosscall/prelude.h"

static const char PRELUDE[] = "#ifndef __FLOAT128__\n"
                              "typedef long double " FLOAT128_STAND_IN ";\n"
                              "#define __float128 " FLOAT128_STAND_IN "\n"
                              "#endif\n";

/* Passed in place of `...` when there is no companion prototype. */
static const Scalar DEFAULT_VARARGS[] = {SCALAR_INT, SCALAR_DOUBLE, SCALAR_POINTER,
                                         SCALAR_LONG_LONG, SCALAR_DOUBLE};

typedef struct CXTranslationUnitImpl Unit;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, clang_disposeTranslationUnit)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(CXIndex, clang_disposeIndex, NULL)

/* `files` are CXUnsavedFile; the prelude is added to them. */
static Unit *parse(CXIndex index, const Source *source, GArray *files, GError **error)
{
    /* What the sides accept is their business: libclang should read as much as it can.
     * -w would leave the warnings that are errors by default, such as K&R's implicit int. */
    static const char *const LENIENCE[] = {
        "-xc",          "-std=gnu17", "-Wno-everything",
        "-fno-builtin", "-Xclang",    "-fexperimental-max-bitint-width=65535",
    };
    struct CXUnsavedFile prelude = {PRELUDE_PATH, PRELUDE, strlen(PRELUDE)};
    g_autofree char *target = g_strconcat("--target=", source->triple, NULL);
    g_autofree char *cross_headers = g_strdup_printf("-idirafter" CROSS_HEADERS, source->triple);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(LENIENCE); i++)
        g_ptr_array_add(flags, (void *)LENIENCE[i]);
    g_ptr_array_add(flags, target);
    /* libclang finds them itself only through a cross gcc. */
    g_ptr_array_add(flags, cross_headers);
    /* glibc hides its _Float128 functions from the 4.2 that clang claims to be. */
    g_ptr_array_add(flags, "-fgnuc-version=4.3");
    g_ptr_array_add(flags, "-include" PRELUDE_PATH);
    for (const char *const *flag = source->flags; flag != NULL && *flag != NULL; flag++)
        g_ptr_array_add(flags, (void *)*flag);
    /* An inline function's body may be where files of a joint unit conflict. */
    unsigned detail = source->is_joint ? CXTranslationUnit_DetailedPreprocessingRecord
                                       : CXTranslationUnit_SkipFunctionBodies;
    Unit *unit = NULL;

    g_array_append_val(files, prelude);
    enum CXErrorCode code = clang_parseTranslationUnit2(
        index, source->path, (const char *const *)flags->pdata, (int)flags->len,
        (struct CXUnsavedFile *)(void *)files->data, files->len,
        CXTranslationUnit_VisitImplicitAttributes | detail, &unit);

    if (code != CXError_Success)
        (void)FAIL(
            error, ERROR_INPUT, "libclang cannot read %s%s", source->path,
            code == CXError_Crashed
                ? ": it crashes (look for invalid C, and for an expression that is thousands deep)"
                : "");
    return unit;
}

static bool check_diagnostics(Arena *arena, Unit *unit, GError **error)
{
    const char *message = NULL;

    for (unsigned i = 0; i < clang_getNumDiagnostics(unit) && message == NULL; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);

        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            message = take_string(
                arena, clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation |
                                                              CXDiagnostic_DisplayColumn));
        clang_disposeDiagnostic(diagnostic);
    }
    return message == NULL || FAIL(error, ERROR_INPUT, "%s", message);
}

typedef struct {
    Arena *arena;
    const Source *source;
    GHashTable *own_files;
    GPtrArray *selected; /* each Function once */
    GHashTable *by_name; /* every Function */
} Functions;

static bool is_selected(const Functions *functions, CXCursor function, const char *name)
{
    CXFile file = NULL;

    if (functions->source->only != NULL)
        return g_pattern_match_simple(functions->source->only, name);
    clang_getExpansionLocation(clang_getCursorLocation(function), &file, NULL, NULL, NULL);
    return g_hash_table_contains(functions->own_files, file);
}

static void note_function(Functions *functions, const char *name, CXCursor cursor, CXType type)
{
    Function *function = g_hash_table_lookup(functions->by_name, name);

    if (function == NULL) {
        function = ARENA_NEW(functions->arena, Function, 1);
        g_hash_table_insert(functions->by_name, (void *)name, function);
    }
    *function = (Function){name, cursor, type, function->is_selected};
    if (!function->is_selected && is_selected(functions, cursor, name)) {
        function->is_selected = true;
        g_ptr_array_add(functions->selected, function);
    }
}

/* The function type behind any pointers and arrays, or an invalid type. It keeps the typedefs of
 * its parameters, whose alignments a canonical type would lose. */
static CXType callback_of(CXType type, bool follows_typedefs)
{
    for (;;) {
        if (type.kind == CXType_FunctionProto)
            return type;
        if (type.kind == CXType_Pointer)
            type = clang_getPointeeType(type);
        else if (type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray)
            type = clang_getElementType(type);
        else if (type.kind == CXType_Elaborated)
            type = clang_Type_getNamedType(type);
        else if (type.kind == CXType_Typedef && follows_typedefs)
            type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
        else if (type.kind == CXType_Unexposed && /* typeof and the like */
                 clang_getCanonicalType(type).kind != CXType_Unexposed)
            type = clang_getCanonicalType(type);
        else
            return (CXType){CXType_Invalid};
    }
}

/* A `void (*)(void)` passes nothing, and is how we print every function pointer. */
static void note_callback(Functions *functions, const char *name, CXCursor cursor)
{
    CXType type = callback_of(clang_getCursorType(cursor), cursor.kind == CXCursor_TypedefDecl);

    if (type.kind != CXType_Invalid &&
        (clang_getNumArgTypes(type) > 0 ||
         clang_getCanonicalType(clang_getResultType(type)).kind != CXType_Void))
        note_function(functions, name, cursor, type);
}

/* Where declarations stand: in a record or a parameter list, or at the top with no owner. */
typedef struct {
    Functions *functions;
    const char *owner;
    unsigned index; /* of the next parameter */
} Context;

static enum CXChildVisitResult note_declaration(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Context *context = data;
    Functions *functions = context->functions;
    Arena *arena = functions->arena;

    (void)parent;
    if (!clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_EnumDecl ||
        (cursor.kind != CXCursor_FunctionDecl && !functions->source->takes_callbacks))
        return CXChildVisit_Continue;
    const char *name = take_string(arena, clang_getCursorSpelling(cursor));

    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
        note_function(functions, name, cursor, clang_getCursorType(cursor));
        if (functions->source->takes_callbacks && !g_str_has_prefix(name, VARARGS_PREFIX))
            clang_visitChildren(cursor, note_declaration, &(Context){functions, name});
        break;
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
        /* libclang describes what has no name, as in "(unnamed struct at ...)". */
        name = *name == '\0' || strchr(name, '(') != NULL ? context->owner : name;
        clang_visitChildren(cursor, note_declaration, &(Context){functions, name});
        break;
    case CXCursor_ParmDecl:
    case CXCursor_FieldDecl:
        name = *name ? name : arena_printf(arena, "a%u", context->index);
        context->index++;
        if (context->owner != NULL)
            note_callback(functions, arena_printf(arena, "%s.%s", context->owner, name), cursor);
        break;
    case CXCursor_TypedefDecl:
    case CXCursor_VarDecl:
        note_callback(functions, name, cursor);
        break;
    default:
        break;
    }
    return CXChildVisit_Continue;
}

static const Type *read_parameter(Reader *reader, CXType type)
{
    switch (clang_getCanonicalType(type).kind) {
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return type_scalar(SCALAR_POINTER);
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return type_scalar(SCALAR_FUNCTION_POINTER);
    default:
        return read_type(reader, type);
    }
}

static enum CXChildVisitResult note_parameter(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    if (cursor.kind == CXCursor_ParmDecl)
        g_array_append_val((GArray *)data, cursor);
    return CXChildVisit_Continue;
}

static bool append_parameters(Reader *reader, const Function *function, GArray *values)
{
    g_autoptr(GArray) written = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    unsigned count = (unsigned)MAX(clang_getNumArgTypes(function->type), 0);

    clang_visitChildren(function->cursor, note_parameter, written);
    for (unsigned i = 0; i < count; i++) {
        /* Those of a function pointer that is the result come first. */
        CXCursor parameter = written->len >= count
                                 ? g_array_index(written, CXCursor, written->len - count + i)
                                 : clang_Cursor_getArgument(function->cursor, i);
        const char *name = take_string(reader->arena, clang_getCursorSpelling(parameter));
        /* Unlike the parameter's own type, this has the promotions of a K&R definition. */
        CXType type = clang_getArgType(function->type, i);
        Value value = {read_parameter(reader, type), *name ? name : NULL};

        if (value.type == NULL)
            return false;
        if (!type_is_pointer(value.type))
            reader->call_bytes += clang_Type_getSizeOf(type);
        g_array_append_val(values, value);
    }
    return true;
}

static bool append_varargs(Reader *reader, const Function *companion, GArray *values)
{
    unsigned first = values->len;

    if (companion == NULL)
        for (size_t i = 0; i < G_N_ELEMENTS(DEFAULT_VARARGS); i++)
            g_array_append_vals(values, &(Value){type_scalar(DEFAULT_VARARGS[i]), NULL}, 1);
    else if (!append_parameters(reader, companion, values))
        return false;
    /* The companion's names are dropped: they could repeat those of the named arguments. */
    for (unsigned i = first; i < values->len; i++)
        g_array_index(values, Value, i) =
            (Value){type_promoted(g_array_index(values, Value, i).type), NULL};
    return true;
}

/* The name of the function that this one would be a companion of, or NULL. */
static const char *accompanied(Arena *arena, const char *name)
{
    if (g_str_has_prefix(name, VARARGS_PREFIX))
        return name + strlen(VARARGS_PREFIX);
    if (!g_str_has_prefix(name, FORM_PREFIX))
        return NULL;
    for (Form form = 0; form < FORM_COUNT; form++) {
        const char *prefix = JOIN(arena, FORM_PREFIX, form_name(form), "_");

        if (g_str_has_prefix(name, prefix))
            return name + strlen(prefix);
    }
    return "";
}

static void read_form(const Functions *functions, Declaration *declaration)
{
    for (Form form = 0; form < FORM_COUNT && declaration->signature != NULL; form++) {
        const char *mark =
            JOIN(functions->arena, FORM_PREFIX, form_name(form), "_", declaration->name);

        if (!g_hash_table_contains(functions->by_name, mark))
            continue;
        if (declaration->has_form)
            *declaration = (Declaration){declaration->name, NULL, "it is given two forms"};
        declaration->signature = signature_in_form(functions->arena, declaration->signature, form);
        declaration->has_form = true;
    }
}

/* libclang does not count it as a convention. It has an effect only on 32-bit x86. */
static bool has_regparm(Arena *arena, const Source *source, CXType function)
{
    return g_pattern_match_simple("i?86-*", source->triple) &&
           g_pattern_match_simple("*((regparm (?)))",
                                  take_string(arena, clang_getTypeSpelling(function)));
}

/* False if it is none that we know. */
static bool read_convention(const Source *source, CXType function, Convention *convention)
{
    enum CXCallingConv found = clang_getFunctionTypeCallingConv(function);
    /* libclang has no name for SPIR's. */
    enum CXCallingConv usual =
        g_str_has_prefix(source->triple, "spir") ? CXCallingConv_Unexposed : CXCallingConv_C;

    *convention = found == CXCallingConv_Win64 ? CONVENTION_MS : CONVENTION_DEFAULT;
    return found == usual || *convention != CONVENTION_DEFAULT;
}

static Declaration read_function(Reader *reader, const Functions *functions,
                                 const Function *function)
{
    const char *name = function->name;
    g_autofree char *identifier = g_strdelimit(g_strdup(name), ".", '_');
    g_autofree char *companion = g_strconcat(VARARGS_PREFIX, name, NULL);
    CXType type = clang_getCanonicalType(function->type);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Value));
    Value result = {read_type(reader, clang_getResultType(function->type)), NULL};
    Signature signature = {
        .name = arena_strdup(reader->arena, identifier),
        .is_variadic = type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type),
    };

    if (!read_convention(functions->source, type, &signature.convention) ||
        has_regparm(reader->arena, functions->source, type))
        return (Declaration){name, NULL, UNKNOWN_CONVENTION};
    g_array_append_val(values, result);
    reader->call_bytes = 0;
    if (result.type == NULL || !append_parameters(reader, function, values))
        return (Declaration){name, NULL, reader->refusal};
    signature.first_variadic = values->len;
    if (signature.is_variadic &&
        !append_varargs(reader, g_hash_table_lookup(functions->by_name, companion), values))
        return (Declaration){name, NULL, reader->refusal};
    if (values->len - FIRST_ARGUMENT > MAX_ARGUMENTS)
        return (Declaration){name, NULL, "it has more arguments than the limit of 255"};
    if (reader->call_bytes > MAX_CALL_BYTES)
        return (Declaration){name, NULL, "its arguments are larger than the limit of 256 KiB"};
    signature.values = ARENA_DUP(reader->arena, Value, values->data, values->len);
    signature.value_count = values->len;
    return (Declaration){name, ARENA_DUP(reader->arena, Signature, &signature, 1), NULL};
}

static void read_types(const Functions *functions, const GArray *slots, Questions *questions,
                       GArray *declarations)
{
    g_autoptr(GHashTable) types = g_hash_table_new(NULL, NULL), bulks = bulks_new();
    Reader reader = {
        .arena = functions->arena, .questions = questions, .types = types, .bulks = bulks};

    for (unsigned i = 0; i < functions->selected->len; i++) {
        const Function *function = functions->selected->pdata[i];
        const char *name = function->name, *owner = accompanied(functions->arena, name);
        Declaration declaration = {name, NULL, "it is the companion of no declared function"};

        if (owner == NULL)
            declaration = read_function(&reader, functions, function);
        else if (g_hash_table_contains(functions->by_name, owner))
            continue;
        read_form(functions, &declaration);
        g_array_append_val(declarations, declaration);
    }
    for (unsigned i = 0; i < slots->len; i++) {
        TypeSlot slot = g_array_index(slots, TypeSlot, i);

        *slot.to = read_type(&reader, slot.from);
    }
}

static bool read_unit(Arena *arena, const Source *source, GArray *declarations, GError **error)
{
    G_GNUC_UNUSED g_autoptr(Watch) watch = watch_start(source);
    g_autofree char *contents = NULL;
    struct CXUnsavedFile main_file = {source->path, source->text, 0};

    if (source->text != NULL)
        main_file.Length = strlen(source->text);
    else if ((contents = read_header_file(source->path, &main_file.Length, error)) != NULL)
        main_file.Contents = contents;
    else
        return false;

    g_auto(CXIndex) index = clang_createIndex(0, 0);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    g_autoptr(Unit) unit = parse(index, source, g_array_append_val(files, main_file), error);

    if (unit == NULL || !check_diagnostics(arena, unit, error))
        return false;
    if (source->is_joint && read_hides_file(unit, source->named))
        return FAIL(error, ERROR_INPUT, "two of the files have one include guard");

    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Questions) questions = questions_new();
    g_autoptr(GHashTable) own_files = read_own_files(unit, source);
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(TypeSlot));
    Functions functions = {arena, source, own_files, selected, by_name};
    unsigned first = declarations->len;

    clang_visitChildren(clang_getTranslationUnitCursor(unit), note_declaration,
                        &(Context){&functions});
    if (source->outline != NULL)
        *source->outline = outline_unit(arena, source, unit, selected, own_files, slots);
    read_types(&functions, slots, questions, declarations);

    g_autoptr(GArray) amended_files = questions_amend(questions, unit, source->path);

    if (amended_files->len == 0)
        return true;
    g_autoptr(Unit) amended = parse(index, source, amended_files, error);

    if (amended == NULL)
        return false;
    questions_answer(questions, amended);
    read_types(&functions, slots, questions, g_array_set_size(declarations, first));
    return true;
}

bool read_declarations(Arena *arena, const Source *source, GArray *declarations, GError **error)
{
    static const char *const USUAL[] = {"-includestddef.h", "-includestdint.h", "-includestdio.h"};
    g_autoptr(GError) alone = NULL;
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    Source preceded = *source;

    if (!source->is_joint && read_unit(arena, source, declarations, &alone))
        return true;
    for (const char *const *flag = source->flags; flag != NULL && *flag != NULL; flag++)
        g_ptr_array_add(flags, (void *)*flag);
    for (size_t i = 0; !source->is_joint && i < G_N_ELEMENTS(USUAL); i++)
        g_ptr_array_add(flags, (void *)USUAL[i]);
    for (const char *const *path = source->named;
         path != NULL && *path != NULL && !g_str_equal(*path, source->path); path++) {
        g_ptr_array_add(flags, "-include");
        g_ptr_array_add(flags, (void *)*path);
    }
    g_ptr_array_add(flags, NULL);
    preceded.flags = (const char *const *)flags->pdata;
    if (source->is_joint)
        return read_unit(arena, &preceded, declarations, error);
    if (source->named != NULL && read_unit(arena, &preceded, declarations, NULL))
        return true;
    g_propagate_error(error, g_steal_pointer(&alone));
    return false;
}
