#include "runner/toolchain/unlisted.h"

#include <stdlib.h>
#include <string.h>

enum { X87_MANTISSA_BITS = 64, X87_VALUE_BYTES = 10 };

bool is_triple(const char *name)
{
    return strlen(name) < TARGET_NAME_BYTES &&
           g_regex_match_simple("^\\w+(-[\\w.]+)+$", name, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
}

/* 0 if it is not defined. */
static unsigned macro_number(Arena *arena, const char *macros, const char *name)
{
    const char *value = macro_value(arena, macros, name);

    return value ? (unsigned)strtoul(value, NULL, 10) : 0;
}

/* The longest start of the architecture's name that is predefined: __mips64 for mips64el, and
 * __riscv for riscv64. NULL if there is none. */
static const char *architecture_macro(Arena *arena, const char *macros, const char *architecture)
{
    for (int length = (int)strlen(architecture); length >= 2; length--) {
        for (int suffix = 2; suffix >= 0; suffix -= 2) {
            const char *name =
                arena_printf(arena, "__%.*s%.*s", length, architecture, suffix, "__");

            if (macro_value(arena, macros, name) != NULL)
                return name;
        }
    }
    return NULL;
}

/* qemu names a few architectures otherwise than triples do. */
static const char *emulator_of(Arena *arena, const char *architecture, const char *macros)
{
    bool is_big_endian = macros_say_big_endian(arena, macros);
    const char *mips_abi = macro_value(arena, macros, "_MIPS_SIM");

    /* There is one for each ABI, whatever the revision of the processor. */
    if (mips_abi != NULL)
        return JOIN(arena, "qemu-mips",
                    g_str_equal(mips_abi, "_ABI64")    ? "64"
                    : g_str_equal(mips_abi, "_ABIN32") ? "n32"
                                                       : "",
                    is_big_endian ? "" : "el");
    if (g_str_has_prefix(architecture, "powerpc"))
        return arena_printf(arena, "qemu-ppc%s", architecture + strlen("powerpc"));
    if (g_str_has_prefix(architecture, "arm"))
        return is_big_endian ? "qemu-armeb" : "qemu-arm";
    if (g_pattern_match_simple("i?86", architecture))
        return "qemu-i386";
    return arena_printf(arena, "qemu-%s", architecture);
}

static FeatureSet lacking(Arena *arena, const char *macros)
{
    FeatureSet lacks = HAS(FP16) | HAS(BF16) | HAS(BF16_VECTORS) | HAS(WIDE_BITINT);

    if (macro_number(arena, macros, "__SIZEOF_INT128__") == 0)
        lacks |= HAS(INT128);
    if (macro_number(arena, macros, "__SIZEOF_FLOAT128__") == 0)
        lacks |= HAS(FLOAT128) | HAS(COMPLEX_FLOAT128);
    if (macro_number(arena, macros, "__FLT16_MANT_DIG__") == 0)
        lacks |= HAS(FLOAT16) | HAS(COMPLEX_FLOAT16);
    return lacks;
}

static Target facts_of(Arena *arena, const char *triple, const char *macros)
{
    const char *architecture = arena_printf(arena, "%.*s", (int)strcspn(triple, "-"), triple);
    unsigned word_bytes = macro_number(arena, macros, "__SIZEOF_POINTER__");
    unsigned long_double_bytes = macro_number(arena, macros, "__SIZEOF_LONG_DOUBLE__");
    bool is_big_endian = macros_say_big_endian(arena, macros);
    bool is_x87 = macro_number(arena, macros, "__LDBL_MANT_DIG__") == X87_MANTISSA_BITS;
    /* m68k has the x87's format with its spare bytes in the middle. */
    FeatureSet unmasked = is_big_endian ? BIG_ENDIAN_UNMASKED | (is_x87 ? HAS(LONG_DOUBLE) : 0) : 0;
    /* No macro gives a scalar's alignment, but it divides the scalar's size. */
    unsigned align_bytes = MIN(macro_number(arena, macros, "__BIGGEST_ALIGNMENT__"),
                               long_double_bytes & -long_double_bytes);

    return (Target){
        .name = g_intern_string(triple),
        .triple = g_intern_string(triple),
        .machine = g_intern_string(architecture),
        .macro = g_intern_string(architecture_macro(arena, macros, architecture)),
        .emulator = g_intern_string(emulator_of(arena, architecture, macros)),
        .variants = &BASE_VARIANT,
        .variant_count = 1,
        .lacks = lacking(arena, macros) | unmasked,
        .unmasked = unmasked,
        /* No macro gives these either. They only aim arguments, and few ABIs have more. */
        .general_arguments = 8,
        .vector_arguments = 8,
        .word_bytes = word_bytes,
        .long_double_bytes = long_double_bytes,
        .long_double_value_bytes = is_x87 ? X87_VALUE_BYTES : long_double_bytes,
        .max_scalar_align_bytes = align_bytes,
        .bitint_chunk_bytes = 8,
        .is_big_endian = is_big_endian,
    };
}

const Target *unlisted_target(Host *host, const char *triple, const char *const *compiler,
                              GError **error)
{
    static GList *kept;
    g_autoptr(Arena) arena = arena_new();
    Side side = {.words = compiler};

    if (!require_program(compiler[0], error) || !side_ask_macros(host, arena, &side, error)) {
        g_prefix_error(error, "cannot learn about %s (--link names another compiler): ", triple);
        return NULL;
    }
    Target facts = facts_of(arena, triple, side.macros);

    if (facts.word_bytes == 0 || facts.max_scalar_align_bytes == 0) {
        (void)FAIL(error, ERROR_ENVIRONMENT,
                   "cannot learn about %s: '%s -dM -E' does not give the sizes of its types",
                   triple, compiler[0]);
        return NULL;
    }
    if (macro_number(arena, side.macros, "__SIZEOF_INT__") != 4 ||
        macro_number(arena, side.macros, "__SIZEOF_LONG__") != facts.word_bytes) {
        (void)FAIL(error, ERROR_INPUT,
                   "%s is not supported: int must have 32 bits, and long as many as a pointer",
                   triple);
        return NULL;
    }
    kept = g_list_prepend(kept, g_memdup2(&facts, sizeof facts));
    return kept->data;
}
