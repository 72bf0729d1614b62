/* A test suite that builds and runs without crosscall. Its fixed files are in standalone/. */
#pragma once

#include "gen/suite.h"

/* Within the first two lines of every file, so that it can be told from a user's. */
#define STANDALONE_MARK "Written by `crosscall emit`"
/* The functions' names, one a line, after comments that start with #. */
#define STANDALONE_LIST "functions.txt"
#define STANDALONE_TESTS "tests"

/* Whether it can be a file's name and part of any assembler's symbols. */
bool standalone_takes_name(const char *name);
