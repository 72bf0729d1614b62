#include "gen/dispatch/dispatch.h"

static const Hierarchy PLAINEST = {.name = "crosscall_plainest", .class_count = 1};

/* Those that are installed. With none, the first is asked for, so that its package is named. */
static const char *const *default_sides(Arena *arena, const Target *target)
{
    const char *cross = JOIN(arena, target->triple, "-");
    const char *prefix = is_on_path(JOIN(arena, cross, "gcc")) ? cross : "";
    const char *programs[] = {JOIN(arena, prefix, "g++"), newest_program(arena, "clang++"),
                              JOIN(arena, prefix, "gfortran"), newest_program(arena, "flang")};
    const char **sides = ARENA_NEW(arena, const char *, 2 * G_N_ELEMENTS(programs) + 1);

    sides[0] = programs[0];
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(programs); i++) {
        if (is_on_path(programs[i])) {
            sides[count++] = JOIN(arena, programs[i], " -O0");
            sides[count++] = JOIN(arena, programs[i], " -O2");
        }
    }
    return sides;
}

static const Case *copy(Arena *arena, const Case *subject)
{
    return hierarchy_case(arena, hierarchy_of(subject));
}

static const char *name_of(const Case *subject)
{
    return hierarchy_of(subject)->name;
}

static FeatureSet features(const Case *subject)
{
    FeatureSet all = 0;

    for (unsigned i = 0; i < hierarchy_of(subject)->method_count; i++)
        all |= method_features(&hierarchy_of(subject)->methods[i]);
    return all;
}

static const Case *with_canonical_names(Arena *arena, const Case *subject)
{
    Hierarchy hierarchy = *hierarchy_of(subject);

    hierarchy.name = "h";
    return hierarchy_case(arena, &hierarchy);
}

static const Script *script(Arena *arena, const Target *target, const Case *const *cases,
                            unsigned count)
{
    return (const Script *)ARENA_DUP(arena, DispatchScript,
                                     (&(DispatchScript){target, cases, count}), 1);
}

static const Emitter *emitter(Language language)
{
    static const Emitter FORTRAN = {
        .features = HAS(FLOATS) | HAS(STRUCTS),
        .trivial_source = "subroutine works()\nend subroutine\n",
        .emit_probe = emit_no_probe,
        .emit_source = dispatch_emit_fortran,
        .manners = (Manners)(FILLS_TABLES | SHARES_NAMES | SPEAKS_FORTRAN),
        .pairs_by_family = true,
        .needs_runtime = true,
        .case_weight = 2,
    };
    static const Emitter CXX = {
        .features = HAS(FLOATS) | HAS(STRUCTS),
        .trivial_source = "struct works { int a = 0; };\n",
        .emit_probe = emit_no_probe,
        .emit_source = dispatch_emit_cxx,
        .manners = (Manners)(SHARES_NAMES | SPEAKS_CXX),
    };

    return language == LANGUAGE_FORTRAN ? &FORTRAN : language == LANGUAGE_CXX ? &CXX : NULL;
}

const Suite DISPATCH_SUITE = {
    .name = "dispatch",
    .suffix = ".hierarchy",
    .fence = "text",
    .no_engine =
        "the language says what must happen, but not whose tables and descriptors are right",
    .default_sides = default_sides,
    .shape_names = DISPATCH_SHAPE_NAMES,
    .stress_case = (const Case *)&PLAINEST,
    .generate = dispatch_generate,
    .copy = copy,
    .name_of = name_of,
    .features = features,
    .print = dispatch_print,
    .parse = dispatch_parse,
    .script = script,
    .emit_plan = dispatch_emit_plan,
    .emitter = emitter,
    .shrink = dispatch_shrink,
    .with_canonical_names = with_canonical_names,
    .profile = dispatch_profile,
    .needs = dispatch_needs,
    .essence = all_are_essential,
    .strip = dispatch_strip,
    .describe = dispatch_describe,
    .quiz_rule = dispatch_rule,
    .topic = dispatch_topic,
    .reproduce = dispatch_reproduce,
};
