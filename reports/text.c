#include "reports/text.h"

#include <inttypes.h>
#include <string.h>

enum { PAGE_COLUMNS = 100, GAP = 3, TITLE_FEATURES = 3, MAX_FULL_FINDINGS = 12, MAX_LISTED = 8 };

/* XML cannot hold control characters, Markdown takes a carriage return for a new line, and a
 * terminal obeys them. */
char *printable(const char *text)
{
    enum { CONTROL_PICTURES = 0x2400, REPLACEMENT = 0xfffd };
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);

    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool reorders = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);

        if (c < ' ' && c != '\n' && c != '\t')
            c += CONTROL_PICTURES;
        else if ((c >= 0x7f && c <= 0x9f) || reorders || c == 0xfffe || c == 0xffff)
            c = REPLACEMENT;
        g_string_append_unichar(out, c);
    }
    return g_string_free(out, FALSE);
}

/* "a", "a and b", "a, b and c". */
static void append_list(GString *out, const char *const *items, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(out, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " and ", items[i]);
}

static const char *title_in(const Suite *suite, Feature feature)
{
    const char *own = suite->feature_titles ? suite->feature_titles[feature] : NULL;

    return own ? own : feature_title(feature);
}

static void append_features(GString *out, const Suite *suite, FeatureSet features)
{
    const char *titles[TITLE_FEATURES];
    FeatureSet convention = features & CONVENTION_FEATURES;
    unsigned count = 0;

    features &=
        ~(convention | HAS(FLOATS) | HAS(TYPED_BIT_FIELDS) | features_foundations(features));
    if (features & HAS(COMPLEX_FLOAT128))
        features &= ~(HAS(COMPLEX) | HAS(FLOAT128));
    if (features & HAS(FLEXIBLE_ARRAYS))
        features &= ~HAS(ARRAYS);
    if (features != HAS(STRUCTS))
        features &= ~HAS(STRUCTS);
    for (; features != 0 && count < TITLE_FEATURES;
         features &= ~FEATURE_BIT(features_rarest(features)))
        titles[count++] = title_in(suite, features_rarest(features));
    g_string_append(out, count > 0 ? " with " : "");
    append_list(out, titles, count);
    if (convention != 0)
        APPEND(out, " under ", title_in(suite, features_rarest(convention)));
}

static const FailingPair *first_pair_of_two(const Finding *finding)
{
    for (unsigned i = 0; i < finding->pair_count; i++)
        if (!g_str_equal(finding->pairs[i].caller, finding->pairs[i].callee))
            return &finding->pairs[i];
    return NULL;
}

static const char *subject_of(const Finding *finding)
{
    const Suite *suite = finding_suite(finding);

    if (finding->kind == KIND_LAYOUT)
        return "a layout";
    return suite->topic ? suite->topic(finding->declaration) : "a call";
}

char *finding_title(const Finding *finding)
{
    static const char *const CHANGES[] = {
        "", "regression: ", "fix: ", "change where the ABI is silent: ", "change: "};

    if (finding->title != NULL)
        return g_strdup(finding->title);
    GString *title = g_string_new(NULL);
    unsigned at_fault = g_strv_length((char **)finding->at_fault);
    const char *subject = subject_of(finding);
    const FailingPair *pair = first_pair_of_two(finding);
    const char *s = at_fault > 1 ? "" : "s";

    if (finding->kind == KIND_LOST_FEATURE) {
        append_list(title, finding->at_fault, at_fault);
        g_string_append_printf(title, " no longer accept%s calls", s);
    } else if (kind_is_compilers(finding->kind)) {
        g_string_printf(title, "%s %s %s", finding->pairs[0].caller,
                        finding->kind == KIND_REJECTION        ? "rejects"
                        : finding->kind == KIND_COMPILER_HANG  ? "hangs on"
                        : finding->kind == KIND_INVALID_MODULE ? "makes an invalid module of"
                                                               : "crashes on",
                        subject);
    } else if (at_fault > 0) {
        append_list(title, finding->at_fault, at_fault);
        g_string_append_printf(title,
                               finding->rule == NULL               ? " fail%s in %s"
                               : finding_suite(finding)->no_engine ? " give%s a wrong result in %s"
                                                                   : " break%s the ABI in %s",
                               s, subject);
    } else if (pair != NULL) {
        g_string_printf(title, "%s and %s disagree on %s", pair->caller, pair->callee, subject);
    } else {
        g_string_printf(title, "%s fails against itself in %s", finding->pairs[0].caller, subject);
    }
    append_features(title, finding_suite(finding), finding->features);
    return g_string_free(g_string_prepend(title, CHANGES[finding->change]), FALSE);
}

char *finding_verdict(const Finding *finding)
{
    GString *text = g_string_new(finding->rule);
    unsigned at_fault = g_strv_length((char **)finding->at_fault);

    if (finding->silence != NULL)
        g_string_printf(text, "No rule applies: %s.", finding->silence);
    if (at_fault > 0) {
        g_string_append(text, text->len > 0 ? "\nAt fault: " : "At fault: ");
        append_list(text, finding->at_fault, at_fault);
        g_string_append(text, finding->rule == NULL && finding->kind == KIND_CALL
                                  ? ", for failing against itself."
                                  : ".");
    }
    return g_string_free(text, FALSE);
}

void append_indented(GString *out, const char *text, const char *indent)
{
    while (*text != '\0') {
        size_t length = strcspn(text, "\n");

        g_string_append_printf(out, "%s%.*s\n", length > 0 ? indent : "", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

/* The header is row -1, and the labels are column -1. */
static const char *cell_at(const Table *table, int row, int column)
{
    if (row < 0)
        return column < 0 ? "" : table->columns[column];
    return column < 0 ? table->rows[row].label : table->rows[row].cells[column];
}

static int column_width(const Table *table, int column)
{
    long width = 0;

    for (int row = -1; row < (int)table->row_count; row++)
        width = MAX(width, g_utf8_strlen(cell_at(table, row, column), -1));
    return (int)width + GAP;
}

static void append_cell(GString *out, const Table *table, int row, int column)
{
    const char *cell = cell_at(table, row, column);

    g_string_append_printf(out, "%s%*s", cell,
                           column_width(table, column) - (int)g_utf8_strlen(cell, -1), "");
}

void append_table(GString *out, const Table *table, const char *indent)
{
    for (int first = 0, end = 0; first < (int)table->column_count; first = end) {
        int width = column_width(table, -1);

        while (end < (int)table->column_count &&
               (end == first || width + column_width(table, end) <= PAGE_COLUMNS))
            width += column_width(table, end++);
        g_string_append(out, first > 0 ? "\n" : "");
        for (int row = -1; row < (int)table->row_count; row++) {
            g_string_append(out, indent);
            append_cell(out, table, row, -1);
            for (int column = first; column < end; column++)
                append_cell(out, table, row, column);
            if (row >= 0 && table->rows[row].note != NULL && end == (int)table->column_count)
                g_string_append_printf(out, "<- %s", table->rows[row].note);
            while (out->len > 0 && out->str[out->len - 1] == ' ')
                g_string_truncate(out, out->len - 1);
            g_string_append_c(out, '\n');
        }
    }
}

void append_pairs(GString *out, const Finding *finding, const char *indent)
{
    bool is_compilers = kind_is_compilers(finding->kind);

    for (const FailingPair *pair = finding->pairs; pair < finding->pairs + finding->pair_count;
         pair++) {
        if (is_compilers)
            g_string_append_printf(out, "%s%s: %s\n", indent, pair->caller, pair->what);
        else
            g_string_append_printf(out, "%s%s -> %s: %s\n", indent, pair->caller, pair->callee,
                                   pair->what);
    }
}

static void append_section(GString *out, const char *text)
{
    if (text != NULL && *text != '\0') {
        g_string_append_c(out, '\n');
        append_indented(out, text, "    ");
    }
}

void append_locations(GString *out, const Finding *finding)
{
    for (unsigned i = 0; i < MIN(finding->location_count, MAX_LISTED); i++)
        g_string_append_printf(out, "%s:%u: %s\n", finding->locations[i].file,
                               finding->locations[i].line, finding->locations[i].name);
    if (finding->location_count > MAX_LISTED)
        g_string_append_printf(out, "(report.json lists %u more)\n",
                               finding->location_count - MAX_LISTED);
}

void append_sightings(GString *out, const Finding *finding)
{
    Finding shown = *finding;

    shown.pair_count = MIN(finding->pair_count, finding->table.column_count > 0 ? 2 : 4);
    append_pairs(out, &shown, "");
    if (shown.pair_count < finding->pair_count)
        g_string_append_printf(out, "(%u pairs fail in all)\n", finding->pair_count);
    if (finding->reproducer != NULL && finding->reproducer->trial == TRIAL_DID_NOT_SHOW)
        g_string_append(out, "Its repro.sh did not show the failure.\n");
    if (!finding->is_reduced && finding->patterns->len > 0)
        g_string_append(
            out, "It is not reduced: the run stopped, or the simpler cases did not fail alone.\n");
    if (finding->functions->len > 0) {
        g_string_append(out, finding_is_of_header(finding) ? "Reached by " : "Shown by ");
        append_list(out, (const char *const *)finding->functions->pdata,
                    MIN(finding->functions->len, MAX_LISTED));
        g_string_append_printf(
            out, finding->functions->len > MAX_LISTED ? ", of %u functions.\n" : ".\n",
            finding->functions->len);
    }
    append_locations(out, finding);
}

void append_details(GString *out, const Finding *finding)
{
    g_autofree char *verdict = finding_verdict(finding);
    g_autoptr(GString) text = g_string_new(NULL);

    append_section(out, finding->declaration);
    append_table(text, &finding->table, "");
    append_section(out, text->str);
    append_section(out, verdict);
    append_sightings(g_string_truncate(text, 0), finding);
    append_section(out, text->str);
    g_string_append_c(out, '\n');
}

static void append_skips(GString *out, const TargetRun *run)
{
    g_autoptr(Run) merged = run_new();
    TargetRun *summary = run_add_target(merged, run->target);

    for (unsigned i = 0; i < run->skips->len; i++) {
        const Skip *skip = &g_array_index(run->skips, Skip, i);

        target_run_add_skip(summary, skip->function, skip->side, skip->reason, skip->count, true);
    }
    g_autofree bool *is_shown = g_new0(bool, summary->skips->len + 1);
    const Skip *skips = (const Skip *)(void *)summary->skips->data;

    for (unsigned i = 0, lines = 0; i < summary->skips->len; i++) {
        g_autoptr(GPtrArray) sides = g_ptr_array_new();

        if (is_shown[i])
            continue;
        if (lines++ == MAX_LISTED) {
            g_string_append(out, "  (report.json lists further skips)\n");
            break;
        }
        /* Sides that skipped alike share a line. */
        for (unsigned n = i; n < summary->skips->len; n++) {
            if (skips[n].count == skips[i].count &&
                g_str_equal(skips[n].function, skips[i].function) &&
                g_str_equal(skips[n].reason, skips[i].reason)) {
                g_ptr_array_add(sides, (void *)(skips[n].side ? skips[n].side : "every side"));
                is_shown[n] = true;
            }
        }
        append_list(g_string_append(out, "  "), (const char *const *)sides->pdata, sides->len);
        g_string_append_printf(out, " skipped %s", skips[i].function);
        if (skips[i].count > 1)
            g_string_append_printf(out, " and %" PRIu64 " more", skips[i].count - 1);
        g_string_append_printf(out, ": %s\n", skips[i].reason);
    }
}

void append_checks(GString *out, const Check *checks, const char *indent)
{
    g_autoptr(GPtrArray) made = g_ptr_array_new();

    for (const Check *check = checks; check->name != NULL; check++)
        if (check->obstacle == NULL)
            g_ptr_array_add(made, (void *)check->name);
    APPEND(out, indent, "checked by: ");
    append_list(out, (const char *const *)made->pdata, made->len);
    g_string_append_c(out, '\n');
    for (const Check *check = checks; check->name != NULL; check++)
        if (check->obstacle != NULL)
            APPEND(out, indent, "not checked by ", check->name, ": ", check->obstacle, "\n");
}

/* The sides of a run share their tools. */
const Check *target_checks(const TargetRun *target)
{
    return target->sides->len > 0 ? g_array_index(target->sides, SideFacts, 0).checks : NULL;
}

char *target_counts(const TargetRun *target)
{
    GString *text = g_string_new(NULL);
    unsigned count = target_run_count(target, STANDING_NEW);
    bool has_others = count < target->findings->len;

    g_string_printf(text, "%" PRIu64 " signature%s checked", target->signatures,
                    target->signatures == 1 ? "" : "s");
    /* A target with no engine has no rules. */
    if (target->rules->len > 0 || target->silent > 0)
        g_string_append_printf(text, " (the ABI is silent on %" PRIu64 ")", target->silent);
    g_string_append_printf(text, ", %u %sfinding%s", count, has_others ? "new " : "",
                           count == 1 ? "" : "s");
    if (has_others)
        g_string_append_printf(text, ", %u known, %u fixed",
                               target_run_count(target, STANDING_KNOWN),
                               target_run_count(target, STANDING_FIXED));
    if (target->types > 0)
        g_string_append_printf(text, "; the layout of %" PRIu64 " type%s was compared",
                               target->types, target->types == 1 ? "" : "s");
    return g_string_free(text, FALSE);
}

/* Known findings are not news, unless they could not be replayed. */
static void append_findings(GString *out, const GPtrArray *findings)
{
    for (unsigned i = 0, unreplayed = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *title = finding_title(finding);

        if (finding->standing == STANDING_NEW)
            g_string_append_printf(out, "%s: %s\n", finding->id, title);
        if (finding->standing == STANDING_NEW && i < MAX_FULL_FINDINGS)
            append_details(out, finding);
        if (finding->standing == STANDING_FIXED)
            g_string_append_printf(out, "fixed %s: %s\n", finding->id, title);
        if (finding->not_replayed != NULL && unreplayed++ < MAX_LISTED)
            g_string_append_printf(out, "not replayed %s: %s\n", finding->id,
                                   finding->not_replayed);
    }
    if (out->len > 0 && !g_str_has_suffix(out->str, "\n\n"))
        g_string_append_c(out, '\n');
}

void append_run(GString *out, const Run *run, const char *folder)
{
    g_autoptr(GPtrArray) findings = run_findings(run);

    append_findings(out, findings);
    for (unsigned i = 0; i < run->targets->len; i++) {
        const TargetRun *target = run->targets->pdata[i];
        g_autofree char *counts = target_counts(target);

        g_string_append_printf(out, "%s: %s\n", target->target, counts);
        if (target_checks(target) != NULL)
            append_checks(out, target_checks(target), "  ");
        if (run->has_seed && target->rules->len > 0)
            g_string_append_printf(out, "  %u of the ABI's %u rules were exercised\n",
                                   target_run_exercised_rules(target), target->rules->len);
        if (target->unexamined > 0)
            g_string_append_printf(
                out, "  %u more failed, and the run stopped before they were examined\n",
                target->unexamined);
        append_skips(out, target);
    }
    g_string_append_printf(out, "Took %.1f s", run->elapsed_s);
    if (run->has_seed)
        g_string_append_printf(out, " with --seed %" PRIu64, run->seed);
    g_string_append_printf(out, ". The reports%s are in %s\n",
                           findings->len > 0 ? " and each finding's folder" : "", folder);
    g_autofree char *text = printable(out->str);

    g_string_assign(out, text);
}
