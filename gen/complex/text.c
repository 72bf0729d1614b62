/* A case is a line of C, and a comment for each row. */
#include <string.h>

#include "gen/complex/complex.h"
#include "signature/error.h"

#define COMPLEX_WORD "_Complex "
#define ROW_START "// a0 ="
#define VALUE_PATTERN "(?|\\(([^ ,]+), ([^ ,]+)\\)|([^ ,]+)())"

static const char *domain_text(Arena *arena, Domain domain)
{
    return JOIN(arena, domain.is_complex ? COMPLEX_WORD : "",
                scalar_spelling(domain.element->scalar));
}

/* "(1, -2.5)", or "1" for a real type. */
static const char *value_text(Arena *arena, Domain domain, const Complex *z)
{
    const char *real = number_text(arena, z->parts[0]);

    return domain.is_complex ? JOIN(arena, "(", real, ", ", number_text(arena, z->parts[1]), ")")
                             : real;
}

/* "a0 = (1, 2), a1 = 3". */
static const char *row_text(Arena *arena, const Operation *operation, const Inputs *row)
{
    const char *first =
        JOIN(arena, "a0 = ", value_text(arena, operation->operands[0], row->operands));

    if (operand_count(operation) == 1)
        return first;
    return JOIN(arena, first,
                ", a1 = ", value_text(arena, operation->operands[1], &row->operands[1]));
}

const char *complex_quiz_text(Arena *arena, const Operation *operation, const Inputs *row)
{
    Expectation expected = expect(operation, row);
    const char *value = expected.how != EXPECT_IN_A_PART
                            ? value_text(arena, operation->result, &expected.value)
                        : expected.value.parts[0].kind == NUMBER_NAN ? "a NaN"
                                                                     : "an infinity";

    return JOIN(arena, row_text(arena, operation, row), ": expected ", value);
}

char *complex_print(const Case *subject)
{
    g_autoptr(Arena) arena = arena_new();
    const Operation *operation = operation_of(subject);
    GString *out = g_string_new(NULL);

    APPEND(out, domain_text(arena, operation->result), " ", operation->name, "(",
           domain_text(arena, operation->operands[0]), " a0");
    if (operand_count(operation) > 1)
        APPEND(out, ", ", domain_text(arena, operation->operands[1]), " a1");
    APPEND(out, ") { return ", EXPRESSIONS[operation->op], "; }\n");
    for (unsigned i = 0; i < operation->row_count; i++)
        APPEND(out, "// ", row_text(arena, operation, &operation->rows[i]), "\n");
    return g_string_free(out, FALSE);
}

/* What the groups capture, with an empty text for one that is left out. NULL if it does not match.
 */
static const char *const *capture(Arena *arena, const char *pattern, const char *line)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int count = g_regex_get_capture_count(regex);
    const char **groups = ARENA_NEW(arena, const char *, (size_t)count);

    if (!g_regex_match(regex, line, 0, &match))
        return NULL;
    for (int i = 0; i < count; i++) {
        g_autofree char *group = g_match_info_fetch(match, i + 1);

        groups[i] = arena_strdup(arena, group ? group : "");
    }
    return groups;
}

static bool read_domain(const char *text, Domain *domain)
{
    domain->is_complex = g_str_has_prefix(text, COMPLEX_WORD);
    text += domain->is_complex ? strlen(COMPLEX_WORD) : 0;
    for (domain->element = ELEMENTS; domain->element < ELEMENTS + ELEMENT_COUNT; domain->element++)
        if (g_str_equal(text, scalar_spelling(domain->element->scalar)))
            return true;
    return false;
}

static bool read_function(Arena *arena, const char *line, Operation *operation)
{
    enum { RESULT_TYPE, NAME, FIRST_TYPE, SECOND_TYPE, EXPRESSION };
    const char *const *words = capture(
        arena, "^([\\w ]+) (\\w+)\\(([\\w ]+) a0(?:, ([\\w ]+) a1)?\\) \\{ return (.+); \\}$",
        line);

    if (words == NULL)
        return false;
    operation->name = words[NAME];
    while (operation->op < OP_COUNT && !g_str_equal(words[EXPRESSION], EXPRESSIONS[operation->op]))
        operation->op++;
    return operation->op < OP_COUNT && read_domain(words[RESULT_TYPE], &operation->result) &&
           read_domain(words[FIRST_TYPE], &operation->operands[0]) &&
           (operand_count(operation) == 1
                ? *words[SECOND_TYPE] == '\0'
                : read_domain(words[SECOND_TYPE], &operation->operands[1])) &&
           operation_is_typed(operation);
}

static bool read_row(Arena *arena, const char *line, Operation *operation)
{
    const char *const *words =
        capture(arena, "^" ROW_START " " VALUE_PATTERN "(?:, a1 = " VALUE_PATTERN ")?$", line);
    Inputs row = {0};

    if (words == NULL || operation->row_count == MAX_ROWS)
        return false;
    for (unsigned i = 0; i < 2 * MAX_OPERANDS; i++) {
        bool is_there =
            i / 2 < operand_count(operation) && i % 2 < part_count(operation->operands[i / 2]);

        if (is_there ? !number_read(words[i], &row.operands[i / 2].parts[i % 2])
                     : *words[i] != '\0')
            return false;
    }
    operation->rows[operation->row_count++] = row;
    return expect(operation, &row).how != EXPECT_NOTHING;
}

bool complex_parse(Arena *arena, const Source *source, GArray *cases, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(source->text, "\n", 0);

    for (unsigned i = 0; lines[i] != NULL; i++) {
        Operation operation = {NULL};

        if (*g_strstrip(lines[i]) == '\0' ||
            (g_str_has_prefix(lines[i], "//") && !g_str_has_prefix(lines[i], ROW_START)))
            continue;
        if (!read_function(arena, lines[i], &operation))
            return FAIL(error, ERROR_INPUT, "%s:%u: not a function that the complex suite can test",
                        source->path, i + 1);
        do {
            if (lines[++i] == NULL || !read_row(arena, g_strstrip(lines[i]), &operation))
                return FAIL(error, ERROR_INPUT,
                            "%s:%u: expected operands with an exact result, such as `" ROW_START
                            " (1, 2)`, in at most %d lines",
                            source->path, i + 1, MAX_ROWS);
        } while (lines[i + 1] != NULL && g_str_has_prefix(g_strchug(lines[i + 1]), ROW_START));
        g_array_append_vals(cases, &(ParsedCase){operation.name, operation_case(arena, &operation)},
                            1);
    }
    return true;
}
