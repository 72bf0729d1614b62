#include "gen/call/definitions.h"

Definitions definitions_new(GString *out, Arena *arena, const Target *target, const char *head)
{
    return (Definitions){g_string_append(out, head), arena, layouts_new(target),
                         g_hash_table_new(NULL, NULL), g_hash_table_new(g_str_hash, g_str_equal)};
}

void definitions_clear(Definitions *types)
{
    layouts_free(types->layouts);
    g_hash_table_unref(types->by_type);
    g_hash_table_unref(types->by_text);
}

const char *first_obstacle(const Signature *signature, const char *(*obstacle)(const Type *type))
{
    const char *reason = NULL;

    for (unsigned i = 0; i < signature->value_count && reason == NULL; i++)
        reason = obstacle(signature->values[i].type);
    return reason;
}
