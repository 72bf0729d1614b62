#include "gen/call/observation.h"

#include <stdio.h>
#include <string.h>

#include "gen/call/path.h"

/* The driver probes no larger value. */
enum { MAX_OBSERVED_BYTES = 2048 };

typedef struct {
    unsigned side, role, value, offset, size, location, pointee;
} Run;

static Spot spot_in(const Run *run, unsigned byte)
{
    unsigned delta = byte - run->offset;

    return run->pointee ? (Spot){true, run->location, run->pointee + delta}
                        : (Spot){true, run->location + delta, 0};
}

/* A writer leaves stale copies. From the likeliest to be the real one; of equals, the first run,
 * which on the stack is the lowest. */
typedef enum { WHERE_IT_READS, WHERE_ENGINE_READS, IN_REGISTER, BEHIND_REGISTER, ON_STACK } Rank;

static Rank rank_of(const Evidence *evidence, const Observation *observation, const Run *run,
                    unsigned byte)
{
    int engine = evidence->sides[run->side].engine;
    Spot spot = spot_in(run, byte);

    if (spots_equal(spot, observation->sides[run->side].values[run->value].spots[ROLE_READS][byte]))
        return WHERE_IT_READS;
    if (engine >= 0 &&
        spots_equal(spot, observation->sides[engine].values[run->value].spots[ROLE_READS][byte]))
        return WHERE_ENGINE_READS;
    return run->location >= IMAGE_BYTES ? ON_STACK : run->pointee ? BEHIND_REGISTER : IN_REGISTER;
}

static void choose_writes(const Evidence *evidence, Observation *observation, const GArray *runs)
{
    for (Rank wanted = WHERE_IT_READS; wanted <= ON_STACK; wanted++) {
        for (unsigned i = 0; i < runs->len; i++) {
            const Run *run = &g_array_index(runs, Run, i);
            Spot *spots = observation->sides[run->side].values[run->value].spots[ROLE_WRITES];

            for (unsigned byte = run->offset; byte < run->offset + run->size; byte++)
                if (!spots[byte].is_known && rank_of(evidence, observation, run, byte) == wanted)
                    spots[byte] = spot_in(run, byte);
        }
    }
}

static void read_run(const Evidence *evidence, Observation *observation, const char *line,
                     GArray *writes)
{
    Run run = {0};
    bool is_place = sscanf(line, "place %*u %u %u %u %u %u %u %u", &run.side, &run.role, &run.value,
                           &run.offset, &run.size, &run.location, &run.pointee) == 7;

    if (!is_place && sscanf(line, "significant %*u %u %u %u %u", &run.side, &run.value, &run.offset,
                            &run.size) != 4)
        return;
    if (run.side >= evidence->side_count || run.role >= ROLE_COUNT ||
        run.value >= signature_of(evidence->subject)->value_count ||
        (uint64_t)run.offset + run.size > MAX_OBSERVED_BYTES)
        return;
    SeenValue *value = &observation->sides[run.side].values[run.value];

    observation->sides[run.side].has_role[run.role] |= is_place;
    if (!is_place) {
        memset(value->is_significant + run.offset, true, run.size);
        value->size_bytes = MAX(value->size_bytes, run.offset + run.size);
    } else if (run.role == ROLE_WRITES) {
        g_array_append_val(writes, run);
    } else {
        for (unsigned byte = run.offset; byte < run.offset + run.size; byte++)
            value->spots[run.role][byte] = spot_in(&run, byte);
    }
}

/* A side with no callee does one thing with each value, which then stands for both roles. */
static void read_only_calls(const Evidence *evidence, Observation *observation, const char *line)
{
    unsigned side = 0;

    if (sscanf(line, "only_calls %*u %u", &side) != 1 || side >= evidence->side_count)
        return;
    SeenValue *values = observation->sides[side].values;

    values[RESULT].spots[ROLE_WRITES] = values[RESULT].spots[ROLE_READS];
    for (unsigned i = FIRST_ARGUMENT; i < signature_of(evidence->subject)->value_count; i++)
        values[i].spots[ROLE_READS] = values[i].spots[ROLE_WRITES];
}

static void read_fact(Arena *arena, const Evidence *evidence, Observation *observation,
                      const char *line)
{
    const Signature *signature = signature_of(evidence->subject);
    unsigned side = 0, value = 0;
    int length = 0;

    if (sscanf(line, "fact %*u %u %u %n", &side, &value, &length) != 2 ||
        side >= evidence->side_count || value >= signature->value_count)
        return;
    g_auto(GStrv) words = g_strsplit(line + length, " ", 0);

    if (g_strv_length(words) < 2)
        return;
    g_autofree char *path = g_strjoinv(" ", words + 2);
    SeenFact fact = {arena_printf(arena, "%s of %s", fact_name(words[0]),
                                  follow_path(arena, signature, value, words + 2).text),
                     value, (Fact)g_ascii_strtoull(words[0], NULL, 10),
                     *path ? arena_printf(arena, "%s ", path) : "", arena_strdup(arena, words[1])};

    g_array_append_val(observation->sides[side].facts, fact);
}

static SeenSide new_side(Arena *arena, unsigned value_count)
{
    SeenSide side = {.values = ARENA_NEW(arena, SeenValue, value_count),
                     .facts = g_array_new(FALSE, FALSE, sizeof(SeenFact))};

    for (unsigned i = 0; i < value_count; i++) {
        side.values[i].is_significant = ARENA_NEW(arena, bool, MAX_OBSERVED_BYTES);
        for (Role role = 0; role < ROLE_COUNT; role++)
            side.values[i].spots[role] = ARENA_NEW(arena, Spot, MAX_OBSERVED_BYTES);
    }
    return side;
}

Observation observation_read(Arena *arena, const Evidence *evidence)
{
    Observation observation = {ARENA_NEW(arena, SeenSide, evidence->side_count),
                               evidence->side_count};
    g_auto(GStrv) lines = g_strsplit(evidence->observation, "\n", 0);
    g_autoptr(GArray) writes = g_array_new(FALSE, FALSE, sizeof(Run));

    for (unsigned i = 0; i < evidence->side_count; i++)
        observation.sides[i] = new_side(arena, signature_of(evidence->subject)->value_count);
    for (char **line = lines; *line != NULL; line++) {
        read_fact(arena, evidence, &observation, g_strchomp(*line));
        read_run(evidence, &observation, *line, writes);
        read_only_calls(evidence, &observation, *line);
    }
    choose_writes(evidence, &observation, writes);
    return observation;
}

void observation_clear(Observation *observation)
{
    for (unsigned i = 0; i < observation->side_count; i++)
        g_array_unref(observation->sides[i].facts);
}

const Register *spot_register(const Abi *abi, Spot spot)
{
    for (const Register *reg = abi->registers; reg < abi->registers + abi->register_count; reg++)
        if (spot.location >= reg->image_offset &&
            spot.location < reg->image_offset + reg->size_bytes)
            return reg;
    return NULL;
}
