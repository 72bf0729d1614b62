/* The one error domain. Its codes decide the exit status. */
#pragma once

#include <glib.h>

typedef enum {
    ERROR_INPUT,       /* bad usage or a bad file */
    ERROR_ENVIRONMENT, /* a tool is missing or broken */
    ERROR_CANCELLED,   /* by a signal */
    ERROR_OUT_OF_TIME,
} ErrorCode;

#define CROSSCALL_ERROR (g_quark_from_static_string("crosscall"))

/* Sets the error and yields false, for `return FAIL(...)`. */
#define FAIL(error, code, ...) (g_set_error((error), CROSSCALL_ERROR, (code), __VA_ARGS__), FALSE)
