/* C that compiles only where a feature works. */
#include "gen/call/call.h"

#define ATTRIBUTE(text) " __attribute__((" text ")) "
#define PLAIN "struct { char c; short s; }"

/* Each defines a type `@`. A compiler may ignore an attribute, with or without a warning, so its
 * effect must show too. A feature that is not listed is taken for granted. */
static const struct {
    const char *definition;
    const char *effect;
} PROBES[FEATURE_COUNT] = {
    [FEATURE_FLOATS] = {"typedef struct { float a; double b; } @;", "1"},
    [FEATURE_FUNCTION_POINTERS] = {"typedef void (*@)(void);", "1"},
    [FEATURE_BOOL] = {"typedef _Bool @;", "1"},
    [FEATURE_ENUMS] = {"typedef enum { @_max } @;", "1"},
    [FEATURE_UNIONS] = {"typedef union { int a; char b; } @;", "1"},
    [FEATURE_VARARGS] = {"typedef int @;\nint @_varies(int a, ...) { return a; }", "1"},
    [FEATURE_BIT_FIELDS] = {"typedef struct { int a : 3; } @;", "1"},
    [FEATURE_UNNAMED_BIT_FIELDS] = {"typedef struct { int a, : 3; } @;", "1"},
    [FEATURE_ZERO_WIDTH_BIT_FIELDS] = {"typedef struct { int a, : 0; } @;", "1"},
    [FEATURE_ANONYMOUS] = {"typedef struct { struct { int a; }; } @;", "sizeof(((@ *)0)->a)"},
    [FEATURE_LONG_DOUBLE] = {"typedef long double @;", "1"},
    [FEATURE_COMPLEX] = {"typedef _Complex float @;", "sizeof(@) == 2 * sizeof(float)"},
    [FEATURE_TYPED_BIT_FIELDS] = {"typedef struct { char a : 1; long long b : 33; } @;", "1"},
    [FEATURE_INT128] = {"typedef unsigned __int128 @;", "sizeof(@) == 16"},
    [FEATURE_FLOAT16] = {"typedef _Float16 @;", "sizeof(@) == 2"},
    [FEATURE_FLOAT128] = {"typedef __float128 @;", "sizeof(@) == 16"},
    [FEATURE_VECTORS] = {"typedef char @" ATTRIBUTE("vector_size(8)") ";", "sizeof(@) == 8"},
    [FEATURE_EXT_VECTORS] = {"typedef char @" ATTRIBUTE("ext_vector_type(8)") ";",
                             "sizeof(@) == 8"},
    [FEATURE_ALIGNED] = {"typedef struct" ATTRIBUTE("aligned(2)") "{ char c; } @;",
                         "sizeof(@) == 2"},
    [FEATURE_ALIGNAS] = {"typedef struct { char c; _Alignas(2) char d; } @;",
                         "sizeof(@) == 4 || sizeof(" PLAIN ") == 3"},
    [FEATURE_PACKED] = {"typedef struct" ATTRIBUTE("packed") "{ char c; short s; } @;",
                        "sizeof(@) == 3"},
    [FEATURE_PRAGMA_PACK] = {"#pragma pack(push, 1)\ntypedef " PLAIN " @;\n#pragma pack(pop)",
                             "sizeof(@) == 3"},
    [FEATURE_ALIGNED_TYPEDEFS] = {"typedef char @" ATTRIBUTE("aligned(2)") ";",
                                  "sizeof(struct { char c; @ d; }) == 4 || sizeof(" PLAIN ") == 3"},
    [FEATURE_EMPTY_STRUCTS] = {"typedef struct { } @;", "1"},
    [FEATURE_PADDING_ONLY] = {"typedef struct { int : 8; } @;", "1"},
    [FEATURE_ZERO_LENGTH_ARRAYS] = {"typedef struct { int a, b[0]; } @;", "1"},
    [FEATURE_FLEXIBLE_ARRAYS] = {"typedef struct { int a, b[]; } @;", "1"},
    [FEATURE_NESTED_FLEXIBLE] = {"typedef struct { struct { int a, b[]; } c; } @;", "1"},
    [FEATURE_COMPLEX_INTEGERS] = {"typedef _Complex short @;", "sizeof(@) == 2 * sizeof(short)"},
    [FEATURE_COMPLEX_FLOAT16] = {"typedef _Complex _Float16 @;", "sizeof(@) == 4"},
    [FEATURE_COMPLEX_FLOAT128] = {"typedef _Complex float @" ATTRIBUTE("mode(TC)") ";",
                                  "sizeof(@) == 2 * sizeof(__float128)"},
    [FEATURE_WIDE_ENUMS] = {"typedef enum { @_max = 0x100000000 } @;", "sizeof(@) == 8"},
    [FEATURE_PACKED_ENUMS] = {"typedef enum" ATTRIBUTE("packed") "{ @_max } @;", "sizeof(@) == 1"},
    [FEATURE_FIXED_ENUMS] = {"typedef enum : short { @_max } @;", "sizeof(@) == sizeof(short)"},
    [FEATURE_BF16] = {"typedef __bf16 @;", "sizeof(@) == 2"},
    [FEATURE_FP16] = {"typedef struct { __fp16 a; } @;", "sizeof(@) == 2"},
    [FEATURE_BF16_VECTORS] = {"typedef __bf16 @" ATTRIBUTE("vector_size(8)") ";", "sizeof(@) == 8"},
    [FEATURE_BITINT] = {"typedef _BitInt(128) @;", "sizeof(@) == 16"},
    [FEATURE_WIDE_BITINT] = {"typedef _BitInt(256) @;", "sizeof(@) == 32"},
    [FEATURE_BITINT_VECTORS] = {"typedef _BitInt(8) @" ATTRIBUTE("vector_size(8)") ";",
                                "sizeof(@) == 8"},
    [FEATURE_COMPLEX_BITINT] = {"typedef _Complex _BitInt(8) @;", "sizeof(@) == 2"},
    [FEATURE_BOOL_VECTORS] = {"typedef _Bool @" ATTRIBUTE("ext_vector_type(16)") ";",
                              "sizeof(@) == 2"},
    /* Here the attribute works elsewhere, so where it has no effect the layouts really differ. */
    [FEATURE_ALIGNED_ENUMS] = {"typedef enum" ATTRIBUTE("aligned(8)") "{ @_max } @;", "1"},
    [FEATURE_ALIGNED_BIT_FIELDS] = {"typedef struct { int a : 1" ATTRIBUTE("aligned(8)") "; } @;",
                                    "1"},
    [FEATURE_ALIGNED_POINTERS] = {"typedef struct { void *" ATTRIBUTE("aligned(2)") "a; } @;", "1"},
    [FEATURE_MS_STRUCT] = {"typedef struct" ATTRIBUTE(
                               "ms_struct") "{ char a : 1; short b : 1; } @;",
                           "sizeof(@) > 2"},
    [FEATURE_TRANSPARENT_UNIONS] = {"typedef union" ATTRIBUTE(
                                        "transparent_union") "{ int *a; long *b; } @;",
                                    "sizeof(((int (*)(@))0)((int *)0))"},
    [FEATURE_ATOMIC] = {"typedef _Atomic(int) @;", "1"},
    [FEATURE_MS_ABI] = {"typedef void (" ATTRIBUTE("ms_abi") "*@)(__builtin_ms_va_list);",
                        "!__builtin_types_compatible_p(@, void (*)(__builtin_ms_va_list))"},
};

void call_emit_probe(GString *out, Feature feature, const char *name)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (PROBES[feature].definition != NULL)
        g_string_printf(text,
                        "%s\ntypedef char @_shows[(%s) ? 1 : -1];\n@ @_passes(@ a) { return a; }\n",
                        PROBES[feature].definition, PROBES[feature].effect);
    g_string_replace(text, "@", name, 0);
    g_string_append(out, text->str);
}
