/* AAPCS64, "Composite Types" and "Arm C and C++ language mappings". */
#include "targets/aarch64/aapcs64.h"

enum { MAX_HOMOGENEOUS_MEMBERS = 4 };

/* The test for homogeneity. A Fundamental Data Type is told by its size and by being a vector:
 * neither a vector's elements nor the format of a half matter. */
typedef struct {
    Layouts *layouts;
    uint64_t base_bytes; /* 0 until the first member */
    bool base_is_vector;
    bool is_mixed;
    RuleSet rules;
    const char *doubt; /* about something that was passed over */
} Homogeneity;

static uint64_t count_members(Homogeneity *test, const Type *type);

static uint64_t count_fundamental(Homogeneity *test, const Type *type)
{
    uint64_t size_bytes = layout_size(test->layouts, type);
    bool is_vector = type_is_vector(type);

    if (is_vector ? size_bytes != 8 && size_bytes != 16 : !type_is_floating(type))
        test->is_mixed = true;
    if (test->base_bytes != 0 &&
        (test->base_bytes != size_bytes || test->base_is_vector != is_vector))
        test->is_mixed = true;
    test->base_bytes = size_bytes;
    test->base_is_vector = is_vector;
    if (type_is_scalar(type, SCALAR_BF16))
        test->rules |= RULE_BIT(AAPCS_HALF_PRECISION);
    return 1;
}

static uint64_t count_record(Homogeneity *test, const Type *record)
{
    uint64_t count = 0;

    if (record->member_count == 0)
        test->rules |= RULE_BIT(AAPCS_AFTER_LAYOUT);
    for (unsigned i = 0; i < record->member_count && !test->is_mixed; i++) {
        const Member *member = &record->members[i];
        uint64_t members = 0;

        if (member->is_bit_field && member->width_bits == 0)
            test->rules |= RULE_BIT(AAPCS_AFTER_LAYOUT);
        else if (member->is_bit_field && member->is_unnamed)
            test->doubt = "AAPCS64 does not say whether an unnamed bit-field is a member in the "
                          "test for homogeneity";
        else
            members = count_members(test, member->type);
        if (members > 0 && members * test->base_bytes != layout_size(test->layouts, member->type))
            test->doubt = "AAPCS64 does not say whether padding that another member of a union "
                          "covers spoils homogeneity";
        count = record->kind == TYPE_UNION ? MAX(count, members) : count + members;
    }
    return count;
}

/* The uniquely addressable members. */
static uint64_t count_members(Homogeneity *test, const Type *type)
{
    type = type_bare(type);
    if (type_is_record(type))
        return count_record(test, type);
    if (type->kind == TYPE_COMPLEX)
        return 2 * count_members(test, type->element);
    if (type->kind != TYPE_ARRAY)
        return count_fundamental(test, type);
    if (type->count > 0)
        return type->count * count_members(test, type->element);
    test->doubt = "AAPCS64 does not say whether an array with no elements is a member in the test "
                  "for homogeneity";
    return 0;
}

MachineType aapcs_classify(Layouts *layouts, const Type *type)
{
    type = type_bare(type);
    const Layout *layout = layout_of(layouts, type);
    Homogeneity test = {.layouts = layouts};
    uint64_t count = count_members(&test, type);
    MachineType machine = {
        /* _BitInt(N > 128) is mapped as an array. */
        .is_composite =
            type_is_record(type) || type->kind == TYPE_COMPLEX || layout->size_bytes > 16,
        .natural_align_bytes =
            type_is_record(type) ? layout->member_align_bytes : layout->align_bytes,
    };

    if (!test.is_mixed && count >= 1 && count <= MAX_HOMOGENEOUS_MEMBERS &&
        count * test.base_bytes == layout->size_bytes) {
        machine.simd_count = (unsigned)count;
        machine.silence = test.doubt;
        machine.rules = machine.is_composite ? test.rules : 0;
        if (type_is_vector(type))
            machine.rules |= RULE_BIT(AAPCS_SHORT_VECTOR);
    }
    return machine;
}

static bool is_short_vector(Layouts *layouts, const Type *vector)
{
    const Type *lane = vector->element;
    uint64_t size_bytes = layout_lanes(layouts, vector) * layout_size(layouts, lane);

    return lane->kind == TYPE_SCALAR && lane->scalar != SCALAR_BOOL &&
           (size_bytes == 8 || size_bytes == 16);
}

const char *aapcs_omits(Layouts *layouts, const Type *type)
{
    if (type_is_vector(type) && !is_short_vector(layouts, type))
        return "AAPCS64 describes no vectors but fully packed ones of 8 or 16 bytes";
    if (type->kind == TYPE_COMPLEX && type_is_integer(type->element))
        return "AAPCS64 does not describe complex integers";
    return NULL;
}
