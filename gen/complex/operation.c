#include "gen/complex/operation.h"

const char *const EXPRESSIONS[OP_COUNT] = {"a0", "-a0", "~a0", "a0 * a1", "a0 / a1"};

const Case *operation_case(Arena *arena, const Operation *operation)
{
    Operation *copy = ARENA_DUP(arena, Operation, operation, 1);

    copy->name = arena_strdup(arena, operation->name);
    return (const Case *)copy;
}

Domain natural_result(const Operation *operation)
{
    const Element *first = operation->operands[0].element,
                  *last = operation->operands[operand_count(operation) - 1].element;

    return (Domain){last->rank > first->rank ? last : first, true};
}

static bool exists(Domain domain)
{
    return !domain.is_complex || domain.element->scalar != SCALAR_BOOL;
}

bool operation_is_typed(const Operation *operation)
{
    Domain first = operation->operands[0], last = operation->operands[operand_count(operation) - 1];
    Domain result = operation->result;

    if (!exists(first) || !exists(last) || !exists(result))
        return false;
    if (operation->op == OP_CONVERT)
        return first.is_complex || result.is_complex;
    /* No standard says what a complex integer and another type have in common. */
    if (first.element != last.element && ((first.is_complex && first.element->rank == 0) ||
                                          (last.is_complex && last.element->rank == 0)))
        return false;
    return (first.is_complex || last.is_complex) && result.is_complex &&
           result.element == natural_result(operation).element;
}

static const Type *type_of(Arena *arena, Domain domain)
{
    const Type *element = type_scalar(domain.element->scalar);

    return domain.is_complex ? type_new(arena, (Type){.kind = TYPE_COMPLEX, .element = element})
                             : element;
}

const Signature *operation_signature(Arena *arena, const Operation *operation)
{
    unsigned count = FIRST_ARGUMENT + operand_count(operation);
    Value *values = ARENA_NEW(arena, Value, count);

    values[RESULT].type = type_of(arena, operation->result);
    for (unsigned i = FIRST_ARGUMENT; i < count; i++)
        values[i].type = type_of(arena, operation->operands[i - FIRST_ARGUMENT]);
    return ARENA_DUP(arena, Signature, (&(Signature){operation->name, values, count, count}), 1);
}

FeatureSet operation_features(const Operation *operation)
{
    g_autoptr(Arena) arena = arena_new();

    return signature_features(operation_signature(arena, operation));
}
