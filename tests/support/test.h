/* cmocka, with what it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        if (whole == NULL || strstr(whole, (part)) == NULL)                                        \
            fail_msg("\"%s\" is not in:\n%s", (part), whole ? whole : "(nothing)");                \
    } while (0)
