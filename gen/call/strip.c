/* A signature without the traits of a known cause, to see whether it fails for another. */
#include <string.h>

#include "gen/call/draft.h"
#include "gen/call/order.h"
#include "gen/call/shrink_type.h"
#include "gen/call/traits.h"
#include "gen/call/valid.h"

/* An edit can move another value onto an edge, so one pass may not do. */
enum { MAX_PASSES = 4 };

static int count_shared(Traits a, Traits b)
{
    return __builtin_popcountll(a.features & b.features) +
           __builtin_popcountll(a.shapes & b.shapes);
}

/* The edit that loses the rarest of the features, or else any of the shapes, and least else.
 * It gains no trait, since a failure that it brought about would not be the original's. */
static const Type *least_edit(Arena *arena, Layouts *layouts, const Type *type, Traits traits)
{
    FeatureSet features = traits.features & ~(HAS(VARARGS) | CONVENTION_FEATURES);
    Traits own = type_traits(layouts, type);
    Traits unwanted = features ? (Traits){FEATURE_BIT(features_rarest(features)), 0}
                               : (Traits){0, traits.shapes & (SHAPE_RESULT - 1)};
    g_autoptr(GPtrArray) edited = g_ptr_array_new();
    const char *best_key = "";
    const Type *best = NULL;

    shrink_type(arena, layouts, type, edited);
    for (unsigned i = 0; i < edited->len; i++) {
        const Type *other = edited->pdata[i];
        Traits kept = type_traits(layouts, other);

        if (!type_is_passable(other) || !traits_include(own, kept) ||
            traits_include(kept, unwanted))
            continue;
        const char *key = arena_printf(arena, "%03d%03d%s", count_shared(kept, traits),
                                       count_shared(kept, own), type_key(arena, other));

        if (strcmp(key, best_key) > 0) {
            best_key = key;
            best = other;
        }
    }
    return best;
}

static const Signature *strip_once(Arena *arena, Layouts *layouts, Scope scope,
                                   const Signature *signature, Traits traits, Stripping how)
{
    const Placement *placement = place_or_guess(arena, layouts, scope.variant, signature);
    Profile profile = signature_profile(arena, layouts, signature, placement);
    Draft draft = {.form = signature->form, .convention = signature->convention};
    bool has_any = false;

    for (unsigned i = 0; i < signature->value_count; i++) {
        const Type *type = signature->values[i].type;

        if (!traits_include(profile.parts[i], traits)) {
            draft_add_values(&draft, signature, i, i + 1);
            continue;
        }
        has_any = true;
        if (i >= signature->first_variadic)
            draft_start_variadic(&draft);
        type = how == STRIP_LEAST ? least_edit(arena, layouts, type, traits) : NULL;
        if (type != NULL || i == RESULT)
            draft_add(&draft, type ? type : &VOID_TYPE, 1);
        if (type == NULL)
            draft_add_fillers(arena, &draft, scope.target, placement->values[i].before,
                              cursor_after(placement, i));
    }
    if (signature->is_variadic)
        draft_start_variadic(&draft);
    return has_any ? draft_finish(arena, &draft, signature->name) : signature;
}

const Case *call_strip(Arena *arena, Scope scope, const Case *subject, Traits traits, Stripping how)
{
    g_autoptr(Layouts) layouts = layouts_new(scope.target);
    const Signature *signature = signature_of(subject);
    bool needs_form =
        traits.shapes & FORM_SHAPES && profile_has(call_profile(arena, scope, subject), traits);
    const Case *without_form =
        needs_form ? case_of(signature_in_form(arena, signature, FORM_POINTER)) : NULL;

    if (needs_form && how == STRIP_LEAST)
        return without_form;
    for (unsigned pass = 0; pass < MAX_PASSES && signature != NULL; pass++) {
        const Signature *stripped = strip_once(arena, layouts, scope, signature, traits, how);

        if (stripped == signature)
            return case_of(signature);
        signature = stripped;
    }
    return without_form;
}
