#include "signature/outline.h"

GPtrArray *functions_reaching(const Outline *outline, const Entity *type, bool by_value)
{
    g_autofree bool *reaches = g_new0(bool, outline->count);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    GPtrArray *names = g_ptr_array_new();

    g_ptr_array_add(queue, (void *)type);
    for (unsigned i = 0; i < queue->len; i++) {
        for (const EntityUse *use = ((const Entity *)queue->pdata[i])->uses; use; use = use->next) {
            if (!reaches[use->user->index] && (use->is_by_value || !by_value)) {
                reaches[use->user->index] = true;
                g_ptr_array_add(queue, (void *)use->user);
            }
        }
    }
    for (unsigned i = 0; i < outline->count; i++)
        if (reaches[i] && outline->entities[i]->kind == ENTITY_FUNCTION)
            g_ptr_array_add(names, (void *)outline->entities[i]->location.name);
    return names;
}
