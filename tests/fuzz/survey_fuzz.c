/* An object file with the answers to a survey. */
#include "runner/toolchain/survey.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const OutlineMember MEMBERS[] = {
        {"a", MEMBER_PLAIN}, {"b", MEMBER_BIT_FIELD}, {"c", MEMBER_FLEXIBLE}};
    static const bool INCLUDES[] = {true, true, true, false, true};
    Extent extents[G_N_ELEMENTS(INCLUDES)];
    Item items[G_N_ELEMENTS(INCLUDES)];
    Survey survey = {.items = items, .count = G_N_ELEMENTS(items), .items_per_constant = 3};

    for (unsigned i = 0; i < survey.count; i++)
        items[i] = (Item){.member = i > 0 ? &MEMBERS[(i - 1) % G_N_ELEMENTS(MEMBERS)] : NULL,
                          .extent = &extents[i]};
    survey_read(&survey, INCLUDES, (const char *)data, size);
    return 0;
}
