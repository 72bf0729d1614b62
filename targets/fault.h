/* Promises that a call can break without spoiling a value. Running code sets a fault's bit in
 * `crosscall_faults`. The driver includes this file, so it stays plain C. */
#pragma once

typedef enum {
    FAULT_SAVED_REGISTER,
    FAULT_LIVE_VALUE, /* one that the caller kept across the call */
    FAULT_STACK_POINTER,
    FAULT_STACK_ALIGNMENT,
    FAULT_VECTOR_COUNT,
    FAULT_RESULT_POINTER,
    FAULT_FLOAT_STACK,
    FAULT_CONTROL_STATE,
    FAULT_EXTENSION,  /* of a narrow value, where the ABI defines the bits above it */
    FAULT_FLOAT_COPY, /* of a variadic argument that travels in two registers at once */
    FAULT_COUNT
} Fault;
