#include "signature/read.h"

#include <string.h>

#include "signature/error.h"
#include "signature/reader.h"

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
static Unit *parse(CXIndex index, const Source *source, GArray *files)
{
    /* What the sides accept is their business: libclang should read as much as it can. */
    static const char *const LENIENCE[] = {
        "-xc",          "-std=gnu17", "-w",
        "-fno-builtin", "-Xclang",    "-fexperimental-max-bitint-width=65535",
    };
    struct CXUnsavedFile prelude = {PRELUDE_PATH, PRELUDE, strlen(PRELUDE)};
    g_autofree char *target = g_strconcat("--target=", source->triple, NULL);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(LENIENCE); i++)
        g_ptr_array_add(flags, (void *)LENIENCE[i]);
    g_ptr_array_add(flags, target);
    g_ptr_array_add(flags, "-include" PRELUDE_PATH);
    for (const char *const *flag = source->flags; flag != NULL && *flag != NULL; flag++)
        g_ptr_array_add(flags, (void *)*flag);
    g_array_append_val(files, prelude);
    return clang_parseTranslationUnit(
        index, source->path, (const char *const *)flags->pdata, (int)flags->len,
        (struct CXUnsavedFile *)(void *)files->data, files->len,
        CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_VisitImplicitAttributes);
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
    CXFile main_file;
    GPtrArray *selected; /* names, each once */
    GHashTable *by_name; /* the cursor of every function */
} Functions;

static bool is_selected(const Functions *functions, CXCursor function, const char *name)
{
    CXFile file = NULL;

    if (functions->source->only != NULL)
        return g_pattern_match_simple(functions->source->only, name);
    clang_getExpansionLocation(clang_getCursorLocation(function), &file, NULL, NULL, NULL);
    return clang_File_isEqual(file, functions->main_file);
}

typedef struct {
    CXCursor cursor; /* the last declaration, which knows the most */
    bool is_selected;
} Function;

static enum CXChildVisitResult note_function(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Functions *functions = data;

    (void)parent;
    if (cursor.kind != CXCursor_FunctionDecl)
        return CXChildVisit_Continue;
    const char *name = take_string(functions->arena, clang_getCursorSpelling(cursor));
    Function *function = g_hash_table_lookup(functions->by_name, name);

    if (function == NULL) {
        function = ARENA_NEW(functions->arena, Function, 1);
        g_hash_table_insert(functions->by_name, (void *)name, function);
    }
    function->cursor = cursor;
    if (!function->is_selected && is_selected(functions, cursor, name)) {
        function->is_selected = true;
        g_ptr_array_add(functions->selected, (void *)name);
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

static bool append_parameters(Reader *reader, CXCursor function, GArray *values)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, (unsigned)i);
        const char *name = take_string(reader->arena, clang_getCursorSpelling(parameter));
        /* The function's type has the promotions of a K&R definition, and the parameter's has not.
         */
        CXType type = clang_getArgType(clang_getCursorType(function), (unsigned)i);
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
    else if (!append_parameters(reader, companion->cursor, values))
        return false;
    /* The companion's names are dropped: they could repeat those of the named arguments. */
    for (unsigned i = first; i < values->len; i++)
        g_array_index(values, Value, i) =
            (Value){type_promoted(g_array_index(values, Value, i).type), NULL};
    return true;
}

static Declaration read_function(Reader *reader, const Functions *functions, const char *name)
{
    g_autofree char *companion = g_strconcat(VARARGS_PREFIX, name, NULL);
    CXCursor cursor = ((Function *)g_hash_table_lookup(functions->by_name, name))->cursor;
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Value));
    Value result = {read_type(reader, clang_getCursorResultType(cursor)), NULL};
    Signature signature = {
        .name = name,
        .is_variadic = type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type),
    };

    if (clang_getFunctionTypeCallingConv(type) != CXCallingConv_C)
        return (Declaration){name, NULL, "its calling convention is not the target's default"};
    g_array_append_val(values, result);
    reader->call_bytes = 0;
    if (result.type == NULL || !append_parameters(reader, cursor, values))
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

static void read_functions(const Functions *functions, Questions *questions, GArray *declarations)
{
    g_autoptr(GHashTable) types = g_hash_table_new(NULL, NULL);
    Reader reader = {.arena = functions->arena, .questions = questions, .types = types};

    for (unsigned i = 0; i < functions->selected->len; i++) {
        const char *name = functions->selected->pdata[i];
        Declaration declaration = {name, NULL, "it is the companion of no declared function"};

        if (!g_str_has_prefix(name, VARARGS_PREFIX))
            declaration = read_function(&reader, functions, name);
        else if (g_hash_table_contains(functions->by_name, name + strlen(VARARGS_PREFIX)))
            continue;
        g_array_append_val(declarations, declaration);
    }
}

bool read_declarations(Arena *arena, const Source *source, GArray *declarations, GError **error)
{
    g_autofree char *contents = NULL;
    struct CXUnsavedFile main_file = {source->path, source->text, 0};
    g_autoptr(GError) unreadable = NULL;

    if (source->text != NULL)
        main_file.Length = strlen(source->text);
    else if (g_file_get_contents(source->path, &contents, &main_file.Length, &unreadable))
        main_file.Contents = contents;
    else
        return FAIL(error, ERROR_INPUT, "%s", unreadable->message);

    g_auto(CXIndex) index = clang_createIndex(0, 0);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    g_autoptr(Unit) unit = parse(index, source, g_array_append_val(files, main_file));

    if (unit == NULL)
        return FAIL(error, ERROR_INPUT, "libclang cannot read %s", source->path);
    if (!check_diagnostics(arena, unit, error))
        return false;

    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Questions) questions = questions_new();
    Functions functions = {arena, source, clang_getFile(unit, source->path), selected, by_name};
    unsigned first = declarations->len;

    clang_visitChildren(clang_getTranslationUnitCursor(unit), note_function, &functions);
    read_functions(&functions, questions, declarations);

    g_autoptr(GArray) amended_files = questions_amend(questions, unit, source->path);

    if (amended_files->len == 0)
        return true;
    g_autoptr(Unit) amended = parse(index, source, amended_files);

    if (amended == NULL)
        return FAIL(error, ERROR_INPUT, "libclang cannot read %s", source->path);
    questions_answer(questions, amended);
    read_functions(&functions, questions, g_array_set_size(declarations, first));
    return true;
}
