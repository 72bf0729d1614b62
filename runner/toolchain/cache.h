/* What was learnt about a toolchain, kept between runs in the user's cache folder. Nothing that
 * depends on the input belongs here. A cache that cannot be read or written is only slower. */
#pragma once

#include <glib.h>

/* Changes with the command's words, with the files that they name, with the variables that steer a
 * compiler, and with `question`. */
char *cache_key(const char *const *command, const char *question);
/* NULL if there is none. */
GBytes *cache_get(const char *key);
void cache_put(const char *key, const char *data, size_t size);
