/* psABI 3.2.3, "Classification". */
#include <string.h>

#include "targets/x86_64/sysv.h"

/* The text can be read in more than one way. Where the readings give different classes,
 * the ABI is silent. */
typedef enum { READ_PLAINLY, READ_UNNAMED_AS_PADDING, READ_DECLARED_ALIGNMENT } Reading;

typedef struct {
    Layouts *layouts;
    const Variant *variant;
    Reading reading;
    RuleSet rules;
} Classifier;

/* The classes that one field gives to the eightbytes of the whole value. */
typedef struct {
    Class of[MAX_EIGHTBYTES];
} Eightbytes;

static Eightbytes classify(Classifier *classifier, const Type *type, uint64_t offset);

static Class by_rule(Classifier *classifier, SysvRule rule, Class class)
{
    classifier->rules |= RULE_BIT(rule);
    return class;
}

static Eightbytes in_memory(Classifier *classifier, SysvRule rule)
{
    return (Eightbytes){{by_rule(classifier, rule, MEMORY)}};
}

static Eightbytes covering(uint64_t offset, uint64_t size_bytes, Class first, Class rest)
{
    Eightbytes classes = {{NO_CLASS}};

    for (uint64_t i = offset / 8; 8 * i < offset + size_bytes; i++)
        classes.of[i] = i == offset / 8 ? first : rest;
    return classes;
}

static bool is_x87(Class class)
{
    return class == X87 || class == X87UP || class == COMPLEX_X87;
}

/* Step 4, (a) to (f). */
static Class merge_classes(Classifier *classifier, Class a, Class b)
{
    if (a == b)
        return a == SSE ? by_rule(classifier, SYSV_MERGE_SSE, a) : a;
    if (a == NO_CLASS || b == NO_CLASS)
        return a == NO_CLASS ? b : a;
    if (a == MEMORY || b == MEMORY)
        return MEMORY;
    if (a == INTEGER || b == INTEGER)
        return by_rule(classifier, SYSV_MERGE_INTEGER, INTEGER);
    if (is_x87(a) || is_x87(b))
        return by_rule(classifier, SYSV_MERGE_X87, MEMORY);
    return by_rule(classifier, SYSV_MERGE_SSE, SSE);
}

static void merge(Classifier *classifier, Eightbytes *classes, Eightbytes field)
{
    for (unsigned i = 0; i < MAX_EIGHTBYTES; i++)
        classes->of[i] = merge_classes(classifier, classes->of[i], field.of[i]);
}

/* Step 5, the post merger cleanup. */
static Eightbytes clean_up(Classifier *classifier, Eightbytes classes, uint64_t offset,
                           uint64_t size_bytes)
{
    Eightbytes one_vector = covering(offset, size_bytes, SSE, SSEUP);
    bool has_sseup = false;

    for (unsigned i = 0; i < MAX_EIGHTBYTES; i++) {
        if (classes.of[i] == MEMORY)
            return (Eightbytes){{MEMORY}};
        has_sseup |= classes.of[i] == SSEUP;
    }
    for (unsigned i = 1; i < MAX_EIGHTBYTES; i++)
        if (classes.of[i] == X87UP && classes.of[i - 1] != X87)
            return in_memory(classifier, SYSV_X87UP_ALONE);
    if (size_bytes > 16 && memcmp(&classes, &one_vector, sizeof classes) != 0)
        return in_memory(classifier, has_sseup ? SYSV_NOT_ONE_VECTOR : SYSV_TOO_LARGE);
    for (unsigned i = 1; i < MAX_EIGHTBYTES; i++)
        if (classes.of[i] == SSEUP && classes.of[i - 1] != SSE && classes.of[i - 1] != SSEUP)
            classes.of[i] = by_rule(classifier, SYSV_SSEUP_ALONE, SSE);
    return classes;
}

static Eightbytes classify_bit_field(Classifier *classifier, const Member *member,
                                     uint64_t offset_bits)
{
    uint64_t first = offset_bits / 8, end = round_up(offset_bits + member->width_bits, 8) / 8;

    if (member->width_bits == 0)
        return (Eightbytes){{by_rule(classifier, SYSV_ZERO_WIDTH, NO_CLASS)}};
    if (member->is_unnamed && classifier->reading == READ_UNNAMED_AS_PADDING)
        return (Eightbytes){{NO_CLASS}};
    return covering(first, end - first, INTEGER, INTEGER);
}

static Eightbytes classify_record(Classifier *classifier, const Type *record, uint64_t offset)
{
    const Layout *layout = layout_of(classifier->layouts, record);
    Eightbytes classes = {{NO_CLASS}};

    for (unsigned i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];
        uint64_t offset_bits = 8 * offset + layout->offset_bits[i];

        merge(classifier, &classes,
              member->is_bit_field ? classify_bit_field(classifier, member, offset_bits)
                                   : classify(classifier, member->type, offset_bits / 8));
    }
    classifier->rules |= RULE_BIT(SYSV_EIGHTBYTES);
    return clean_up(classifier, classes, offset, layout->size_bytes);
}

static Eightbytes classify_elements(Classifier *classifier, const Type *type, uint64_t offset)
{
    uint64_t step = layout_size(classifier->layouts, type->element);
    uint64_t size_bytes = layout_size(classifier->layouts, type);
    Eightbytes classes = {{NO_CLASS}};

    for (uint64_t at = 0; at < size_bytes; at += step)
        merge(classifier, &classes, classify(classifier, type->element, offset + at));
    classifier->rules |= RULE_BIT(type->kind == TYPE_COMPLEX ? SYSV_COMPLEX : SYSV_ARRAY);
    return clean_up(classifier, classes, offset, size_bytes);
}

/* The basic types. */
static Eightbytes classify_basic(Classifier *classifier, const Type *type, uint64_t offset)
{
    const Layout *layout = layout_of(classifier->layouts, type);
    uint64_t size_bytes = layout->size_bytes;

    if (offset % layout->align_bytes != 0)
        return in_memory(classifier, SYSV_UNALIGNED);
    if (type_is_scalar(type, SCALAR_LONG_DOUBLE))
        return covering(offset, size_bytes, X87, X87UP);
    if (type_is_floating(type) || type_is_vector(type)) {
        if (size_bytes > classifier->variant->vector_bytes)
            return in_memory(classifier, SYSV_NO_WIDE_REGISTER);
        if (size_bytes > 8)
            classifier->rules |= RULE_BIT(size_bytes > 16 ? SYSV_WIDE_VECTOR : SYSV_SSEUP);
        return covering(offset, size_bytes, SSE, SSEUP);
    }
    if (type->kind == TYPE_BITINT || size_bytes > 8)
        classifier->rules |= RULE_BIT(type->kind == TYPE_BITINT ? SYSV_BITINT : SYSV_INT128);
    return clean_up(classifier, covering(offset, size_bytes, INTEGER, INTEGER), offset, size_bytes);
}

static Eightbytes classify(Classifier *classifier, const Type *type, uint64_t offset)
{
    const Layout *layout = layout_of(classifier->layouts, type);

    if (layout->size_bytes == 0) {
        bool has_zero_width = type->features & HAS(ZERO_WIDTH_BIT_FIELDS);

        return (Eightbytes){
            {by_rule(classifier, has_zero_width ? SYSV_ZERO_WIDTH : SYSV_ZERO_SIZE, NO_CLASS)}};
    }
    switch (type->kind) {
    case TYPE_ALIGNED:
    case TYPE_ATOMIC:
        return classify(classifier, type->element, offset);
    case TYPE_STRUCT:
    case TYPE_UNION:
        return classify_record(classifier, type, offset);
    case TYPE_ARRAY:
    case TYPE_COMPLEX:
        return classify_elements(classifier, type, offset);
    default:
        return classify_basic(classifier, type, offset);
    }
}

/* By each part's declared alignment, be it an aggregate or of size zero. */
static bool has_unaligned_part(Layouts *layouts, const Type *type, uint64_t offset)
{
    const Layout *layout = layout_of(layouts, type);
    uint64_t step = type->kind == TYPE_ARRAY ? layout_size(layouts, type->element) : 0;

    for (unsigned i = 0; i < type->member_count; i++)
        if (!type->members[i].is_bit_field &&
            has_unaligned_part(layouts, type->members[i].type, offset + layout->offset_bits[i] / 8))
            return true;
    /* If two elements in a row are aligned throughout, all are. */
    return offset % layout->align_bytes != 0 ||
           (type->element != NULL && has_unaligned_part(layouts, type->element, offset)) ||
           (type->count > 1 && step > 0 &&
            has_unaligned_part(layouts, type->element, offset + step));
}

static Eightbytes classify_value(Classifier *classifier, const Type *type)
{
    const Type *bare = type_bare(type);

    if (bare->kind == TYPE_COMPLEX && type_is_scalar(bare->element, SCALAR_LONG_DOUBLE))
        return (Eightbytes){{COMPLEX_X87}};
    /* Step 1. */
    if (layout_size(classifier->layouts, type) > 8 * (uint64_t)MAX_EIGHTBYTES)
        return in_memory(classifier, SYSV_TOO_LARGE);
    if (classifier->reading == READ_DECLARED_ALIGNMENT &&
        has_unaligned_part(classifier->layouts, type, 0))
        return in_memory(classifier, SYSV_UNALIGNED);
    return classify(classifier, type, 0);
}

Classes sysv_classify(Layouts *layouts, const Variant *variant, const Type *type)
{
    static const char *const DOUBTS[] = {
        [READ_UNNAMED_AS_PADDING] =
            "the psABI does not say whether an unnamed bit-field is a field or padding",
        [READ_DECLARED_ALIGNMENT] = "the psABI does not say whether a misaligned field counts as "
                                    "unaligned if it holds no misaligned scalar",
    };
    Classifier plain = {layouts, variant, READ_PLAINLY, 0};
    Eightbytes found = classify_value(&plain, type);
    Classes classes = {.rules = plain.rules};

    memcpy(classes.of, found.of, sizeof classes.of);
    for (Reading reading = READ_PLAINLY + 1; reading < G_N_ELEMENTS(DOUBTS); reading++) {
        Eightbytes other = classify_value(&(Classifier){layouts, variant, reading, 0}, type);

        if (memcmp(&found, &other, sizeof found) != 0)
            classes.silence = DOUBTS[reading];
    }
    return classes;
}

/* The document names __m64, __m128, __m256 and __m512. They stand for the vectors that
 * the intrinsics use: several lanes of an ordinary type, or __m64 as one 64-bit integer. */
static bool is_named_vector(Layouts *layouts, const Type *vector)
{
    const Type *lane = vector->element;
    unsigned lanes = layout_lanes(layouts, vector);
    uint64_t lane_bytes = layout_size(layouts, lane), size_bytes = lanes * lane_bytes;

    return lane->kind == TYPE_SCALAR && lane->scalar != SCALAR_BOOL && lane_bytes <= 8 &&
           (lanes > 1 || type_is_integer(lane)) && size_bytes >= 8 && size_bytes <= 64 &&
           size_bytes == round_up_to_power_of_2(size_bytes);
}

const char *sysv_omits(Layouts *layouts, const Type *type)
{
    if (type_is_vector(type) && !is_named_vector(layouts, type))
        return "the psABI describes no vectors but __m64, __m128, __m256 and __m512";
    if (type->kind == TYPE_COMPLEX && type_is_integer(type->element))
        return "the psABI does not describe complex integers";
    return type_is_scalar(type, SCALAR_FP16) ? "the psABI does not describe __fp16" : NULL;
}
