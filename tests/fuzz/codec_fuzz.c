/* The guide's bytes. What decodes must encode again, to bytes that give the same case. */
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    Code code = {MIN(size, MAX_CODE_BYTES)};

    memcpy(code.bytes, data, code.size);
    const Case *subject = CALL_SUITE.decode(arena, TARGETS[0], &code, "f");

    if (subject == NULL)
        return 0;
    exercise_case(arena, &CALL_SUITE, subject);
    if (!CALL_SUITE.encode(subject, &code))
        return 0;
    const Case *again = CALL_SUITE.decode(arena, TARGETS[0], &code, "f");

    g_assert(again != NULL);
    g_autofree char *before = CALL_SUITE.print(subject), *after = CALL_SUITE.print(again);

    g_assert_cmpstr(before, ==, after);
    return 0;
}
