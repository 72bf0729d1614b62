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

/* For a program that must end at once: stops the children of any open session, and removes its
 * temporary files. */
void session_abandon(void);

/* The signal that cancelled a session, or 0. */
int session_signal(void);

/* A file as the options have it read, or `text` if that is not NULL. */
Source header_source(const Options *options, const Target *target, const char *path,
                     const char *text);
/* Appends the ParsedCase of that source. */
bool read_header(const Options *options, const Target *target, const char *path, const char *text,
                 GArray *cases, GError **error);
