#pragma once

#include "corpus/run.h"

/* report.json. The caller frees it. */
char *run_json(const Run *run);
