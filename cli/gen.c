#include <inttypes.h>

#include "cli/session.h"
#include "gen/call/call.h"
#include "gen/call/valid.h"
#include "signature/print.h"

enum { DEFAULT_SEED = 1, FLUSH_BYTES = 1 << 16 };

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

static Status gen(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(text, NAMES_OURS);
    uint64_t seed = options->has_seed ? options->seed : DEFAULT_SEED;

    if (options->fuzzing.count == 0) {
        (void)FAIL(error, ERROR_INPUT, "usage: crosscall gen --count N [--seed S]");
        return STATUS_BAD_INPUT;
    }
    if (!targets_wished(&options->wishes, targets, error))
        return STATUS_BAD_INPUT;
    g_string_printf(text, "/* %" PRIu64 " random signatures from crosscall, seed %" PRIu64 ". */\n",
                    options->fuzzing.count, seed);
    for (uint64_t index = 0, left = options->fuzzing.count; left > 0; index++) {
        g_autoptr(Arena) arena = arena_new();
        const Signature *signature = signature_of(
            call_generate(arena, targets->pdata[0], options->fuzzing.allowed, seed, index));

        if (!suits_others(targets, signature))
            continue;
        printer_signature(printer, signature);
        printer_forget_types(printer);
        if (--left == 0 || text->len > FLUSH_BYTES) {
            if (!write_output(text->str, error))
                return STATUS_BROKEN;
            g_string_truncate(text, 0);
        }
    }
    return STATUS_CLEAN;
}

const Command GEN_COMMAND = {
    "gen",
    "",
    "Print random signatures as a C header, one prototype a line.",
    OPTIONS_GENERATOR | OPTIONS_TARGET,
    gen,
};
