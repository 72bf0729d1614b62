/* What a failure means, in the signature's own names and by the ABI's rules. */
#include "gen/call/observation.h"
#include "gen/call/order.h"
#include "gen/call/path.h"
#include "gen/call/traits.h"

/* The words of a failure's detail that come before its path. */
static unsigned head_length(const Failure *failure)
{
    return failure->symptom == SYMPTOM_LAYOUT ? 3 : 2;
}

/* False if the detail is not what the protocol says. */
static bool locate(Arena *arena, const Signature *signature, const Failure *failure, char **words,
                   Destination *at)
{
    if (g_strv_length(words) < head_length(failure) || failure->value >= signature->value_count)
        return false;
    *at = follow_path(arena, signature, failure->value, words + head_length(failure));
    return true;
}

const char *call_describe(Arena *arena, const Case *subject, const Failure *failure)
{
    g_auto(GStrv) words = g_strsplit(failure->detail, " ", 0);
    Destination at = {0};

    if (!locate(arena, signature_of(subject), failure, words, &at))
        return arena_strdup(arena, failure->detail);
    switch (failure->symptom) {
    case SYMPTOM_LAYOUT:
        return arena_printf(arena, "%s of %s: %s for the caller, %s for the callee",
                            fact_name(words[0]), at.text, words[1], words[2]);
    case SYMPTOM_UPPER_BITS:
        return arena_printf(arena, "%s: sent %s, which the receiver widened to %s", at.text,
                            words[0], words[1]);
    case SYMPTOM_OWN_COPY:
        return arena_printf(arena, "%s: the call changed the sender's own object from %s to %s",
                            at.text, words[0], words[1]);
    default:
        return arena_printf(arena, "%s: sent %s, received %s", at.text, words[0], words[1]);
    }
}

static LayoutRule layout_rule(Arena *arena, const Signature *signature, const Failure *failure)
{
    g_auto(GStrv) words = g_strsplit(failure->detail, " ", 0);
    Destination at = {0};

    if (!locate(arena, signature, failure, words, &at))
        return LAYOUT_RULE_RECORD;
    Fact fact = (Fact)g_ascii_strtoull(words[0], NULL, 10);
    const Type *type = fact >= FACT_OFFSET && at.record != NULL ? at.record : type_bare(at.type);

    if (type->kind == TYPE_ENUM || type->kind == TYPE_BITINT)
        return type->kind == TYPE_ENUM ? LAYOUT_RULE_ENUM : LAYOUT_RULE_BITINT;
    if (!type_is_record(type))
        return LAYOUT_RULE_SCALAR;
    if (fact <= FACT_ALIGN &&
        type->features & (HAS(UNNAMED_BIT_FIELDS) | HAS(ZERO_WIDTH_BIT_FIELDS)))
        return LAYOUT_RULE_UNNAMED_BIT_FIELD;
    return type->features & HAS(BIT_FIELDS) ? LAYOUT_RULE_BIT_FIELD : LAYOUT_RULE_RECORD;
}

static bool is_misplaced(const SeenValue *own, const SeenValue *right, Role role)
{
    for (unsigned byte = 0; byte < right->size_bytes; byte++)
        if (right->is_significant[byte] &&
            !spots_equal(own->spots[role][byte], right->spots[ROLE_READS][byte]))
            return true;
    return false;
}

/* The first value that the compiler was seen to put elsewhere, or else the one that failed. */
static unsigned first_misplaced(const Evidence *evidence, const Failure *failure, unsigned compiler)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(Observation) observation = observation_read(arena, evidence);
    const SeenSide *own = &observation.sides[compiler],
                   *right = &observation.sides[evidence->sides[compiler].engine];
    unsigned count = signature_of(evidence->subject)->value_count;

    for (unsigned i = 0; i < count; i++)
        if (is_misplaced(&own->values[i], &right->values[i], ROLE_READS) ||
            is_misplaced(&own->values[i], &right->values[i], ROLE_WRITES))
            return i;
    return failure->symptom == SYMPTOM_VALUE ? MIN(failure->value, count - 1) : count - 1;
}

/* A misplaced filler is only the victim of a value before it. */
static RuleSet rules_at_stake(Arena *arena, const Evidence *evidence, const Failure *failure)
{
    const Signature *signature = signature_of(evidence->subject);
    unsigned compiler =
        evidence->sides[failure->caller].is_engine ? failure->callee : failure->caller;
    g_autoptr(Layouts) layouts = layouts_new(evidence->target);
    const Placement *placement =
        abi_place(arena, layouts, evidence->sides[compiler].variant, signature);
    unsigned misplaced = first_misplaced(evidence, failure, compiler);
    RuleSet rules = placement->values[misplaced].rules;

    for (unsigned i = 0; i < misplaced && type_is_filler(signature->values[misplaced].type); i++)
        rules |= placement->values[i].rules;
    return rules;
}

const char *call_broken_rule(Arena *arena, const Evidence *evidence, const Failure *failure)
{
    const Abi *abi = target_abi(evidence->target, signature_of(evidence->subject)->convention);

    if (symptom_is_fault(failure->symptom))
        return abi->rules->faults[failure->symptom - SYMPTOM_FAULT];
    switch (failure->symptom) {
    case SYMPTOM_LAYOUT:
        return evidence->target->abi->rules
            ->layout[layout_rule(arena, signature_of(evidence->subject), failure)];
    case SYMPTOM_UPPER_BITS:
        return abi->rules->upper_bits;
    case SYMPTOM_OWN_COPY:
        return abi->rules->own_copy;
    default:
        return abi_deciding_rule(abi, rules_at_stake(arena, evidence, failure));
    }
}

/* The kinds of place in which a side looks for a value's bytes, as bits. */
static unsigned kinds_of_place(const Abi *abi, const SeenValue *value)
{
    enum { UNSEEN = 1, INDIRECT = 2, STACK = 4, GENERAL = 8, OTHER = 16 };
    unsigned kinds = 0;

    for (unsigned byte = 0; byte < value->size_bytes; byte++) {
        Spot spot = value->spots[ROLE_READS][byte];
        const Register *reg = spot_register(abi, spot);

        if (value->is_significant[byte])
            kinds |= !spot.is_known                                       ? UNSEEN
                     : spot.pointee                                       ? INDIRECT
                     : reg == NULL                                        ? STACK
                     : reg < abi->registers + abi->general_register_count ? GENERAL
                                                                          : OTHER;
    }
    return kinds;
}

/* The culprit's role, its convention, any form that it needs, and the kinds of place that each side
 * gives it. */
const char *call_behaviour(Arena *arena, const Evidence *evidence, uint64_t sides)
{
    const Signature *signature = signature_of(evidence->subject);
    unsigned culprit = signature_culprit(signature);
    g_autoptr(Arena) scratch = arena_new();
    g_auto(Observation) observation = observation_read(scratch, evidence);
    g_autoptr(GString) text = g_string_new(culprit == RESULT                     ? "result"
                                           : culprit < signature->first_variadic ? "named"
                                                                                 : "variadic");

    if (signature->convention != CONVENTION_DEFAULT)
        APPEND(text, " ", convention_name(signature->convention));
    if (signature->form != FORM_POINTER)
        APPEND(text, " ", form_name(signature->form));
    for (unsigned i = 0; i < evidence->side_count; i++)
        if (sides >> i & 1 && observation.sides[i].has_role[ROLE_READS])
            g_string_append_printf(
                text, " %s:%u", evidence->sides[i].name,
                kinds_of_place(evidence->target->abi, &observation.sides[i].values[culprit]));
    return arena_strdup(arena, text->str);
}
