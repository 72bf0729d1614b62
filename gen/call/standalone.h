/* A test suite that builds and runs without crosscall. Its fixed files are in standalone/. */
#pragma once

#include "gen/suite.h"

/* Within the first two lines of every file, so that it can be told from a user's. */
#define STANDALONE_MARK "Written by `crosscall emit`"
/* The functions' names, one a line, after comments that start with #. */
#define STANDALONE_LIST "functions.txt"
#define STANDALONE_TESTS "tests"

typedef struct {
    const char *path; /* within the suite's folder */
    const char *text;
    bool is_script;
} SuiteFile;

/* Whether it can be a file's name and part of any assembler's symbols. */
bool standalone_takes_name(const char *name);
/* Appends the SuiteFile of a suite of these Cases, whose names are distinct and taken.
 * `atomics` is C that loads and stores large atomic objects in place of libatomic. */
void standalone_files(Arena *arena, Scope scope, const GPtrArray *cases, const char *atomics,
                      GArray *files);
