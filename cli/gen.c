#include <inttypes.h>

#include "cli/session.h"
#include "gen/call/call.h"
#include "gen/call/valid.h"
#include "signature/print.h"

enum { DEFAULT_SEED = 1, BLOCK_CASES = 512, BLOCKS_AHEAD = 2 };

/* The first target's sizes steer the generator; a header for several must suit them all. */
static bool suits_others(const GPtrArray *targets, const Signature *signature)
{
    for (unsigned i = 1; i < targets->len; i++) {
        g_autoptr(Layouts) layouts = layouts_new(targets->pdata[i]);

        if (!signature_is_valid(layouts, signature))
            return false;
    }
    return true;
}

/* A stretch of the sequence, which is made on its own thread while an earlier one is printed. */
typedef struct {
    const GPtrArray *targets;
    FeatureSet allowed;
    uint64_t seed, first;
    Arena *arena;
    GThread *thread;
    const Signature *signatures[BLOCK_CASES];
    unsigned count;
} Block;

static void *fill_block(void *data)
{
    Block *block = data;

    for (uint64_t index = block->first; index < block->first + BLOCK_CASES; index++) {
        const Signature *signature = signature_of(call_generate(
            block->arena, block->targets->pdata[0], block->allowed, block->seed, index));

        if (suits_others(block->targets, signature))
            block->signatures[block->count++] = signature;
    }
    return NULL;
}

static Block *block_start(Block model, uint64_t number)
{
    Block *block = g_memdup2(&model, sizeof model);

    block->first = number * BLOCK_CASES;
    block->arena = arena_new();
    block->thread = g_thread_new("gen", fill_block, block);
    return block;
}

static void block_free(void *data)
{
    Block *block = data;

    g_clear_pointer(&block->thread, g_thread_join);
    arena_free(block->arena);
    g_free(block);
}

static bool print_blocks(Block model, uint64_t count, GError **error)
{
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(block_free);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(text, NAMES_OURS);

    g_string_printf(text, "/* %" PRIu64 " random signatures from crosscall, seed %" PRIu64 ". */\n",
                    count, model.seed);
    for (uint64_t started = 0; count > 0; g_ptr_array_remove_index(blocks, 0)) {
        while (blocks->len <= MIN(BLOCKS_AHEAD, count / BLOCK_CASES))
            g_ptr_array_add(blocks, block_start(model, started++));
        Block *block = blocks->pdata[0];

        g_thread_join(g_steal_pointer(&block->thread));
        for (unsigned i = 0; i < block->count && count > 0; i++, count--)
            printer_signature(printer, block->signatures[i]);
        printer_forget_types(printer);
        if (!write_output(text->str, error))
            return false;
        g_string_truncate(text, 0);
    }
    return true;
}

static Status gen(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    Block model = {targets, options->fuzzing.allowed,
                   options->has_seed ? options->seed : DEFAULT_SEED};

    if (options->fuzzing.count == 0) {
        (void)FAIL(error, ERROR_INPUT, "usage: crosscall gen --count N [--seed S]");
        return STATUS_BAD_INPUT;
    }
    if (!targets_wished(&options->wishes, targets, error))
        return STATUS_BAD_INPUT;
    return print_blocks(model, options->fuzzing.count, error) ? STATUS_CLEAN : STATUS_BROKEN;
}

const Command GEN_COMMAND = {
    "gen",
    "",
    "Print random signatures as a C header, one prototype a line.",
    OPTIONS_GENERATOR | OPTIONS_TARGET,
    gen,
};
