#pragma once

#include "corpus/run.h"

/* report.html. The caller frees it. */
char *run_html(const Run *run);
