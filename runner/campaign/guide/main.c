/* crosscall-guide: libFuzzer over cases, with their lowering as its coverage. It starts at a coarse
 * level, and goes to the next when new points get scarce. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "runner/campaign/guide/messages.h"

enum {
    COUNTERS = 1 << 16,
    /* A level is done when this many tries give fewer cases than that. */
    WINDOW_TRIES = 10000,
    WINDOW_CASES = 40,
    MAX_CASES = 30000, /* libFuzzer keeps them all */
};

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed);

/* libFuzzer clears these before each test, and reads them after it. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t counters[COUNTERS];

/* Its callbacks take no context. */
static struct {
    const Suite *suite;
    const Target *target;
    Briefing briefing;
    Order order;
    /* libFuzzer does not say which inputs it keeps, so this mirrors what it has seen. */
    bool is_seen[COUNTERS];
    Level level;
    bool is_mutant; /* the input under test, and not a seed */
    uint64_t mutations;
    unsigned tries, cases, all_cases;
} guide = {.level = LEVEL_PARTS};

static size_t receive(void *packet, size_t size)
{
    ssize_t received = recv(STDIN_FILENO, packet, size, 0);

    if (received <= 0)
        _Exit(EXIT_SUCCESS);
    return (size_t)received;
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

    (void)argc, (void)argv;
    /* They are for the campaign, which then closes our input. */
    for (size_t i = 0; i < G_N_ELEMENTS(STOP_SIGNALS); i++)
        signal(STOP_SIGNALS[i], SIG_IGN);
    receive(&guide.briefing, sizeof guide.briefing);
    guide.suite = suite_find(guide.briefing.suite);
    guide.target = target_find(guide.briefing.target);
    if (guide.target == NULL) {
        guide.briefing.facts = target_received(&guide.briefing.facts, guide.briefing.target);
        guide.target = &guide.briefing.facts;
    }
    return 0;
}

static const Case *decode(Arena *arena, const uint8_t *data, size_t size)
{
    Code code;

    if (size == 0)
        return NULL;
    code.size = MIN(size, sizeof code.bytes);
    memcpy(code.bytes, data, code.size);
    return guide.suite->decode(arena, guide.target, &code, "f");
}

/* In place of the seed that libFuzzer gives a mutator, which matters only for repeating a run. */
static Random next_random(void)
{
    return random_stream(HASH(guide.briefing.seed, guide.briefing.stream), guide.mutations++);
}

static size_t mutate(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                     uint8_t *out, size_t max_size)
{
    g_autoptr(Arena) arena = arena_new();

    /* The seeds come in as mutants would, so that they need no files. */
    guide.is_mutant = guide.briefing.seed_count == 0;
    if (!guide.is_mutant) {
        guide.briefing.seed_count--;
        return receive(out, max_size);
    }
    if (guide.order.case_count == 0)
        receive(&guide.order, sizeof guide.order);
    const Case *parent = decode(arena, data, size), *donor = decode(arena, other, other_size);
    const Case *mutant = NULL;
    Code code;

    while (mutant == NULL || !guide.suite->encode(mutant, &code) || code.size > max_size)
        mutant = guide.suite->mutate(arena, guide.target, guide.briefing.allowed, next_random(),
                                     parent, donor);
    memcpy(out, code.bytes, code.size);
    return code.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    (void)seed;
    return mutate(data, size, NULL, 0, data, max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed)
{
    (void)seed;
    return mutate(data, size, other, other_size, out, max_size);
}

static void pace(void)
{
    if (++guide.tries < WINDOW_TRIES && guide.cases < WINDOW_CASES)
        return;
    if (guide.all_cases >= MAX_CASES || (guide.cases < WINDOW_CASES && guide.level == LEVEL_WHOLE))
        _Exit(EXIT_SUCCESS);
    guide.level += guide.cases < WINDOW_CASES;
    guide.tries = guide.cases = 0;
}

/* False if it is left out. */
static bool pass_on(const Case *subject, const uint8_t *data, size_t size)
{
    if (is_avoided(guide.suite, guide.target, guide.order.patterns, guide.order.pattern_count,
                   subject, next_random()))
        return false;
    if (send(STDIN_FILENO, data, size, MSG_NOSIGNAL) < 0)
        _Exit(EXIT_SUCCESS);
    guide.order.case_count--;
    guide.cases++;
    guide.all_cases++;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    const Case *subject = decode(arena, data, size);
    static Coverage coverage;
    /* With few features allowed, the seeds may cover everything. */
    bool is_new = guide.all_cases == 0;

    counters[0] = 1; /* libFuzzer will not start if its first input covers nothing */
    if (subject == NULL)
        return 0;
    if (guide.is_mutant)
        pace();
    coverage.level = guide.level;
    coverage.count = 0;
    for (unsigned i = 0; i < guide.target->variant_count; i++)
        if (guide.briefing.variants >> i & 1)
            guide.suite->cover((Scope){guide.target, &guide.target->variants[i]}, subject,
                               &coverage);
    /* Points that share a counter hide each other, so each stream pairs them differently. */
    for (unsigned i = 0; i < coverage.count; i++) {
        coverage.points[i] =
            HASH(coverage.points[i], guide.briefing.seed, guide.briefing.stream) % COUNTERS;
        is_new |= !guide.is_seen[coverage.points[i]];
    }
    if (is_new && guide.is_mutant && !pass_on(subject, data, size))
        return 0;
    for (unsigned i = 0; i < coverage.count; i++)
        counters[coverage.points[i]] = guide.is_seen[coverage.points[i]] = true;
    return 0;
}
