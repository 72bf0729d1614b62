#include "runner/batch/plan_source.h"

#include <inttypes.h>

#include "runner/batch/isolate.h"

/* Only GNU C has a use for the names, or a way to define them. */
static void name_slots(GString *text, const Platform *platform, const Buffers *buffers)
{
    bool is_needed = false;

    for (unsigned i = 0; i < platform->compiler_count; i++)
        is_needed |= platform->sides[i].family->syntax != SYNTAX_STANDARD;
    for (unsigned i = 0; is_needed && i < 2 * buffers->slot_count; i++) {
        const char *buffer = i % 2 ? "crosscall_out" : "crosscall_in";
        uint64_t slot = buffers->slots[i / 2];

        g_string_append_printf(text,
                               "__asm__(\".globl %1$s_%2$" PRIu64 "\\n.set %1$s_%2$" PRIu64
                               ", %1$s + %2$" PRIu64 "\");\n",
                               buffer, slot);
    }
}

static void name_calls(GString *text, const Platform *platform, unsigned case_count)
{
    bool is_needed = false;

    for (unsigned i = 0; i < platform->compiler_count; i++)
        is_needed |= (platform->sides[i].emitter->manners & CALLS_BY_NAME) != 0;
    if (!is_needed || platform->target->abi == NULL)
        return;
    g_string_append(text, "__asm__(\".pushsection .text\\n.balign 16\\n\"\n");
    for (unsigned i = 0; i < case_count; i++)
        g_string_append_printf(text, "\".globl " CALL_SYMBOL "%u\\n" CALL_SYMBOL "%u:\\n\"\n", i,
                               i);
    APPEND(text, "\"", platform->target->abi->jump, "\\n.popsection\");\n");
}

GString *plan_source(const Platform *platform, const Parts *parts, const char *stand_ins)
{
    GString *text = g_string_new("void crosscall_missing_helper(const char *);\n");

    g_string_append_printf(text, "%sconst char crosscall_plan[] = \"%u ", stand_ins,
                           platform->side_count);
    for (const Side *side = platform->sides; side < platform->sides + platform->side_count; side++)
        g_string_append_printf(
            text, "%d %d %u %u ", side_is_engine(side),
            (int)(side->variant - platform->target->variants), side->variant->vector_bytes,
            side_is_engine(side) ? KEEPS_NARROW : side->emitter->manners | side->manners);
    APPEND(text, parts->plan, "\";\n");
    for (unsigned i = 0; i < platform->side_count; i++)
        g_string_append_printf(text, "extern const void *const " SIDE_SYMBOL "%u[];\n", i);
    g_string_append(text, "const void *const crosscall_sides[] = {");
    for (unsigned i = 0; i < platform->side_count; i++)
        g_string_append_printf(text, parts->objects[i] ? SIDE_SYMBOL "%u, " : "0 /* %u */, ", i);
    list_copies(g_string_append(text, "};\n"), platform, parts->objects);
    /* A mismatched callee may write through the address of a buffer, or of its page, that a caller
     * left in a register. So the buffers have whole pages. */
    g_string_append_printf(
        text,
        "enum { PAGE = %d, SIZE = %" PRIu64 " };\n"
        "const unsigned crosscall_buffer_bytes = SIZE;\n"
        "_Alignas(PAGE) unsigned char crosscall_in[SIZE] = {0}, crosscall_out[SIZE] = {0};\n"
        "_Alignas(PAGE) void (*crosscall_callee)(void);\n"
        "_Alignas(PAGE) unsigned crosscall_case, crosscall_faults;\n",
        BUFFER_ALIGN_BYTES, round_up(parts->buffers.size_bytes + 1, BUFFER_ALIGN_BYTES));
    name_slots(text, platform, &parts->buffers);
    name_calls(text, platform, parts->case_count);
    return text;
}
