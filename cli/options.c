#include "cli/options.h"

#include <inttypes.h>
#include <sched.h>
#include <string.h>

#include "runner/toolchain/words.h"

enum { MAX_JOBS = 1024, MAX_SHARDS = 1000000, DEFAULT_MEMORY_GIB = 4 };

#define DEFAULT_TIMEOUT_S 60.0

/* Ordinary headers need a small part of these. */
static const Limits READING_LIMITS = {.timeout_s = 10, .memory_bytes = 1 << 30};

/* As typed. */
typedef struct {
    char **targets, **compilers, **runs, **links, **includes, **defines, **without, **runtimes;
    char *jobs, *timeout, *memory, *out, *json, *only, *variant, *types, *count, *time, *seed,
        *suite, *guide, *shard, *baseline, *against, *convention;
    gboolean no_reduce, no_shipped_corpus, selectors;
} Typed;

typedef struct {
    OptionGroups group;
    GOptionEntry entry;
} Option;

#define ONE G_OPTION_ARG_FILENAME /* taken as bytes, whatever the locale */
#define MANY G_OPTION_ARG_FILENAME_ARRAY
#define FLAG G_OPTION_ARG_NONE

static Words *suite_names(void)
{
    Words *names = words_new((const char *const[]){NULL});

    for (const Suite *const *suite = SUITES; *suite != NULL; suite++)
        WORDS_ADD(names, (*suite)->name);
    return names;
}

static void add_entries(Arena *arena, GOptionContext *context, const Command *command, Typed *typed)
{
    g_autoptr(Words) names = suite_names();
    g_autofree char *suites = g_strjoinv("|", (char **)names->pdata);
    const Option options[] = {
        {OPTIONS_CAMPAIGN,
         {"time", 0, 0, ONE, &typed->time, "How long to run: 90s, 10m, 8h (default 60s)", "TIME"}},
        {OPTIONS_GENERATOR,
         {"count", 0, 0, ONE, &typed->count,
          command->groups & OPTIONS_CAMPAIGN ? "How many signatures, for each target"
                                             : "How many signatures",
          "N"}},
        {OPTIONS_GENERATOR,
         {"seed", 0, 0, ONE, &typed->seed, "The same seed gives the same signatures", "S"}},
        {OPTIONS_GENERATOR,
         {"types", 0, 0, ONE, &typed->types,
          "Standard C11, what gcc and clang share, or everything (default)", "iso|gnu|all"}},
        {OPTIONS_GENERATOR,
         {"without", 0, 0, MANY, &typed->without,
          "Leave features out, such as varargs or bit-fields", "FEATURE,..."}},
        {OPTIONS_GENERATOR,
         {"convention", 0, 0, ONE, &typed->convention,
          "The target's own (default), or Microsoft x64 through ms_abi", "default|ms"}},
        {OPTIONS_SUITE,
         {"suite", 0, 0, ONE, &typed->suite, "What to test (default call: C function calls)",
          arena_strdup(arena, suites)}},
        {OPTIONS_CAMPAIGN,
         {"guide", 0, 0, ONE, &typed->guide,
          "Check only what is new to libFuzzer (default), or plain random signatures",
          "libfuzzer|none"}},
        {OPTIONS_CAMPAIGN,
         {"shard", 0, 0, ONE, &typed->shard, "Be one of N runs that divide the work", "I/N"}},
        {OPTIONS_CAMPAIGN,
         {"no-shipped-corpus", 0, 0, FLAG, &typed->no_shipped_corpus,
          "Do not start from the known disagreements and rule edges", NULL}},
        {OPTIONS_HEADER,
         {"include", 'I', 0, MANY, &typed->includes, "Search this folder for #include files",
          "DIR"}},
        {OPTIONS_HEADER,
         {"define", 'D', 0, MANY, &typed->defines, "Define a macro", "NAME[=VALUE]"}},
        {OPTIONS_HEADER,
         {"only", 0, 0, ONE, &typed->only, "Take the functions that match, from included files too",
          "GLOB"}},
        {OPTIONS_TARGET,
         {"target", 0, 0, MANY, &typed->targets,
          "x86_64 and aarch64 (default), riscv64, i686, armhf, ppc64le, s390x, spirv64, or a "
          "triple; repeatable",
          "NAME"}},
        {OPTIONS_VARIANT,
         {"variant", 0, 0, ONE, &typed->variant,
          command->groups & OPTIONS_SIDES ? "Without -c: the ABI's variant, such as avx or avx512"
                                          : "The ABI's variant, such as avx or avx512",
          "NAME"}},
        {OPTIONS_SIDES,
         {"compiler", 'c', 0, MANY, &typed->compilers,
          command->groups & OPTIONS_VARIANT
              ? "A side to observe; repeatable"
              : "One side; repeatable (default gcc and clang at -O0 and -O2)",
          "'[NAME=]COMMAND'"}},
        {OPTIONS_SIDES,
         {"selectors", 0, 0, FLAG, &typed->selectors,
          "Make each clang or llc three sides: GlobalISel, FastISel and SelectionDAG", NULL}},
        {OPTIONS_SIDES,
         {"run", 0, 0, MANY, &typed->runs, "Run a target's test programs with this command",
          "TARGET=COMMAND"}},
        {OPTIONS_SIDES,
         {"link", 0, 0, MANY, &typed->links,
          "Build a target's driver, and link, with this compiler", "TARGET=COMMAND"}},
        {OPTIONS_SIDES,
         {"runtime", 0, 0, MANY, &typed->runtimes,
          "Give one side this static library, ahead of libgcc", "NAME=ARCHIVE"}},
        {OPTIONS_SIDES,
         {"timeout", 0, 0, ONE, &typed->timeout, "For one compile or one run (default 60)",
          "SECONDS"}},
        {OPTIONS_SIDES,
         {"memory", 0, 0, ONE, &typed->memory,
          "For one process (default 4); 0 for no limit, as ASan needs", "GIB"}},
        {OPTIONS_SIDES,
         {"jobs", 'j', 0, ONE, &typed->jobs, "Processes at a time (default: the cores available)",
          "N"}},
        {OPTIONS_BASELINE,
         {"baseline", 0, 0, ONE, &typed->baseline, "The file of known findings, which fail no run",
          "FILE"}},
        {OPTIONS_RESULTS,
         {"against", 0, 0, ONE, &typed->against,
          "Fail only where a side behaves otherwise than this one", "NAME"}},
        {OPTIONS_SUITE_FOLDER,
         {"target", 0, 0, MANY, &typed->targets, "The suite's one target (default the host's)",
          "NAME"}},
        {OPTIONS_SUITE_FOLDER,
         {"out", 0, 0, ONE, &typed->out, "The folder for the suite (default crosscall-out)",
          "DIR"}},
        {OPTIONS_OUTPUT,
         {"out", 0, 0, ONE, &typed->out,
          "The folder for findings and reports (default crosscall-out)", "DIR"}},
        {OPTIONS_OUTPUT,
         {"json", 0, 0, ONE, &typed->json, "Also write report.json here; - is standard output",
          "FILE"}},
        {OPTIONS_RESULTS,
         {"no-reduce", 0, 0, FLAG, &typed->no_reduce,
          "Only detect: one finding for each failing function", NULL}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (command->groups & options[i].group)
            g_option_context_add_main_entries(context, (GOptionEntry[]){options[i].entry, {NULL}},
                                              NULL);
}

static void typed_clear(Typed *typed)
{
    char **lists[] = {typed->targets,  typed->compilers, typed->runs,    typed->links,
                      typed->includes, typed->defines,   typed->without, typed->runtimes};
    char *words[] = {typed->jobs,    typed->timeout,   typed->memory, typed->out,   typed->json,
                     typed->only,    typed->variant,   typed->types,  typed->count, typed->time,
                     typed->seed,    typed->suite,     typed->guide,  typed->shard, typed->baseline,
                     typed->against, typed->convention};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_free(words[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Typed, typed_clear)

/* NULL stays NULL. */
static const char *const *keep(Arena *arena, char *const *words)
{
    const char **copy =
        words ? ARENA_NEW(arena, const char *, g_strv_length((char **)words) + 1) : NULL;

    for (unsigned i = 0; words != NULL && words[i] != NULL; i++)
        copy[i] = arena_strdup(arena, words[i]);
    return copy;
}

/* Each of these leaves its result alone if `text` is NULL. */

static bool read_number(const char *option, const char *text, uint64_t least, uint64_t most,
                        uint64_t *number, GError **error)
{
    guint64 parsed = *number;

    if (text != NULL && !g_ascii_string_to_unsigned(text, 10, least, most, &parsed, NULL))
        return FAIL(error, ERROR_INPUT,
                    "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
                    least, most, text);
    *number = parsed;
    return true;
}

static bool read_duration(const char *option, const char *text, double *seconds, GError **error)
{
    static const struct {
        const char *suffix;
        double seconds;
    } UNITS[] = {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    char *end = NULL;

    if (text == NULL)
        return true;
    double number = g_ascii_strtod(text, &end);

    for (size_t i = 0; i < G_N_ELEMENTS(UNITS) && number > 0 && number < 1e6; i++) {
        if (g_str_equal(end, UNITS[i].suffix)) {
            *seconds = number * UNITS[i].seconds;
            return true;
        }
    }
    return FAIL(error, ERROR_INPUT, "%s takes a time such as 30s, 10m or 8h, not '%s'", option,
                text);
}

static bool read_choice(const char *option, const char *text, const char *const *choices,
                        unsigned *index, GError **error)
{
    g_autofree char *all = g_strjoinv(", ", (char **)choices);

    for (unsigned i = 0; text != NULL && choices[i] != NULL; i++) {
        if (g_str_equal(text, choices[i])) {
            *index = i;
            return true;
        }
    }
    return text == NULL ||
           FAIL(error, ERROR_INPUT, "%s cannot be '%s' (the choices are: %s)", option, text, all);
}

static bool read_suite(const char *text, const Suite **suite, GError **error)
{
    g_autoptr(Words) names = suite_names();
    unsigned index = 0;

    if (!read_choice("--suite", text, words_argv(names), &index, error))
        return false;
    *suite = SUITES[index];
    return true;
}

static bool read_features(const Typed *typed, FeatureSet *allowed, GError **error)
{
    g_autofree char *joined = typed->without ? g_strjoinv(",", typed->without) : g_strdup("");
    g_auto(GStrv) names = g_strsplit(joined, ",", 0);
    const char *features[FEATURE_COUNT + 1] = {NULL};
    unsigned dialect = DIALECT_ALL, feature = 0;

    if (!read_choice("--types", typed->types, ARGV("iso", "gnu", "all"), &dialect, error))
        return false;
    *allowed = features_of_dialect((Dialect)dialect);
    for (Feature each = 0; each < FEATURE_COUNT; each++)
        features[each] = FEATURE_BIT(each) & CONVENTION_FEATURES ? NULL : feature_name(each);
    for (char **name = names; *name != NULL; name++) {
        if (!read_choice("--without", g_strstrip(*name), features, &feature, error))
            return false;
        *allowed &= ~FEATURE_BIT(feature);
    }
    return true;
}

static const char *const *targets_with(Arena *arena, Convention convention)
{
    g_autoptr(Words) names = words_new((const char *const[]){NULL});

    for (const Target *const *target = TARGETS; *target != NULL; target++)
        if (target_has_convention(*target, convention))
            WORDS_ADD(names, (*target)->name);
    return keep(arena, (char **)names->pdata);
}

/* With no --target, another convention than the default chooses the targets that have it. */
static bool read_convention(const char *text, Options *options, GError **error)
{
    const char *names[CONVENTION_COUNT + 1] = {NULL};
    Wishes *wishes = &options->wishes;
    unsigned convention = CONVENTION_DEFAULT;

    for (Convention each = 0; each < CONVENTION_COUNT; each++)
        names[each] = convention_name(each);
    if (!read_choice("--convention", text, names, &convention, error))
        return false;
    if (convention == CONVENTION_DEFAULT)
        return true;
    if (wishes->suite != &CALL_SUITE)
        return FAIL(error, ERROR_INPUT, "--convention %s does not go with --suite %s", text,
                    wishes->suite->name);
    if (wishes->targets == NULL)
        wishes->targets = targets_with(options->arena, convention);
    for (const char *const *name = wishes->targets; *name != NULL; name++)
        if (target_find(*name) == NULL || !target_has_convention(target_find(*name), convention))
            return FAIL(error, ERROR_INPUT, "--convention %s does not go with --target %s", text,
                        *name);
    options->fuzzing.allowed |= convention_features(convention);
    return true;
}

/* Schedulers count from 0 or from 1, so shard N is shard 0. */
static bool read_shard(const char *text, Fuzzing *fuzzing, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "1/1", "/", 0);
    uint64_t shard = 0, count = 0;

    if (g_strv_length(parts) != 2 || !read_number("", parts[1], 1, MAX_SHARDS, &count, NULL) ||
        !read_number("", parts[0], 0, count, &shard, NULL))
        return FAIL(error, ERROR_INPUT, "--shard takes I/N with I up to N, such as 2/8, not '%s'",
                    text);
    fuzzing->shard = (unsigned)(shard % MAX(count, 1));
    fuzzing->shard_count = (unsigned)count;
    return true;
}

static const char *const *header_flags(Arena *arena, const Typed *typed)
{
    g_autoptr(Words) flags = words_new((const char *const[]){NULL});

    for (char **folder = typed->includes; folder != NULL && *folder != NULL; folder++)
        WORDS_ADD(flags, "-I", *folder);
    for (char **macro = typed->defines; macro != NULL && *macro != NULL; macro++)
        WORDS_ADD(flags, "-D", *macro);
    return keep(arena, (char **)flags->pdata);
}

/* GLib counts those of the machine, of which a scheduler may have given us few. */
static unsigned available_cores(void)
{
    cpu_set_t cores;

    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores)
                                                           : g_get_num_processors();
}

static bool interpret(Arena *arena, const Typed *typed, Options *options, GError **error)
{
    uint64_t jobs = available_cores(), memory_gib = DEFAULT_MEMORY_GIB;
    unsigned guide = 0;

    *options = (Options){
        .arena = arena,
        .wishes = {SUITES[0], keep(arena, typed->targets), keep(arena, typed->compilers),
                   keep(arena, typed->runs), keep(arena, typed->links),
                   arena_strdup(arena, typed->against),
                   .verifies_features = typed->baseline != NULL || typed->against != NULL,
                   .expands_selectors = typed->selectors, .runtimes = keep(arena, typed->runtimes)},
        .limits = {DEFAULT_TIMEOUT_S},
        .out = typed->out ? arena_strdup(arena, typed->out) : "crosscall-out",
        .json = arena_strdup(arena, typed->json),
        .baseline = arena_strdup(arena, typed->baseline),
        .fuzzing.takes_shipped_corpus = !typed->no_shipped_corpus,
        .reduces = !typed->no_reduce,
        .header_flags = header_flags(arena, typed),
        .only = arena_strdup(arena, typed->only),
        .variant = arena_strdup(arena, typed->variant),
        .has_seed = typed->seed != NULL,
    };
    bool is_valid =
        read_number("--jobs", typed->jobs, 1, MAX_JOBS, &jobs, error) &&
        read_number("--count", typed->count, 1, UINT32_MAX, &options->fuzzing.count, error) &&
        read_number("--seed", typed->seed, 0, INT64_MAX, &options->seed, error) &&
        read_duration("--time", typed->time, &options->fuzzing.time_s, error) &&
        read_duration("--timeout", typed->timeout, &options->limits.timeout_s, error) &&
        read_number("--memory", typed->memory, 0, UINT16_MAX, &memory_gib, error) &&
        read_suite(typed->suite, &options->wishes.suite, error) &&
        read_choice("--guide", typed->guide, ARGV("libfuzzer", "none"), &guide, error) &&
        read_shard(typed->shard, &options->fuzzing, error) &&
        read_features(typed, &options->fuzzing.allowed, error) &&
        read_convention(typed->convention, options, error);

    options->fuzzing.is_guided = guide == 0;
    options->wishes.is_iso_only = features_dialect(options->fuzzing.allowed) == DIALECT_ISO;
    options->jobs = (unsigned)jobs;
    options->limits.memory_bytes = memory_gib << 30;
    options->reading_limits =
        (Limits){MAX(READING_LIMITS.timeout_s, typed->timeout ? options->limits.timeout_s : 0),
                 typed->memory ? options->limits.memory_bytes : READING_LIMITS.memory_bytes};
    return is_valid;
}

/* GLib knows no -Ifolder or -DNAME, which is how people write them. */
static char **split_attached(char *const *argv)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    for (; *argv != NULL; argv++) {
        bool is_attached =
            (*argv)[0] == '-' && strlen(*argv) > 2 && strchr("IDj", (*argv)[1]) != NULL;

        if (is_attached)
            g_strv_builder_add(words, (char[]){'-', (*argv)[1], '\0'});
        g_strv_builder_add(words, *argv + (is_attached ? 2 : 0));
    }
    return g_strv_builder_end(words);
}

bool options_parse(Arena *arena, const Command *command, char **argv, Options *options,
                   GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_auto(GStrv) words = split_attached(argv);
    g_autoptr(GError) cause = NULL;
    g_auto(Typed) typed = {NULL};

    g_set_prgname(arena_printf(arena, "crosscall %s", command->name));
    g_option_context_set_summary(context, command->summary);
    add_entries(arena, context, command, &typed);
    if (!g_option_context_parse_strv(context, &words, &cause))
        return FAIL(error, ERROR_INPUT, "%s (see `crosscall %s --help`)", cause->message,
                    command->name);
    if (typed.variant != NULL && (typed.compilers != NULL || typed.selectors))
        return FAIL(error, ERROR_INPUT,
                    "--variant does not go with %s: a side's own flags choose its variant",
                    typed.compilers ? "-c" : "--selectors");
    if (!interpret(arena, &typed, options, error))
        return false;
    options->operands = keep(arena, words + 1 + (g_strcmp0(words[1], "--") == 0));
    if (*command->operands == '\0' && *options->operands != NULL)
        return FAIL(error, ERROR_INPUT, "unexpected '%s' (see `crosscall %s --help`)",
                    *options->operands, command->name);
    return *command->operands == '\0' || *options->operands != NULL ||
           FAIL(error, ERROR_INPUT, "usage: crosscall %s %s", command->name, command->operands);
}
