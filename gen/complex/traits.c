/* A part of a case is one row, with the operator and the types. */
#include "gen/complex/complex.h"

/* A conversion has no shape of its own, since any operation may hold one. */
typedef enum {
    SHAPE_NEGATE,
    SHAPE_CONJUGATE,
    SHAPE_MULTIPLY,
    SHAPE_DIVIDE,
    SHAPE_FLOAT,
    SHAPE_DOUBLE,
    SHAPE_INTEGER,
    SHAPE_REAL_OPERAND,
    SHAPE_REAL_RESULT,
    SHAPE_IEEE,
} Shape;

const char *const COMPLEX_SHAPE_NAMES[] = {
    "negate",  "conjugate",    "multiply",    "divide",        "float", "double",
    "integer", "real-operand", "real-result", "special-value", NULL};

static uint64_t when(bool condition, Shape shape)
{
    return (uint64_t)condition << shape;
}

static uint64_t shapes_of(Domain domain, Shape if_real)
{
    return when(domain.element->scalar == SCALAR_FLOAT, SHAPE_FLOAT) |
           when(domain.element->scalar == SCALAR_DOUBLE, SHAPE_DOUBLE) |
           when(domain.element->rank == 0, SHAPE_INTEGER) | when(!domain.is_complex, if_real);
}

static Traits traits_of(const Operation *operation, const Inputs *row)
{
    Traits traits = {operation_features(operation),
                     shapes_of(operation->result, SHAPE_REAL_RESULT) |
                         when(expect(operation, row).needs & KEEPS_IEEE, SHAPE_IEEE)};

    if (operation->op != OP_CONVERT)
        traits.shapes |= when(true, (Shape)(SHAPE_NEGATE + operation->op - OP_NEGATE));
    for (unsigned i = 0; i < operand_count(operation); i++)
        traits.shapes |= shapes_of(operation->operands[i], SHAPE_REAL_OPERAND);
    return traits;
}

Profile complex_profile(Arena *arena, Scope scope, const Case *subject)
{
    const Operation *operation = operation_of(subject);
    Traits *parts = ARENA_NEW(arena, Traits, operation->row_count);

    (void)scope;
    for (unsigned i = 0; i < operation->row_count; i++)
        parts[i] = traits_of(operation, &operation->rows[i]);
    return (Profile){parts, operation->row_count};
}

/* What all of its rows have. */
Traits complex_needs(Scope scope, const Case *subject, Symptom symptom)
{
    const Operation *operation = operation_of(subject);
    Traits needs = traits_of(operation, operation->rows);

    (void)scope, (void)symptom;
    for (unsigned i = 1; i < operation->row_count; i++)
        needs.shapes &= traits_of(operation, &operation->rows[i]).shapes;
    return needs;
}

const Case *complex_strip(Arena *arena, Scope scope, const Case *subject, Traits traits,
                          Stripping how)
{
    const Operation *operation = operation_of(subject);
    Operation rest = *operation;

    (void)scope, (void)how;
    rest.row_count = 0;
    for (const Inputs *row = operation->rows; row < operation->rows + operation->row_count; row++)
        if (!traits_include(traits_of(operation, row), traits))
            rest.rows[rest.row_count++] = *row;
    if (rest.row_count == operation->row_count)
        return subject;
    return rest.row_count > 0 ? operation_case(arena, &rest) : NULL;
}
