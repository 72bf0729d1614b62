/* Declarations of complex operations. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_parser(&COMPLEX_SUITE, data, size);
    return 0;
}
