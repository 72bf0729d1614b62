/* C headers, for our reading of libclang's types. */
#include <sanitizer/lsan_interface.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

/* libclang crashes on some invalid C, and when it recovers it frees nothing. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libclang\nleak:libLLVM\nleak:libstdc++\n";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* An input must not choose what files are read. */
    if (memmem(data, size, "include", strlen("include")) == NULL)
        exercise_parser(&CALL_SUITE, data, size);
    return 0;
}
