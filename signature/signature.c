#include "signature/signature.h"

FeatureSet signature_features(const Signature *signature)
{
    FeatureSet features =
        convention_features(signature->convention) | (signature->is_variadic ? HAS(VARARGS) : 0);

    for (unsigned i = 0; i < signature->value_count; i++)
        features |= signature->values[i].type->features;
    return features;
}

bool signature_is_under_pressure(const Signature *signature)
{
    return g_str_equal(signature->name, PRESSURE_FUNCTION);
}

const Signature *signature_in_form(Arena *arena, const Signature *signature, Form form)
{
    /* No value is live across a tail call, and only a live one shows anything under pressure. */
    if (signature == NULL || signature->form == form || signature_is_under_pressure(signature))
        return signature;
    Signature *copy = ARENA_DUP(arena, Signature, signature, 1);

    copy->form = form;
    return copy;
}

const Signature *signature_copy(Arena *arena, const Signature *signature)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    Signature *copy = ARENA_DUP(arena, Signature, signature, 1);
    Value *values = ARENA_NEW(arena, Value, signature->value_count);

    for (unsigned i = 0; i < signature->value_count; i++) {
        values[i].type = type_copy(arena, signature->values[i].type, copies);
        values[i].name = arena_strdup(arena, signature->values[i].name);
    }
    copy->name = arena_strdup(arena, signature->name);
    copy->values = values;
    return copy;
}
