/* The coverage of a signature: how the engine lowers each value, crossed with the details of its
 * type that the ABI ignores and a compiler may not. */
#include "gen/call/draft.h"
#include "gen/call/order.h"
#include "gen/call/traits.h"

/* No ABI here puts more in general registers, so past this size the members matter little. */
enum { SMALL_BYTES = 16, WORD_BYTES = 4 };

typedef enum { AS_RESULT, AS_NAMED, AS_NAMED_BEFORE_VARIADIC, AS_VARIADIC } Use;

typedef enum { IN_GENERAL = 1, IN_VECTOR = 2, IN_MEMORY = 4 } Places;

/* Which of the first 4-byte words of a value hold what. */
typedef struct {
    unsigned integer, floating;
    uint64_t widest_bytes; /* of the scalars and vectors in them */
    bool has_half;         /* a floating part that is narrower than a word */
} Words;

typedef struct {
    Coverage *coverage;
    Layouts *layouts;
    Use use;
    Places places;
    bool is_classified; /* by its members, and not by its size alone */
    Words words;
    bool ends_in_padding; /* of 8 bytes or more */
    bool has_misaligned;  /* among the parts so far */
} Walk;

/* Integers are alike whatever their sign and name. */
static uint64_t sort_of(Layouts *layouts, const Type *type)
{
    if (type->kind == TYPE_SCALAR && !type_is_floating(type) && !type_is_boolean(type))
        return HASH(layout_size(layouts, type));
    if (type->kind == TYPE_SCALAR)
        return type->scalar;
    if (type->kind == TYPE_BITINT)
        return HASH(MIN(layout_size(layouts, type), 24), type->is_unsigned,
                    type->count == 8 * layout_size(layouts, type));
    if (type->kind == TYPE_ENUM)
        return HASH(type->features, layout_size(layouts, type) > 4);
    if (type_is_vector(type))
        return HASH(type->element->features, MIN(layout_size(layouts, type), 32),
                    vector_shapes(layouts, type));
    if (type->kind == TYPE_COMPLEX)
        return HASH(type->features, layout_size(layouts, type), 0, 0);
    return HASH(type->kind, layout_size(layouts, type) == 0);
}

/* Coarser than its sort. */
static uint64_t family_of(Layouts *layouts, const Type *type)
{
    if (type->kind == TYPE_SCALAR)
        return HASH(type_is_floating(type), layout_size(layouts, type) > 8);
    if (type_is_vector(type))
        return (vector_shapes(layouts, type) & ODD_VECTOR_SHAPES) != 0;
    if (type->kind == TYPE_ALIGNED)
        return HASH(type->kind, type->align_bytes < layout_of(layouts, type->element)->align_bytes,
                    type->element->kind == TYPE_SCALAR);
    return HASH(type->kind, layout_size(layouts, type) == 0, type->is_flexible,
                (type->features & HAS(PADDING_ONLY)) != 0);
}

static uint64_t head_of(const Type *record)
{
    return HASH(record->kind, record->is_packed, record->is_ms_struct, record->is_transparent,
                record->pack_bytes > 0);
}

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static uint64_t member_family(Layouts *layouts, const Member *member)
{
    return member->is_bit_field ? HASH(member->type->kind == TYPE_ALIGNED
                                           ? 2 + compare(member->type->align_bytes,
                                                         layout_size(layouts, member->type))
                                           : 0,
                                       layout_size(layouts, member->type) > 8, member->is_unnamed,
                                       member->width_bits == 0, 0)
                                : family_of(layouts, member->type);
}

static void add_words(Layouts *layouts, const Type *type, uint64_t offset, Words *words)
{
    const Layout *layout = layout_of(layouts, type);
    const Type *bare = type_bare(type);
    uint64_t end = MIN(offset + layout->size_bytes, SMALL_BYTES);

    if (bare->kind == TYPE_ARRAY) {
        for (uint64_t at = offset; at < end; at += layout_size(layouts, bare->element))
            add_words(layouts, bare->element, at, words);
    } else if (type_is_record(bare)) {
        for (unsigned i = 0; i < bare->member_count; i++)
            if (!bare->members[i].is_bit_field || !bare->members[i].is_unnamed)
                add_words(layouts,
                          bare->members[i].is_bit_field ? type_scalar(SCALAR_CHAR)
                                                        : bare->members[i].type,
                          offset + layout_of(layouts, bare)->offset_bits[i] / 8, words);
    } else {
        unsigned *kind =
            type_shapes(layouts, bare) & SHAPE_FLOATING ? &words->floating : &words->integer;

        for (uint64_t at = offset; at < end; at++)
            *kind |= 1U << at / WORD_BYTES;
        words->widest_bytes = MAX(words->widest_bytes, layout->size_bytes);
        words->has_half |= kind == &words->floating && layout->size_bytes < WORD_BYTES;
    }
}

/* What the rules of layout ask about a member that follows bit `end_bits`. */
static void cover_layout(const Walk *walk, const Type *record, const Member *member,
                         uint64_t end_bits)
{
    const Layout *layout = layout_of(walk->layouts, member->type);
    uint64_t unit_bits = MAX(8 * layout->size_bytes, 1);
    uint64_t start_bits = round_up(end_bits, MAX(8 * member->align_bytes, 1));
    uint64_t attribute =
        member->align_bytes == 0
            ? 0
            : HASH(member->align_spelling, compare(member->align_bytes, layout->align_bytes));
    uint64_t family = member_family(walk->layouts, member);
    bool straddles =
        member->is_bit_field && start_bits % unit_bits + member->width_bits > unit_bits;
    bool fitted = end_bits % unit_bits + member->width_bits <= unit_bits;
    Level level = member->is_bit_field ? LEVEL_PARTS : LEVEL_PAIRS;

    COVER(walk->coverage, LEVEL_PARTS, head_of(record), family, member->is_packed);
    COVER(walk->coverage, level, head_of(record), family, member->is_packed, attribute, straddles,
          straddles && fitted, end_bits % (8 * (uint64_t)layout->align_bytes) != 0);
    if (!member->is_bit_field)
        return;
    /* A compiler may treat such a bit-field as the integer that it could be. */
    bool is_whole = member->width_bits == round_up_to_power_of_2(MAX(member->width_bits, 16));

    COVER(walk->coverage, LEVEL_PARTS, head_of(record), family, is_whole, end_bits == 0,
          record->member_count == 1);
    COVER(walk->coverage, LEVEL_PAIRS, head_of(record), family, attribute, end_bits == 0, unit_bits,
          is_whole);
}

static void cover_type(Walk *walk, const Type *type, uint64_t offset, uint64_t within);

static void cover_neighbours(const Walk *walk, const Type *record, const Member *member,
                             uint64_t offset)
{
    uint64_t family = member_family(walk->layouts, member);
    Words own = {0};

    for (const Member *other = record->members; other < member; other++) {
        COVER(walk->coverage, walk->words.integer == 0 ? LEVEL_PARTS : LEVEL_PAIRS, record->kind,
              family + member_family(walk->layouts, other), walk->places, walk->words.integer == 0,
              walk->words.floating == 0);
        COVER(walk->coverage, LEVEL_WHOLE, record->kind, sort_of(walk->layouts, member->type),
              sort_of(walk->layouts, other->type), family, walk->places);
    }
    if (record->kind != TYPE_UNION || member->is_bit_field)
        return;
    add_words(walk->layouts, member->type, offset, &own);
    COVER(walk->coverage, LEVEL_PARTS, own.integer, own.floating, walk->places,
          walk->words.floating & ~own.floating,
          layout_size(walk->layouts, member->type) == layout_size(walk->layouts, record));
}

static void cover_members(Walk *walk, const Type *record, uint64_t offset, uint64_t within)
{
    const Layout *layout = layout_of(walk->layouts, record);
    uint64_t end_bits = 0;

    for (unsigned i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];
        uint64_t at = offset + layout->offset_bits[i] / 8;

        cover_layout(walk, record, member, end_bits);
        if (walk->is_classified) {
            COVER(walk->coverage, LEVEL_PARTS, within, record->kind,
                  member_family(walk->layouts, member), walk->places == IN_VECTOR, offset % 2,
                  offset % 8 != 0);
            cover_neighbours(walk, record, member, at);
        }
        if (!member->is_bit_field)
            cover_type(walk, member->type, at, record->kind);
        if (record->kind == TYPE_STRUCT)
            end_bits = layout->offset_bits[i] +
                       (member->is_bit_field ? member->width_bits
                                             : 8 * layout_size(walk->layouts, member->type));
    }
}

/* What classification asks about a part: where it lies, and what lies beside it. */
static void cover_part(Walk *walk, const Type *type, uint64_t offset, uint64_t within)
{
    const Layout *layout = layout_of(walk->layouts, type);

    bool is_misaligned = offset % layout->align_bytes != 0;

    if (is_misaligned && !walk->has_misaligned)
        COVER(walk->coverage, LEVEL_PARTS, family_of(walk->layouts, type), within, walk->places);
    walk->has_misaligned |= is_misaligned && !type_is_record(type) && type->kind != TYPE_ARRAY;
    if (!walk->has_misaligned)
        COVER(walk->coverage, LEVEL_PARTS, sort_of(walk->layouts, type), offset % 8 != 0,
              offset % 8 + layout->size_bytes > 8, walk->places, walk->ends_in_padding);
    COVER(walk->coverage, LEVEL_PAIRS, sort_of(walk->layouts, type), within, walk->places,
          offset % 8, is_misaligned);
}

/* `within` is the kind of the type that holds it. */
static void cover_type(Walk *walk, const Type *type, uint64_t offset, uint64_t within)
{
    COVER(walk->coverage, LEVEL_PARTS, sort_of(walk->layouts, type), within == TYPE_VOID,
          walk->use == AS_RESULT, walk->use == AS_VARIADIC);
    if (walk->is_classified && within != TYPE_VOID)
        cover_part(walk, type, offset, within);
    if (type_is_record(type)) {
        cover_members(walk, type, offset, within);
    } else if (type->kind == TYPE_ARRAY) {
        for (unsigned i = 0; i < MIN(type->count, 2); i++)
            cover_type(walk, type->element, offset + i * layout_size(walk->layouts, type->element),
                       HASH(type->kind, i));
    } else if (type_bare(type) != type) {
        COVER(walk->coverage, LEVEL_PARTS, type->kind, family_of(walk->layouts, type->element),
              walk->places,
              layout_size(walk->layouts, type) == layout_size(walk->layouts, type->element));
        cover_type(walk, type->element, offset, type->kind);
    }
}

static Places places_of(const Abi *abi, const ValuePlacement *value)
{
    Places places = value->edges & EDGE_IN_MEMORY || value->is_by_reference ? IN_MEMORY : 0;

    for (unsigned i = 0; abi != NULL && i < value->piece_count; i++)
        if (value->pieces[i].reg != NULL)
            places |= value->pieces[i].reg < abi->registers + abi->general_register_count
                          ? IN_GENERAL
                          : IN_VECTOR;
    return places;
}

static uint64_t lowest_bit(uint64_t bits)
{
    return bits & -bits;
}

/* A fault shows best in a type with little else in it: another oddity may send the type to memory,
 * fail for its own reason, or keep a compiler from taking part. So odder types count later. */
static Level level_of(const Type *type)
{
    int oddities = __builtin_popcountll(type->features & ~features_foundations(type->features) &
                                        ~ORDINARY_FEATURES);

    return oddities <= 2 ? LEVEL_PARTS : oddities == 3 ? LEVEL_PAIRS : LEVEL_WHOLE;
}

static void cover_value(Walk *walk, const Type *type, const ValuePlacement *value)
{
    Traits traits = type_traits(walk->layouts, type);
    unsigned align_bytes = layout_of(walk->layouts, type)->align_bytes;
    uint64_t position =
        HASH(walk->use, value->edges,
             placement_is_on_stack(value) ? value->before.stack_bytes % 16
                                          : walk->places & IN_GENERAL && value->before.general % 2);
    Coverage *coverage = walk->coverage;

    for (RuleSet rules = value->rules; rules != 0; rules &= rules - 1)
        COVER(coverage, LEVEL_RULES, lowest_bit(rules), walk->use);
    for (FeatureSet rest = traits.features; rest != 0; rest &= rest - 1)
        COVER(coverage, LEVEL_RULES, lowest_bit(rest), walk->places);
    if (level_of(type) > coverage->level)
        return;
    for (FeatureSet rest = traits.features; rest != 0; rest &= rest - 1) {
        COVER(coverage, LEVEL_PARTS, lowest_bit(rest), walk->use, value->edges);
        COVER(coverage, LEVEL_PAIRS, lowest_bit(rest), walk->places, position);
        for (RuleSet rules = value->rules; rules != 0; rules &= rules - 1)
            COVER(coverage, LEVEL_PAIRS, lowest_bit(rules), lowest_bit(rest));
    }
    COVER(coverage, LEVEL_PARTS, position, walk->places, walk->words.integer == 0,
          walk->words.widest_bytes > 8, CLAMP(align_bytes, 8, 32),
          align_bytes < 8 && traits.shapes & SHAPE_RECORD,
          CLAMP(round_up_to_power_of_2(value->size_bytes), 8, 32));
    if (walk->is_classified && walk->words.floating != 0)
        COVER(coverage, LEVEL_PARTS, walk->words.integer, walk->words.floating,
              MAX(walk->words.widest_bytes, WORD_BYTES), walk->words.has_half, walk->places);
    if (traits.shapes & SHAPE_VALUELESS)
        COVER(coverage, LEVEL_PARTS, position, value->size_bytes > SMALL_BYTES, align_bytes > 16,
              value->before.stack_bytes > 0);
    COVER(coverage, LEVEL_PAIRS, value->rules, position, value->align_bytes > 16);
    COVER(coverage, LEVEL_WHOLE, traits.features, traits.shapes, walk->places);
    COVER(coverage, LEVEL_WHOLE, sort_of(walk->layouts, type), value->rules, position);
    cover_type(walk, type, 0, TYPE_VOID);
}

void call_cover(Scope scope, const Case *subject, Coverage *coverage)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Layouts) layouts = layouts_new(scope.target);
    const Signature *signature = signature_of(subject);
    const Placement *placement = place_or_guess(arena, layouts, scope.variant, signature);
    const Type *earlier = &VOID_TYPE;

    for (unsigned i = 0; i < signature->value_count; i++) {
        const Type *type = signature->values[i].type;
        const ValuePlacement *value = &placement->values[i];

        if (!type_is_of_interest(type))
            continue;
        Walk walk = {coverage, layouts,
                     i == RESULT                      ? AS_RESULT
                     : i >= signature->first_variadic ? AS_VARIADIC
                     : signature->is_variadic         ? AS_NAMED_BEFORE_VARIADIC
                                                      : AS_NAMED,
                     places_of(scope.target->abi, value)};

        walk.is_classified = !(value->edges & EDGE_SPILLED) &&
                             (value->size_bytes <= SMALL_BYTES || walk.places == IN_VECTOR);
        add_words(layouts, type, 0, &walk.words);
        walk.ends_in_padding = value->size_bytes > 8 &&
                               (walk.words.integer | walk.words.floating) >> 8 / WORD_BYTES == 0;
        cover_value(&walk, type, value);
        /* A compiler that miscounts the registers of one value shows it at the last free one. */
        if (value->edges & EDGE_LEFT_REGISTERS && level_of(earlier) <= coverage->level)
            COVER(coverage, LEVEL_PARTS, family_of(layouts, earlier),
                  family_of(layouts, type_bare(earlier)), value->before.general > 1, walk.use,
                  type_is_record(type));
        earlier = i == RESULT ? earlier : type;
    }
}

void call_count_rules(Scope scope, const Case *subject, uint64_t *counts)
{
    static const FeatureSet GOVERNED[LAYOUT_RULE_COUNT] = {
        [LAYOUT_RULE_ENUM] = HAS(ENUMS),
        [LAYOUT_RULE_BITINT] = HAS(BITINT),
        [LAYOUT_RULE_RECORD] = HAS(STRUCTS) | HAS(UNIONS),
        [LAYOUT_RULE_BIT_FIELD] = HAS(BIT_FIELDS),
        [LAYOUT_RULE_UNNAMED_BIT_FIELD] = HAS(UNNAMED_BIT_FIELDS) | HAS(ZERO_WIDTH_BIT_FIELDS),
    };
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Layouts) layouts = layouts_new(scope.target);
    const Placement *placement = abi_place(arena, layouts, scope.variant, signature_of(subject));
    FeatureSet features = signature_features(signature_of(subject));
    Convention convention = signature_of(subject)->convention;
    uint64_t *of_layout = counts + scope.target->abi->rules->placement_count;
    RuleSet rules = 0;

    for (unsigned i = 0; i < placement->value_count; i++)
        rules |= placement->values[i].rules;
    for (unsigned rule = 0; rule < target_abi(scope.target, convention)->rules->placement_count;
         rule++)
        counts[convention * MAX_ABI_RULES + rule] += rules >> rule & 1;
    for (LayoutRule rule = 0; rule < LAYOUT_RULE_COUNT; rule++)
        of_layout[rule] += rule == LAYOUT_RULE_SCALAR || features & GOVERNED[rule];
}
