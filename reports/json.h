#pragma once

#include "corpus/run.h"

/* report.json. The caller frees it. */
char *run_json(const Run *run);
/* finding.json: an entry of its "findings", with the format. The caller frees it. */
char *finding_json(const Finding *finding);
