/* The command line. Each command takes some groups of options. */
#pragma once

#include "runner/campaign/campaign.h"
#include "runner/toolchain/wishes.h"

typedef enum {
    OPTIONS_TARGET = 1 << 0,
    OPTIONS_SIDES = 1 << 1,
    OPTIONS_RESULTS = 1 << 2,
    OPTIONS_HEADER = 1 << 3,
    OPTIONS_GENERATOR = 1 << 4,
    OPTIONS_CAMPAIGN = 1 << 5,
    OPTIONS_VARIANT = 1 << 6,
    OPTIONS_OUTPUT = 1 << 7,
    OPTIONS_BASELINE = 1 << 8,
    OPTIONS_SUITE_FOLDER = 1 << 9,
    OPTIONS_SUITE = 1 << 10,
} OptionGroups;

typedef struct {
    Arena *arena;
    const char *const *operands; /* NULL-terminated */
    Wishes wishes;
    unsigned jobs;
    Limits limits;         /* on a child */
    Limits reading_limits; /* on reading one header */

    const char *out, *json, *baseline;
    bool reduces;

    const char *const *header_flags;
    const char *only;
    const char *variant;

    Fuzzing fuzzing;
    bool has_seed;
    uint64_t seed;
} Options;

typedef enum { STATUS_CLEAN, STATUS_FINDINGS, STATUS_BAD_INPUT, STATUS_BROKEN } Status;

typedef struct {
    const char *name;
    const char *operands; /* as the help shows them; empty if it takes none */
    const char *summary;
    OptionGroups groups;
    /* With an error set, it returns STATUS_FINDINGS or leaves the status to the error's code. */
    Status (*run)(const Options *options, GError **error);
} Command;

extern const Command FUZZ_COMMAND, CHECK_COMMAND, EXPLAIN_COMMAND, GEN_COMMAND, EMIT_COMMAND,
    ACCEPT_COMMAND, MERGE_COMMAND, DOCTOR_COMMAND;

/* `argv` starts at the command's name. Prints the help and exits if that is asked for. */
bool options_parse(Arena *arena, const Command *command, char **argv, Options *options,
                   GError **error);
