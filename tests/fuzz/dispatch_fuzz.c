/* Declarations of class hierarchies. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_parser(&DISPATCH_SUITE, data, size);
    return 0;
}
