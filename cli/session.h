/* What the commands that run compilers share. */
#pragma once

#include "cli/output.h"

typedef struct {
    Host *host;
    GPtrArray *platforms;
} Session;

/* Finds the toolchains, which counts toward --time. Until `session_close`, a signal cancels the
 * work and does not kill. */
bool session_open(Session *session, const Options *options, const Wishes *wishes, GError **error);
/* Removes every temporary file. */
void session_close(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_close)

/* The signal that cancelled a session, or 0. */
int session_signal(void);

/* Appends the ParsedCase of a file, or of `text` if that is not NULL. */
bool read_header(const Options *options, const Target *target, const char *path, const char *text,
                 GArray *cases, GError **error);
