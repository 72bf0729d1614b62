#include "gen/ir/ir.h"

static const IrFunction PLAINEST = {.name = "crosscall_plainest", .value_count = 1};

/* The first becomes a side for each selector. */
static const char *const *default_sides(Arena *arena, const Target *target)
{
    const char *llc = newest_program(arena, "llc");
    const char *sides[] = {JOIN(arena, llc, " -O0"),
                           JOIN(arena, llc, " -O2 -global-isel=0 -fast-isel=0"), NULL};

    (void)target;
    return ARENA_DUP(arena, const char *, sides, G_N_ELEMENTS(sides));
}

static const char *name_of(const Case *subject)
{
    return function_of(subject)->name;
}

static const Case *with_canonical_names(Arena *arena, const Case *subject)
{
    IrFunction function = *function_of(subject);

    function.name = "f";
    return ir_copy(arena, (const Case *)&function);
}

static const Emitter *emitter(Language language)
{
    static const Emitter IR = {
        .features = HAS(FLOATS) | HAS(STRUCTS) | HAS(POINTERS) | HAS(ARRAYS) | HAS(BOOL) |
                    HAS(INT128) | HAS(FLOAT16) | HAS(FLOAT128) | HAS(VECTORS) | HAS(BF16) |
                    HAS(BITINT) | HAS(WIDE_BITINT),
        .trivial_source = "define ptr @works(ptr %a) { ret ptr %a }\n",
        .emit_probe = emit_no_probe,
        .emit_source = ir_emit_source,
    };

    return language == LANGUAGE_IR ? &IR : NULL;
}

static const char *const FEATURE_TITLES[FEATURE_COUNT] = {
    [FEATURE_BOOL] = "i1",
    [FEATURE_INT128] = "i128",
    [FEATURE_FLOAT16] = "half",
    [FEATURE_FLOAT128] = "fp128",
    [FEATURE_VECTORS] = "a vector",
    [FEATURE_BF16] = "bfloat",
    [FEATURE_BITINT] = "an odd integer width",
    [FEATURE_WIDE_BITINT] = "an integer of over 128 bits",
};

const Suite IR_SUITE = {
    .name = "ir",
    .suffix = ".ll",
    .fence = "llvm",
    .no_engine = "no ABI document covers the types of LLVM IR",
    .default_sides = default_sides,
    .expands_default_sides = true,
    .feature_titles = FEATURE_TITLES,
    .shape_names = IR_SHAPE_NAMES,
    .stress_case = (const Case *)&PLAINEST,
    .generate = ir_generate,
    .copy = ir_copy,
    .name_of = name_of,
    .features = ir_features,
    .print = ir_print,
    .parse = ir_parse,
    .script = ir_script,
    .emit_plan = ir_emit_plan,
    .emitter = emitter,
    .shrink = ir_shrink,
    .with_canonical_names = with_canonical_names,
    .profile = ir_profile,
    .needs = ir_needs,
    .essence = ir_essence,
    .strip = ir_strip,
    .describe = ir_describe,
    .reproduce = ir_reproduce,
};
