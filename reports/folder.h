/* What is written to the output folder. */
#pragma once

#include "corpus/run.h"
#include "corpus/store.h"

/* The sources and repro.sh, ending in an entry with no name. */
const NamedText *reproducer_files(Arena *arena, const Finding *finding,
                                  const Reproducer *reproducer);
/* findings/ID/. A folder that is there is not replaced by one whose reproducer was not tried. */
bool save_finding(const Store *store, const Finding *finding, GError **error);
/* report.json, report.html, junit.xml and summary.md. */
bool save_reports(const Store *store, const Run *run, GError **error);
/* So that an earlier run's are not taken for those of a run that gets killed. */
void remove_reports(const Store *store);
