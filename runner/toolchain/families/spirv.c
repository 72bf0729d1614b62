/* clang when it makes SPIR-V, and the tools that check and translate its modules. */
#include <stdlib.h>

#include "runner/toolchain/spirv/inspect.h"
#include "runner/toolchain/spirv/module.h"

#define TOOLS_VARIABLE "CROSSCALL_SPIRV_TOOLS"
#define REMEDY " (scripts/install-spirv-tools installs one that works)"

enum { FIRST_TRANSLATOR = 19 };

/* A valid module, in which a function calls another through its address as an integer. */
enum { VOID = 1, LONG, FUNCTION, POINTER, CONSTANT, ADDRESS, CALLEE, CALLER, FIRST_LOCAL };
/* clang-format off */
static const uint32_t SAMPLE[] = {
    SPIRV_MAGIC, 0x10400, 0, FIRST_LOCAL + 4, 0,
    OP(OP_CAPABILITY, 2), 4,    /* Addresses */
    OP(OP_CAPABILITY, 2), 5,    /* Linkage */
    OP(OP_CAPABILITY, 2), 6,    /* Kernel */
    OP(OP_CAPABILITY, 2), 11,   /* Int64 */
    OP(OP_CAPABILITY, 2), 5603, /* FunctionPointersINTEL */
    OP(OP_EXTENSION, 8),        /* SPV_INTEL_function_pointers */
        0x5f565053, 0x45544e49, 0x75665f4c, 0x6974636e, 0x705f6e6f, 0x746e696f, 0x00737265,
    OP(OP_MEMORY_MODEL, 3), 2, 2, /* Physical64 OpenCL */
    OP(OP_TYPE_VOID, 2), VOID,
    OP(OP_TYPE_INT, 4), LONG, 64, 0,
    OP(OP_TYPE_FUNCTION, 3), FUNCTION, VOID,
    OP(OP_TYPE_POINTER, 4), POINTER, 5605, FUNCTION, /* CodeSectionINTEL */
    OP(OP_CONSTANT_FUNCTION_POINTER, 4), POINTER, CONSTANT, CALLEE,
    OP(OP_SPEC_CONSTANT_OP, 5), LONG, ADDRESS, OP_CONVERT_PTR_TO_U, CONSTANT,
    OP(OP_FUNCTION, 5), VOID, CALLEE, 0, FUNCTION,
    OP(OP_LABEL, 2), FIRST_LOCAL,
    OP(OP_RETURN, 1),
    OP(OP_FUNCTION_END, 1),
    OP(OP_FUNCTION, 5), VOID, CALLER, 0, FUNCTION,
    OP(OP_LABEL, 2), FIRST_LOCAL + 1,
    OP(OP_CONVERT_U_TO_PTR, 4), POINTER, FIRST_LOCAL + 2, ADDRESS,
    OP(OP_FUNCTION_POINTER_CALL, 4), VOID, FIRST_LOCAL + 3, FIRST_LOCAL + 2,
    OP(OP_RETURN, 1),
    OP(OP_FUNCTION_END, 1),
};
/* clang-format on */

/* The IR is retargeted as text. An indirect call has no way to say sret, signext or zeroext, which
 * mean nothing to SPIR-V's values, but would move them on the host. */
static const char TRANSLATION[] =
    "%1$s -r \"$1\" -o \"$1.bc\" &&\n"
    "%2$s -w --target=spir64 -Xclang -disable-llvm-passes -S -emit-llvm \"$1.bc\" -o \"$1.spir\" "
    "&&\n"
    "sed -E '/^target (triple|datalayout)/d; s/addrspacecast/bitcast/g\n"
    "    s/ (spir_func|signext|zeroext)\\b| (addrspace|sret)\\([^()]*\\)//g' \"$1.spir\" "
    ">\"$1.ll\" &&\n"
    "%2$s -w -fno-crash-diagnostics -fno-global-isel -mllvm -fast-isel=0 -c \"$1.ll\" -o \"$2\"";

/* In the folder that the variable names, and nowhere else. Without it, where the script installs,
 * and then on PATH. NULL if it is not there. */
static const char *find_tool(Arena *arena, const char *const *names)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *installed =
        g_canonicalize_filename("../../build-spirv-tools/bin", self ? self : "/");
    const char *chosen = g_getenv(TOOLS_VARIABLE);
    const char *const folders[] = {JOIN(arena, chosen ? chosen : installed, "/"),
                                   chosen ? NULL : "", NULL};

    for (const char *const *folder = folders; *folder != NULL; folder++) {
        for (const char *const *name = names; *name != NULL; name++) {
            g_autofree char *found = g_find_program_in_path(JOIN(arena, *folder, *name));
            g_autofree char *absolute = found ? g_canonicalize_filename(found, NULL) : NULL;

            if (absolute != NULL)
                return arena_strdup(arena, absolute);
        }
    }
    return NULL;
}

/* One that rejects a valid module would blame the compiler for every other. */
static bool find_validator(Host *host, Arena *arena, Side *side, const char *sample, Check *check,
                           GError **error)
{
    const char *tool = find_tool(arena, ARGV("spirv-val"));
    Child child = {0};

    if (tool != NULL && !host_run(host, arena, ARGV(tool, sample), &child, error))
        return false;
    if (tool == NULL)
        check->obstacle = "spirv-val is missing" REMEDY;
    else if (!child_succeeded(&child))
        check->obstacle =
            JOIN(arena, tool, " is too old: it rejects valid function pointers" REMEDY);
    else
        side->validator = tool;
    return true;
}

static bool find_translator(Host *host, Arena *arena, Side *side, const char *sample, Check *check,
                            GError **error)
{
    static const char HEAD[] = "LLVM version ";
    const char *tool =
        find_tool(arena, ARGV("llvm-spirv-19", newest_program(arena, "llvm-spirv"), "llvm-spirv"));
    Child asked = {0}, tried = {0};

    if (tool == NULL) {
        check->obstacle = "llvm-spirv is missing" REMEDY;
        return true;
    }
    g_autofree char *translator = g_shell_quote(tool), *compiler = g_shell_quote(side->link[0]);
    const char *script = arena_printf(arena, TRANSLATION, translator, compiler);

    if (!host_run(host, arena, ARGV(tool, "--version"), &asked, error) ||
        !host_run(host, arena,
                  ARGV("/bin/sh", "-c", script, "sh", sample, JOIN(arena, sample, ".o")), &tried,
                  error))
        return false;
    const char *version = strstr(asked.out, HEAD);

    if (version == NULL || strtoul(version + strlen(HEAD), NULL, 10) < FIRST_TRANSLATOR)
        check->obstacle = JOIN(arena, tool, " is too old: it takes version 19" REMEDY);
    else if (!child_succeeded(&tried))
        check->obstacle = JOIN(arena, tool, " and ", side->link[0],
                               " cannot translate a valid module (--link names another clang)");
    else
        side->translation = script;
    return true;
}

static bool find_tools(Host *host, Arena *arena, Side *side, GError **error)
{
    static const Check CHECKS[] = {
        {"spirv-val"}, {"function-pointer types"}, {"execution"}, {NULL}};
    Check *checks = ARENA_DUP(arena, Check, CHECKS, G_N_ELEMENTS(CHECKS));
    g_auto(Folder) folder = {NULL};
    const char *sample = host_write_alone(host, arena, &folder, "sample.spv", (const char *)SAMPLE,
                                          sizeof SAMPLE, error);

    if (sample == NULL || !find_validator(host, arena, side, sample, &checks[0], error) ||
        !find_translator(host, arena, side, sample, &checks[2], error))
        return false;
    side->checks = checks;
    side->inspection = spirv_inspection(arena, side->validator);
    return true;
}

static bool aim_spirv(Host *host, Arena *arena, const Target *target, Side *side, bool *serves,
                      GError **error)
{
    *serves = side->family == &CLANG_FAMILY || side->is_template;
    if (*serves && !CLANG_FAMILY.aim(host, arena, target, side, serves, error))
        return false;
    side->family = &SPIRV_FAMILY;
    if (*serves && !side->is_template && !any_word_has(side->words, target->triple))
        return FAIL(error, ERROR_INPUT,
                    "'%s' needs --target=%s: C has no global variables under other SPIR-V triples",
                    side->name, target->triple);
    return !*serves || find_tools(host, arena, side, error);
}

static void add_spirv_flags(Words *command, const Side *side)
{
    if (!side->is_template)
        WORDS_ADD(command, "-w", "-ferror-limit=0", "-fno-crash-diagnostics",
                  "-fno-color-diagnostics");
}

const Family SPIRV_FAMILY = {
    .name = "clang",
    .language = LANGUAGE_SPIRV,
    .syntax = SYNTAX_STANDARD,
    .aim = aim_spirv,
    .to_object = CC_TO_OBJECT,
    .add_flags = add_spirv_flags,
    .refusal = "error in backend: (.* requires the following SPIR-V extension.*)",
    .inspect = spirv_inspect,
    .batch_cases = 64,
};
