/* An observation as a table, with the ABI's row first. */
#include "gen/call/members.h"
#include "gen/call/order.h"
#include "signature/print.h"

typedef struct {
    unsigned side;
    Role role;
    const char *label;
    GPtrArray *cells;
} Line;

typedef struct {
    Arena *arena;
    const Evidence *evidence;
    const Observation *observation;
    Line lines[ROLE_COUNT * 64];
    unsigned line_count;
    GPtrArray *columns;
    GArray *spans;
} Grid;

static void add_line(Grid *grid, unsigned side, Role role, const char *suffix)
{
    const Evidence *evidence = grid->evidence;
    const Witness *witness = &evidence->sides[side];
    unsigned engines = 0;
    const char *name = witness->name;

    for (unsigned i = 0; i < evidence->side_count; i++)
        engines += evidence->sides[i].is_engine;
    if (witness->is_engine)
        name = engines > 1 ? arena_printf(grid->arena, "ABI (%s)", witness->variant->name) : "ABI";
    grid->lines[grid->line_count++] =
        (Line){side, role, arena_printf(grid->arena, "%s%s", name, suffix), g_ptr_array_new()};
}

/* Whether a side sends or finds some significant byte elsewhere in this role than when it reads. */
static bool role_differs(const Grid *grid, const SeenSide *side, Role role)
{
    unsigned first = role == ROLE_READS_SHIFTED ? FIRST_ARGUMENT : RESULT;

    for (unsigned i = first;
         side->has_role[role] && i < signature_of(grid->evidence->subject)->value_count; i++) {
        const SeenValue *value = &side->values[i];

        for (unsigned byte = 0; byte < value->size_bytes; byte++)
            if (value->is_significant[byte] &&
                !spots_equal(value->spots[role][byte], value->spots[ROLE_READS][byte]))
                return true;
    }
    return false;
}

/* Whether the ABI allows this call with the stack pointer at any multiple of 16. */
static bool may_shift_stack(const Grid *grid, unsigned side)
{
    const Evidence *evidence = grid->evidence;
    g_autoptr(Layouts) layouts = layouts_new(evidence->target);

    return abi_place(grid->arena, layouts, evidence->sides[side].variant,
                     signature_of(evidence->subject))
               ->stack_align_bytes <= 16;
}

static void add_lines_of(Grid *grid, unsigned index, TableKind kind)
{
    const SeenSide *side = &grid->observation->sides[index];

    if (kind == TABLE_LAYOUT ? side->facts->len == 0
                             : !side->has_role[ROLE_READS] && !side->has_role[ROLE_WRITES])
        return;
    if (kind == TABLE_LAYOUT || grid->evidence->sides[index].is_engine) {
        add_line(grid, index, ROLE_READS, "");
        return;
    }
    bool is_split = role_differs(grid, side, ROLE_WRITES);
    const char *caveat = grid->evidence->sides[index].caveat;
    const char *aside = caveat ? JOIN(grid->arena, " (", caveat, ")") : "";

    add_line(grid, index, ROLE_READS, JOIN(grid->arena, is_split ? " reads" : "", aside));
    if (role_differs(grid, side, ROLE_READS_SHIFTED) && may_shift_stack(grid, index))
        add_line(grid, index, ROLE_READS_SHIFTED, " reads, if sp % 32 = 16");
    if (is_split)
        add_line(grid, index, ROLE_WRITES, JOIN(grid->arena, " writes", aside));
}

static Spot spot_of(const Grid *grid, const Line *line, unsigned value, unsigned byte)
{
    /* Only arguments are probed with the stack shifted. */
    Role role = value == RESULT && line->role == ROLE_READS_SHIFTED ? ROLE_READS : line->role;

    return grid->observation->sides[line->side].values[value].spots[role][byte];
}

static bool is_significant(const Grid *grid, unsigned value, unsigned byte)
{
    for (unsigned i = 0; i < grid->line_count; i++)
        if (grid->observation->sides[grid->lines[i].side].values[value].is_significant[byte])
            return true;
    return false;
}

/* Whether, on every line, byte `to` lies in the same place as byte `from` and as far from it. */
static bool continues(const Grid *grid, unsigned value, unsigned from, unsigned to)
{
    const Abi *abi = grid->evidence->target->abi;

    for (const Line *line = grid->lines; line < grid->lines + grid->line_count; line++) {
        Spot start = spot_of(grid, line, value, from), expected = start,
             found = spot_of(grid, line, value, to);

        if (start.is_known)
            *(start.pointee ? &expected.pointee : &expected.location) += to - from;
        if (!spots_equal(expected, found) || spot_register(abi, start) != spot_register(abi, found))
            return false;
    }
    return true;
}

static const char *spot_name(const Grid *grid, Spot spot, unsigned size_bytes)
{
    const Register *reg = spot_register(grid->evidence->target->abi, spot);
    unsigned offset = spot.location - (reg ? reg->image_offset : IMAGE_BYTES);

    if (!spot.is_known)
        return "not seen";
    return place_name(grid->arena, reg, offset, size_bytes, spot.pointee);
}

static void add_placement_columns(Grid *grid, unsigned value)
{
    const char *name =
        print_value_name(grid->arena, NAMES_USERS, signature_of(grid->evidence->subject), value);
    unsigned end = 0;

    for (unsigned i = 0; i < grid->line_count; i++)
        end = MAX(end, grid->observation->sides[grid->lines[i].side].values[value].size_bytes);
    for (unsigned first = 0, last = 0; first < end; first = ++last) {
        if (!is_significant(grid, value, first))
            continue;
        for (unsigned next = first + 1; next < end; next++) {
            if (is_significant(grid, value, next) && !continues(grid, value, first, next))
                break;
            last = is_significant(grid, value, next) ? next : last;
        }
        g_ptr_array_add(grid->columns,
                        (void *)(first == 0 && last + 1 == end
                                     ? name
                                     : bytes_name(grid->arena, name, first, last + 1 - first)));
        for (Line *line = grid->lines; line < grid->lines + grid->line_count; line++) {
            Span span = {name, line->label, 8 * first, 8 * (last + 1 - first),
                         spot_name(grid, spot_of(grid, line, value, first), last + 1 - first)};

            g_ptr_array_add(line->cells, (void *)span.text);
            g_array_append_val(grid->spans, span);
        }
    }
}

static bool lines_agree(const Line *a, const Line *b, unsigned first_column)
{
    for (unsigned i = first_column; i < a->cells->len; i++)
        if (!g_str_equal(a->cells->pdata[i], b->cells->pdata[i]))
            return false;
    return true;
}

/* Takes back the columns from `first` on if they show no difference. */
static void keep_if_differing(Grid *grid, unsigned first)
{
    for (unsigned i = 1; i < grid->line_count; i++)
        if (!lines_agree(&grid->lines[0], &grid->lines[i], first))
            return;
    g_ptr_array_set_size(grid->columns, (int)first);
    for (unsigned i = 0; i < grid->line_count; i++)
        g_ptr_array_set_size(grid->lines[i].cells, (int)first);
}

static void add_members(Grid *grid, unsigned value, const Line *line, const char *row)
{
    append_member_spans(grid->arena, signature_of(grid->evidence->subject), value,
                        &grid->observation->sides[line->side], row, grid->spans);
}

static void fill_placement(Grid *grid, bool shows_all)
{
    const Signature *signature = signature_of(grid->evidence->subject);

    for (unsigned i = 1; i <= signature->value_count; i++) {
        unsigned value = i % signature->value_count, first = grid->columns->len;
        unsigned first_span = grid->spans->len;

        add_members(grid, value, grid->lines, ""); /* a row that no side can be named after */
        add_placement_columns(grid, value);
        if (shows_all || !type_is_filler(signature->values[value].type))
            continue;
        keep_if_differing(grid, first);
        if (grid->columns->len == first)
            g_array_set_size(grid->spans, first_span);
    }
}

static void fill_layout(Grid *grid)
{
    const Signature *signature = signature_of(grid->evidence->subject);
    const GArray *facts = grid->observation->sides[grid->lines[0].side].facts;

    for (unsigned value = 0; value < signature->value_count; value++)
        for (const Line *line = grid->lines; line < grid->lines + grid->line_count; line++)
            if (type_is_of_interest(signature->values[value].type))
                add_members(grid, value, line, line->label);

    for (unsigned i = 0; i < facts->len; i++) {
        const SeenFact *fact = &g_array_index(facts, SeenFact, i);
        unsigned first = grid->columns->len;

        g_ptr_array_add(grid->columns, (void *)fact->label);
        for (Line *line = grid->lines; line < grid->lines + grid->line_count; line++) {
            const GArray *own = grid->observation->sides[line->side].facts;

            g_ptr_array_add(line->cells,
                            (void *)(i < own->len ? g_array_index(own, SeenFact, i).number : "?"));
        }
        if (*fact->path != '\0' || type_is_filler(signature->values[fact->value].type))
            keep_if_differing(grid, first);
    }
}

/* Against the ABI where it speaks; otherwise by camp, if there is more than one. */
static const char *note_on(const Grid *grid, const Line *line)
{
    int engine = grid->evidence->sides[line->side].engine;
    unsigned camps = 0, own_camp = 0;

    for (const Line *other = grid->lines; other < grid->lines + grid->line_count; other++) {
        const Line *founder = grid->lines;

        if ((int)other->side == engine)
            return lines_agree(line, other, 0) ? NULL : "differs";
        while (!lines_agree(founder, other, 0))
            founder++;
        if (founder == other && lines_agree(line, other, 0))
            own_camp = camps;
        camps += founder == other;
    }
    return camps > 1 ? arena_printf(grid->arena, "camp %u", own_camp + 1) : NULL;
}

static const char *const *strings_of(Arena *arena, const GPtrArray *strings)
{
    const char **copy = ARENA_NEW(arena, const char *, strings->len);

    for (unsigned i = 0; i < strings->len; i++)
        copy[i] = arena_strdup(arena, strings->pdata[i]);
    return copy;
}

static const Span *copy_spans(Arena *arena, const GArray *spans)
{
    Span *copy = ARENA_DUP(arena, Span, spans->data, spans->len);

    for (Span *span = copy; span < copy + spans->len; span++) {
        span->value = arena_strdup(arena, span->value);
        span->row = arena_strdup(arena, span->row);
        span->text = arena_strdup(arena, span->text);
    }
    return copy;
}

Table call_tabulate(Arena *arena, const Evidence *evidence, TableKind kind)
{
    g_autoptr(Arena) scratch = arena_new();
    g_auto(Observation) observation = observation_read(scratch, evidence);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
    Grid grid = {scratch, evidence, &observation, .columns = columns, .spans = spans};

    for (int is_engine = true; is_engine >= 0; is_engine--)
        for (unsigned i = 0; i < evidence->side_count; i++)
            if (evidence->sides[i].is_engine == is_engine)
                add_lines_of(&grid, i, kind);
    if (grid.line_count > 0 && kind == TABLE_LAYOUT)
        fill_layout(&grid);
    else if (grid.line_count > 0)
        fill_placement(&grid, kind == TABLE_ALL_PLACEMENT);
    Row *rows = ARENA_NEW(arena, Row, grid.line_count);

    for (unsigned i = 0; i < grid.line_count; i++)
        rows[i] =
            (Row){arena_strdup(arena, grid.lines[i].label), strings_of(arena, grid.lines[i].cells),
                  arena_strdup(arena, note_on(&grid, &grid.lines[i]))};
    for (unsigned i = 0; i < grid.line_count; i++)
        g_ptr_array_unref(grid.lines[i].cells);
    return (Table){strings_of(arena, columns), columns->len, rows, grid.line_count,
                   copy_spans(arena, spans),   spans->len};
}
