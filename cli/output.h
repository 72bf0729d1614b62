/* What the commands print and save. */
#pragma once

#include "cli/options.h"

bool write_output(const char *text, GError **error);
/* To standard error, a line for each. */
void write_notes(const GPtrArray *notes);
/* Fails if `path`, where a report goes, is the file of --baseline. It may be NULL. */
bool spares_baseline(const Options *options, const char *path, GError **error);
/* Takes --out, and makes the folder of --json. NULL on error. */
Store *output_open(const Options *options, GError **error);
/* Prints and saves the reports. With the run's own error, the status is STATUS_BROKEN or
 * STATUS_FINDINGS. */
Status output_reports(const Options *options, const Store *store, const Run *run, GError **error);
