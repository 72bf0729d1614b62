/* The output folder. One run at a time holds it, and what that run writes is whole and on the
 * disk, or is not there at all. Thread-safe. */
#pragma once

#include <stdbool.h>

#include "signature/arena.h"

#define FINDINGS_FOLDER "findings"
#define CORPUS_FOLDER "corpus"
#define REPORT_FILE "report.json"
#define FINDING_FILE "finding.json"
#define DECLARATION_STEM "signature" /* and the suite's suffix */

typedef struct Store Store;

typedef struct {
    const char *name, *text;
} NamedText;

/* Makes and locks the folder, and clears away what a killed run was writing. */
Store *store_open(const char *path, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* Each `name` is a path inside the folder. */
const char *store_path(Arena *arena, const Store *store, const char *name);
bool store_write(const Store *store, const char *name, const char *text, GError **error);
/* A new folder appears with all of its files. They end in an entry with no name. */
bool store_write_folder(const Store *store, const char *name, const NamedText *files,
                        GError **error);

/* For a file anywhere. */
bool save_text(const char *path, const char *text, GError **error);
/* For what can be made again: it does not wait for the disk. */
bool write_text(const char *path, const char *text, GError **error);
/* Renames a file to PATH.damaged-N, and returns that. NULL on error. */
const char *set_aside(Arena *arena, const char *path, GError **error);
bool make_folder(const char *path, GError **error);
void remove_tree(const char *path);
/* For sorting pointers to strings. */
int compare_texts(const void *a, const void *b);
/* Sorted and NULL-terminated; empty if there is no such folder. */
const char *const *list_folder(Arena *arena, const char *path);
/* NULL on error, which is ERROR_INPUT. A binary file is one. */
const char *read_text(Arena *arena, const char *path, GError **error);
/* Whether the file holds a NUL byte. */
bool is_binary(const char *path);
