/* One run of a side's compiler, and what to make of how it ended. */
#pragma once

#include "runner/toolchain/side.h"
#include "runner/toolchain/words.h"

typedef enum { COMPILED, COMPILE_REJECTED, COMPILE_CRASHED, COMPILE_HUNG, COMPILE_INVALID } Verdict;

/* A fault of a module that lies within one item, and so does not keep the module from running. */
typedef struct {
    unsigned item;
    const char *message;
} Flaw;

struct Compilation {
    Verdict verdict;
    const char *message; /* one line, free of paths and generated names */
    const char *log;
    const char *remarks; /* on its selector's fallbacks, which are not in the log; or NULL */
    const Flaw *flaws;
    unsigned flaw_count;
};

/* ".o", or ".s" for a compiler that gives only assembly. */
const char *side_output_suffix(const Side *side);
/* The side's own command, with nothing of ours but the files. */
Words *side_command(Arena *arena, const Side *side, const char *source, const char *output);
/* Prints its assembly, if its family has a way. */
Words *side_listing_command(Arena *arena, const Side *side, const char *source);
/* A side that gives assembly also answers for whether it assembles. */
bool side_compile(Host *host, Arena *arena, const Side *side, const char *source,
                  const char *object, Compilation *compilation, GError **error);
