/* Findings and runs as plain text. */
#pragma once

#include "corpus/run.h"

/* With a visible stand-in for each control character but newline and tab. The caller frees it. */
char *printable(const char *text);
/* One line. The caller frees it. */
char *finding_title(const Finding *finding);
/* Who is at fault and by which rule, or why nobody is. The caller frees it. */
char *finding_verdict(const Finding *finding);

void append_indented(GString *out, const char *text, const char *indent);
/* A wide table is continued below. */
void append_table(GString *out, const Table *table, const char *indent);
/* A line for each, as compilers write them. */
void append_locations(GString *out, const Finding *finding);
/* A line for each failing pair. */
void append_pairs(GString *out, const Finding *finding, const char *indent);
/* The first few of those lines, and what else tells where it showed. */
void append_sightings(GString *out, const Finding *finding);
/* All but the title, indented. */
void append_details(GString *out, const Finding *finding);
/* How many signatures and findings, in a line. The caller frees it. */
char *target_counts(const TargetRun *target);
/* The findings in order, then what was checked and skipped. */
void append_run(GString *out, const Run *run, const char *folder);
/* Which of them were made, and why not the others. */
void append_checks(GString *out, const Check *checks, const char *indent);
/* NULL unless its sides make modules. */
const Check *target_checks(const TargetRun *target);
