#include "runner/toolchain/probe.h"

#include <string.h>

#include "runner/toolchain/cache.h"
#include "runner/toolchain/sift.h"

/* A probe of an extension gets these seconds, and this many times what a trivial file takes. */
enum { EXTENSION_TIMEOUT_S = 3, EXTENSION_SLOWDOWN = 10, MAX_HANGS = 3 };

static void emit_probes(GString *out, const bool *includes, const void *context)
{
    const Side *side = context;

    g_string_append(out, side->emitter->trivial_source);
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        g_autofree char *name = g_strdup_printf(CASE_MARK "%d", (int)feature);

        if (includes[feature] && side->family->language == LANGUAGE_C)
            g_string_append_printf(out, "#line 1 \"%s\"\n", name);
        if (includes[feature])
            side->emitter->emit_probe(out, feature, name);
    }
}

static void include_probes(bool *includes, FeatureSet features)
{
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        includes[feature] = (features & FEATURE_BIT(feature)) != 0;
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
    Sift sift = {host,        arena,   side,
                 &folder,     "probe", FEATURE_COUNT,
                 emit_probes, side,    .includes = includes};
    FeatureSet safe =
        side->family == &UNKNOWN_FAMILY ? asked & features_of_dialect(DIALECT_ISO) : asked;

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
    emit_probes(text, includes, side);
    const char *source = host_write_alone(
        host, arena, &folder, JOIN(arena, "probe", side_source_suffix(side)), text->str, -1, error);

    if (source == NULL ||
        !side_compile(host, arena, side, source, folder_path(arena, &folder, "probe.o"),
                      &compilation, error))
        return false;
    if (compilation.verdict != COMPILED)
        g_string_append_printf(complaints, "%s\n%s", compilation.message, compilation.log);
    g_string_replace(complaints, folder.path, "", 0);
    return true;
}

/* Its version and macros, but for the time of day, which some compilers list among them. */
static GString *identity(const Side *side)
{
    g_autoptr(GRegex) clock = g_regex_new("#define __(DATE|TIME|TIMESTAMP)__ .*", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(side->macros, -1);
    g_autofree char *lasting = g_regex_replace_literal(clock, valid, -1, 0, "", 0, NULL);

    return g_string_append(g_string_new(lasting), side->version);
}

static FeatureSet askable(const Target *target, Dialect dialect)
{
    FeatureSet features = features_of_dialect(dialect);

    for (Convention convention = 0; convention < CONVENTION_COUNT; convention++)
        if (target_has_convention(target, convention) &&
            features_dialect(convention_features(convention)) <= dialect)
            features |= convention_features(convention);
    return features;
}

bool probe_features(Host *host, const Target *target, Side *side, Dialect dialect, bool verifies,
                    GError **error)
{
    g_autoptr(GString) question = identity(side), doubts = g_string_new(NULL);
    FeatureSet asked =
        askable(target, side->family == &UNKNOWN_FAMILY && !verifies ? dialect : DIALECT_ALL) &
        side->emitter->features;
    bool includes[FEATURE_COUNT];
    FeatureSet cached = 0;

    /* To verify is to compile every probe at once, on which such a compiler may hang. */
    if (verifies && side->family == &UNKNOWN_FAMILY)
        return ask_compiler(host, side, asked, error);
    include_probes(includes, asked);
    emit_probes(question, includes, side);
    /* An answer holds while the compiler has the same complaints about the probes, and, since it
     * may stop at the first, none about those that it took. */
    if (verifies && !try_probes(host, side, asked, question, error))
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
