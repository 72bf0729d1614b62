#pragma once

#include "corpus/run.h"

/* junit.xml. The caller frees it. */
char *run_junit(const Run *run);
