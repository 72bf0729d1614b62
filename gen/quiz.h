/* A call whose outcome crosscall has worked out, as protocol.h describes. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t offset; /* in the buffer */
    unsigned size;
    const uint8_t *bytes;
} Bytes;

typedef struct {
    Bytes bytes;
    const uint8_t *mask;
} Answer;

typedef struct {
    unsigned needs; /* Manners */
    Bytes given;
    const Answer *answers; /* any one will do */
    unsigned answer_count;
} Quiz;
