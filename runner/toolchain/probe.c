#include "runner/toolchain/probe.h"

#include <string.h>

#include "runner/toolchain/cache.h"
#include "runner/toolchain/sift.h"

#define ATTRIBUTE(text) " __attribute__((" text ")) "
#define PLAIN "struct { char c; short s; }"

/* A probe of an extension gets these seconds, and this many times what a trivial file takes. */
enum { EXTENSION_TIMEOUT_S = 3, EXTENSION_SLOWDOWN = 10, MAX_HANGS = 3 };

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
};

void append_probe(GString *out, Feature feature, const char *name)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (PROBES[feature].definition != NULL)
        g_string_printf(text,
                        "%s\ntypedef char @_shows[(%s) ? 1 : -1];\n@ @_passes(@ a) { return a; }\n",
                        PROBES[feature].definition, PROBES[feature].effect);
    g_string_replace(text, "@", name, 0);
    g_string_append(out, text->str);
}

static void emit_probes(GString *out, const bool *includes, const void *context)
{
    (void)context;
    g_string_append(out, "int works(int a) { return a; }\n");
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        g_autofree char *name = g_strdup_printf(CASE_MARK "%d", (int)feature);

        if (includes[feature]) {
            g_string_append_printf(out, "#line 1 \"%s\"\n", name);
            append_probe(out, feature, name);
        }
    }
}

static void include_probes(bool *includes, FeatureSet features)
{
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        includes[feature] = PROBES[feature].definition != NULL && features & FEATURE_BIT(feature);
}

/* An unidentified compiler has promised nothing beyond the standard, so however it fails on an
 * extension, it only lacks it. Each is tried alone and briefly, to bound the cost of hangs. */
static bool ask_about_extensions(Sift sift, Side *side, FeatureSet extensions, double trivial_s,
                                 GError **error)
{
    Side hurried = *side;

    hurried.timeout_s = EXTENSION_TIMEOUT_S + EXTENSION_SLOWDOWN * trivial_s;
    sift.side = &hurried;
    for (unsigned hangs = 0; extensions != 0 && hangs < MAX_HANGS; extensions &= extensions - 1) {
        FeatureSet one = FEATURE_BIT(features_commonest(extensions));
        Compilation compilation = {COMPILED, NULL, NULL};

        include_probes(sift.includes, one);
        if (!sift_try(&sift, sift.includes, &compilation, error))
            return false;
        side->accepted |= compilation.verdict == COMPILED ? one : 0;
        hangs += compilation.verdict == COMPILE_HUNG;
    }
    return true;
}

static bool ask_compiler(Host *host, Side *side, FeatureSet asked, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GTimer) timer = g_timer_new();
    g_auto(Folder) folder = {NULL};
    bool includes[FEATURE_COUNT] = {false};
    Sift sift = {host,    arena,         side,        &folder,
                 "probe", FEATURE_COUNT, emit_probes, .includes = includes};
    FeatureSet safe =
        side->family == FAMILY_UNKNOWN ? asked & features_of_dialect(DIALECT_ISO) : asked;

    /* With no feature at first, so that a compiler that does not work is found out at once. */
    if (!host_make_folder(host, &folder, error) || !sift_compile(&sift, error))
        return false;
    double trivial_s = g_timer_elapsed(timer, NULL);

    include_probes(includes, safe);
    if (!sift_compile(&sift, error))
        return false;
    /* A crash is no refusal: it is for a batch to find and report. */
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (sift.culprits[feature].verdict != COMPILE_REJECTED)
            side->accepted |= safe & FEATURE_BIT(feature);
    return ask_about_extensions(sift, side, asked & ~safe, trivial_s, error);
}

/* Compiles these probes at once, and gives what the compiler says: nothing if it takes them. */
static bool try_probes(Host *host, const Side *side, FeatureSet features, GString *complaints,
                       GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(Folder) folder = {NULL};
    Compilation compilation = {COMPILED, NULL, NULL};
    bool includes[FEATURE_COUNT];

    include_probes(includes, features);
    emit_probes(text, includes, NULL);
    const char *source = host_make_folder(host, &folder, error)
                             ? folder_write(arena, &folder, "probe.c", text->str, -1, error)
                             : NULL;

    if (source == NULL ||
        !side_compile(host, arena, side, source, folder_path(arena, &folder, "probe.o"),
                      &compilation, error))
        return false;
    if (compilation.verdict != COMPILED)
        g_string_append_printf(complaints, "%s\n%s", compilation.message, compilation.log);
    g_string_replace(complaints, folder.path, "", 0);
    return true;
}

/* Its macros, but for the time of day, which some compilers list among them. */
static GString *identity(const Side *side)
{
    g_autoptr(GRegex) clock = g_regex_new("#define __(DATE|TIME|TIMESTAMP)__ .*", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(side->macros, -1);
    g_autofree char *lasting = g_regex_replace_literal(clock, valid, -1, 0, "", 0, NULL);

    return g_string_new(lasting);
}

bool probe_features(Host *host, Side *side, Dialect dialect, bool verifies, GError **error)
{
    g_autoptr(GString) question = identity(side), doubts = g_string_new(NULL);
    FeatureSet asked =
        features_of_dialect(side->family == FAMILY_UNKNOWN && !verifies ? dialect : DIALECT_ALL);
    bool includes[FEATURE_COUNT];
    FeatureSet cached = 0;

    /* To verify is to compile every probe at once, on which such a compiler may hang. */
    if (verifies && side->family == FAMILY_UNKNOWN)
        return ask_compiler(host, side, asked, error);
    include_probes(includes, asked);
    emit_probes(question, includes, NULL);
    /* An answer holds while the compiler has the same complaints about the probes, and, since it
     * may stop at the first, none about those that it took. */
    if (verifies && !try_probes(host, side, ~(FeatureSet)0, question, error))
        return false;
    g_autofree char *key = cache_key(side->words, question->str);
    g_autoptr(GBytes) answer = cache_get(key);

    if (answer != NULL && g_bytes_get_size(answer) == sizeof cached)
        memcpy(&cached, g_bytes_get_data(answer, NULL), sizeof cached);
    if (verifies && cached != 0 && !try_probes(host, side, cached, doubts, error))
        return false;
    if (cached != 0 && doubts->len == 0) {
        side->accepted = cached;
        return true;
    }
    if (!ask_compiler(host, side, asked, error))
        return false;
    /* The key does not show this change, and so would not show that it was undone. */
    if (cached == 0)
        cache_put(key, (const char *)&side->accepted, sizeof side->accepted);
    return true;
}
