#include "runner/toolchain/spirv/inspect.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#include "runner/toolchain/spirv/module.h"

typedef struct {
    Arena *arena;
    Module module;
    GArray *flaws;
    Compilation *compilation;
} Inspection;

/* What belongs to no case, such as a type, is left for the caller to narrow down. */
static void add_flaw(Inspection *inspection, Instruction *culprit, const char *message)
{
    int item = culprit ? module_case_of(&inspection->module, culprit) : NO_CASE;

    if (item == NO_CASE) {
        *inspection->compilation = (Compilation){COMPILE_INVALID, message, ""};
        return;
    }
    if (module_blank(culprit))
        g_array_append_vals(inspection->flaws, &(Flaw){(unsigned)item, message}, 1);
    else
        *inspection->compilation = (Compilation){
            COMPILE_INVALID, message, arena_printf(inspection->arena, CASE_MARK "%d", item)};
}

static void check_types(Inspection *inspection)
{
    const Module *module = &inspection->module;

    for (Instruction *each = module->instructions; each < module->instructions + module->count;
         each++) {
        const char *fault = module_type_fault(module, each);

        if (fault != NULL && !(each->function != NULL && each->function->is_blank))
            add_flaw(inspection, each, fault);
    }
}

/* A complaint has the number of its instruction, and ids that are this module's alone. */
static void read_complaint(Inspection *inspection, const Child *child, const GPtrArray *origins)
{
    g_autoptr(GRegex) form =
        g_regex_new("error: (?:line ([0-9]+): )?([ -~]*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) ids =
        g_regex_new(" ?(<id> ?)?'?[0-9]+\\[%[^]]*\\]'?| ?<id>|\\b[0-9]+\\b ?", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    Arena *arena = inspection->arena;

    if (child->end != CHILD_EXITED || !g_regex_match(form, child->err, 0, &match)) {
        *inspection->compilation = (Compilation){
            COMPILE_REJECTED,
            JOIN(arena, "spirv-val gives no verdict: ", child_ending(arena, child)), ""};
        return;
    }
    g_autofree char *line = g_match_info_fetch(match, 1), *text = g_match_info_fetch(match, 2);
    g_autofree char *message = g_regex_replace_literal(ids, text, -1, 0, "", 0, NULL);
    unsigned long number = strtoul(line, NULL, 10);

    add_flaw(inspection, number > 0 && number <= origins->len ? origins->pdata[number - 1] : NULL,
             JOIN(arena, "spirv-val: ", message));
}

/* It stops at the first fault, so it gets the module again without each that has been found. */
static bool validate(Host *host, Inspection *inspection, const char *validator, const char *path,
                     GError **error)
{
    while (inspection->compilation->verdict == COMPILED) {
        g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        g_autoptr(GPtrArray) origins = g_ptr_array_new();
        Child child = {0};

        module_write(&inspection->module, words, origins);
        g_remove(path);
        if (!g_file_set_contents(path, words->data, (gssize)(words->len * sizeof(uint32_t)),
                                 error) ||
            !host_run(host, inspection->arena, ARGV(validator, path), &child, error))
            return false;
        if (child_succeeded(&child))
            break;
        read_complaint(inspection, &child, origins);
    }
    return true;
}

bool spirv_inspect(Host *host, Arena *arena, const Side *side, const char *path,
                   Compilation *compilation, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GArray) flaws = g_array_new(FALSE, TRUE, sizeof(Flaw));
    Inspection inspection = {arena, .flaws = flaws, .compilation = compilation};
    g_autofree char *bytes = NULL;
    size_t size = 0;

    if (!g_file_get_contents(path, &bytes, &size, error))
        return false;
    const char *malformed = module_read(scratch, bytes, size, &inspection.module);

    if (malformed != NULL) {
        add_flaw(&inspection, NULL, malformed);
        return true;
    }
    check_types(&inspection);
    if (side->validator != NULL &&
        !validate(host, &inspection, side->validator, JOIN(arena, path, ".rest"), error))
        return false;
    compilation->flaws = ARENA_DUP(arena, Flaw, flaws->data, flaws->len);
    compilation->flaw_count = flaws->len;
    return true;
}

/* module_type_fault again, for a reproducer, which runs without crosscall. */
static const char TYPE_CHECK[] =
    "# Each function pointer's constant (5600) and call (5601) against its function type.\n"
    "od -An -v -tu4 -w4 \"$1\" | awk '\n"
    "    { w[NR] = $1 }\n"
    "    function fault(what) { print what \" does not match its function type\"; exit 1 }\n"
    "    END {\n"
    "        for (i = 6; i <= NR; i += size[i]) {\n"
    "            size[i] = int(w[i] / 65536); op[i] = w[i] % 65536\n"
    "            if (size[i] == 0) exit 1\n"
    "            if (op[i] >= 19 && op[i] <= 38) type[w[i + 1]] = i\n"
    "            else if (size[i] > 2 && w[i + 1] in type) value[w[i + 2]] = i\n"
    "        }\n"
    "        for (i = 6; i <= NR; i += size[i]) {\n"
    "            if (op[i] == 5600 && w[type[w[i + 1]] + 3] != w[value[w[i + 3]] + 4])\n"
    "                fault(\"OpConstantFunctionPointerINTEL\")\n"
    "            if (op[i] != 5601) continue\n"
    "            f = type[w[type[w[value[w[i + 3]] + 1]] + 3]]\n"
    "            bad = op[f] != 33 || w[f + 2] != w[i + 1] || size[f] != size[i] - 1\n"
    "            for (n = 4; n < size[i]; n++) bad += w[value[w[i + n]] + 1] != w[f + n - 1]\n"
    "            if (bad) fault(\"OpFunctionPointerCallINTEL\")\n"
    "        }\n"
    "    }'";

const char *spirv_inspection(Arena *arena, const char *validator)
{
    if (validator == NULL)
        return TYPE_CHECK;
    g_autofree char *quoted = g_shell_quote(validator);

    return JOIN(arena, quoted, " \"$1\" || return\n", TYPE_CHECK);
}
