/* C headers, for our reading of libclang's types. */
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* An input must not choose what files are read. */
    if (memmem(data, size, "include", strlen("include")) == NULL)
        exercise_parser(&CALL_SUITE, data, size);
    return 0;
}
