#include "gen/call/path.h"

#include <stdlib.h>

#include "gen/protocol.h"
#include "signature/print.h"

Destination follow_path(Arena *arena, const Signature *signature, unsigned value,
                        char *const *steps)
{
    Destination at = {print_value_name(arena, NAMES_USERS, signature, value),
                      signature->values[value].type, NULL, NULL};

    for (; *steps != NULL; steps++) {
        unsigned step = (unsigned)strtoul(*steps, NULL, 10);
        Fields fields = type_is_record(at.type) ? record_fields(arena, at.type) : (Fields){NULL, 0};

        if (step < fields.count) {
            const Member *member = fields.items[step].member;
            const char *name = print_field_name(arena, NAMES_USERS, member, step);

            at = (Destination){arena_printf(arena, "%s.%s", at.text, name), member->type, at.type,
                               member};
        } else if (at.type->element != NULL) {
            const char *text = at.text;

            if (at.type->kind == TYPE_COMPLEX)
                text = arena_printf(arena, "%s(%s)", step == 0 ? "real" : "imag", text);
            else if (at.type->kind == TYPE_ARRAY || type_is_vector(at.type))
                text = arena_printf(arena, "%s[%u]", text, step);
            at = (Destination){text, at.type->element, NULL, NULL};
        }
    }
    return at;
}

const char *fact_name(const char *number)
{
    static const char *const NAMES[] = {
        [FACT_SIZE] = "size",
        [FACT_ALIGN] = "alignment",
        [FACT_VALUE_BYTES] = "value bytes",
        [FACT_OFFSET] = "offset",
        [FACT_BIT_OFFSET] = "bit offset",
        [FACT_BITS] = "width",
    };

    return NAMES[strtoul(number, NULL, 10) % G_N_ELEMENTS(NAMES)];
}
