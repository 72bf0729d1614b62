/* The coverage of a signature: how the engine lowers each value, crossed with the details of its
 * type that the ABI ignores and a compiler may not. */
#include "gen/call/draft.h"
#include "gen/call/order.h"
#include "gen/call/traits.h"

typedef enum { AS_RESULT, AS_NAMED, AS_VARIADIC } Use;

typedef enum { IN_GENERAL = 1, IN_VECTOR = 2, IN_MEMORY = 4 } Places;

typedef struct {
    Coverage *coverage;
    Layouts *layouts;
    Use use;
    Places places; /* that the value would like */
} Walk;

/* Integers are alike whatever their sign and name. */
static uint64_t sort_of(Layouts *layouts, const Type *type)
{
    if (type->kind == TYPE_SCALAR && !type_is_floating(type) && !type_is_boolean(type))
        return HASH(layout_size(layouts, type));
    if (type->kind == TYPE_SCALAR)
        return type->scalar;
    if (type->kind == TYPE_BITINT)
        return HASH(layout_size(layouts, type), type->is_unsigned,
                    type->count == 8 * layout_size(layouts, type));
    if (type->kind == TYPE_ENUM)
        return HASH(type->features, layout_size(layouts, type));
    if (type_is_vector(type))
        return HASH(sort_of(layouts, type->element), layout_size(layouts, type),
                    vector_shapes(layouts, type) & SHAPE_ODD_LANES);
    if (type->kind == TYPE_COMPLEX)
        return HASH(type->kind, sort_of(layouts, type->element));
    return HASH(type->kind, layout_size(layouts, type) == 0);
}

/* Coarser than its sort. */
static uint64_t family_of(Layouts *layouts, const Type *type)
{
    if (type->kind == TYPE_SCALAR)
        return HASH(type_is_floating(type), layout_size(layouts, type) > 8);
    if (type_is_vector(type))
        return vector_shapes(layouts, type) & ODD_VECTOR_SHAPES;
    if (type->kind == TYPE_ALIGNED)
        return HASH(type->kind, type->align_bytes < layout_of(layouts, type->element)->align_bytes,
                    0);
    return HASH(type->kind, layout_size(layouts, type) == 0, type->is_flexible,
                (type->features & HAS(PADDING_ONLY)) != 0);
}

static uint64_t head_of(const Type *record)
{
    return HASH(record->kind, record->is_packed, record->is_ms_struct, record->is_transparent,
                record->pack_bytes > 0);
}

static uint64_t member_family(Layouts *layouts, const Member *member)
{
    return HASH(family_of(layouts, member->type), member->is_bit_field,
                member->is_bit_field && member->is_unnamed,
                member->is_bit_field && member->width_bits == 0);
}

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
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
    bool straddles =
        member->is_bit_field && start_bits % unit_bits + member->width_bits > unit_bits;

    COVER(walk->coverage, LEVEL_PARTS, head_of(record), member_family(walk->layouts, member),
          member->is_packed, attribute, straddles, end_bits % (8 * layout->align_bytes) != 0);
    if (member->is_bit_field)
        COVER(walk->coverage, LEVEL_PAIRS, head_of(record), member_family(walk->layouts, member),
              attribute, straddles, end_bits == 0, unit_bits,
              member->width_bits == round_up_to_power_of_2(MAX(member->width_bits, 8)));
}

static void cover_type(const Walk *walk, const Type *type, uint64_t offset, uint64_t within);

static void cover_members(const Walk *walk, const Type *record, uint64_t offset, uint64_t within)
{
    const Layout *layout = layout_of(walk->layouts, record);
    uint64_t end_bits = 0;

    for (unsigned i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];
        uint64_t family = member_family(walk->layouts, member);

        cover_layout(walk, record, member, end_bits);
        COVER(walk->coverage, LEVEL_PARTS, within, record->kind, family, walk->places);
        for (const Member *other = record->members; other < member; other++) {
            COVER(walk->coverage, LEVEL_PARTS, record->kind,
                  family + member_family(walk->layouts, other), walk->places);
            COVER(walk->coverage, LEVEL_WHOLE, record->kind, sort_of(walk->layouts, member->type),
                  sort_of(walk->layouts, other->type), family, walk->places);
        }
        if (!member->is_bit_field)
            cover_type(walk, member->type, offset + layout->offset_bits[i] / 8, record->kind);
        if (record->kind == TYPE_STRUCT)
            end_bits = layout->offset_bits[i] +
                       (member->is_bit_field ? member->width_bits
                                             : 8 * layout_size(walk->layouts, member->type));
    }
}

/* `within` is the kind of the type that holds it. */
static void cover_type(const Walk *walk, const Type *type, uint64_t offset, uint64_t within)
{
    const Layout *layout = layout_of(walk->layouts, type);
    uint64_t sort = sort_of(walk->layouts, type);

    COVER(walk->coverage, LEVEL_PARTS, sort, within == TYPE_VOID, walk->use);
    COVER(walk->coverage, LEVEL_PAIRS, sort, within, walk->places, offset % 8,
          offset % layout->align_bytes != 0);
    if (type_is_record(type)) {
        cover_members(walk, type, offset, within);
    } else if (type->kind == TYPE_ARRAY) {
        for (unsigned i = 0; i < MIN(type->count, 2); i++)
            cover_type(walk, type->element, offset + i * layout_size(walk->layouts, type->element),
                       HASH(type->kind, i));
    } else if (type_bare(type) != type) {
        COVER(walk->coverage, LEVEL_PARTS, type->kind, family_of(walk->layouts, type->element),
              walk->places, layout->size_bytes == layout_size(walk->layouts, type->element));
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

static void cover_value(Walk *walk, const Type *type, const ValuePlacement *value)
{
    Traits traits = type_traits(walk->layouts, type);
    uint64_t position =
        HASH(walk->use, value->edges,
             placement_is_on_stack(value) ? value->before.stack_bytes % 16
                                          : walk->places & IN_GENERAL && value->before.general % 2);
    Coverage *coverage = walk->coverage;

    for (RuleSet rules = value->rules; rules != 0; rules &= rules - 1) {
        COVER(coverage, LEVEL_RULES, lowest_bit(rules), walk->use);
        for (FeatureSet rest = traits.features; rest != 0; rest &= rest - 1)
            COVER(coverage, LEVEL_PAIRS, lowest_bit(rules), lowest_bit(rest));
    }
    for (FeatureSet rest = traits.features; rest != 0; rest &= rest - 1) {
        COVER(coverage, LEVEL_RULES, lowest_bit(rest), walk->places);
        COVER(coverage, LEVEL_PARTS, lowest_bit(rest), walk->places, position);
    }
    COVER(coverage, LEVEL_PARTS, position, walk->places, value->align_bytes,
          round_up_to_power_of_2(value->size_bytes));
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
        Walk walk = {coverage, layouts,
                     i == RESULT                     ? AS_RESULT
                     : i < signature->first_variadic ? AS_NAMED
                                                     : AS_VARIADIC,
                     places_of(scope.target->abi, value)};

        if (!type_is_of_interest(type))
            continue;
        cover_value(&walk, type, value);
        /* A compiler that miscounts the registers of one value shows it at the last free one. */
        if (value->edges & EDGE_LEFT_REGISTERS)
            COVER(coverage, LEVEL_PARTS, family_of(layouts, earlier), value->before.general > 1,
                  value->size_bytes == 16, type_is_record(type));
        earlier = i == RESULT ? earlier : type;
    }
}
