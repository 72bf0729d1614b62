/* A target is a row of facts, with the ABIs that the engine knows for it, if any. */
#pragma once

#include "signature/convention.h"
#include "signature/type.h"

enum { TARGET_NAME_BYTES = 64 };

typedef struct Abi Abi;
typedef struct Layouts Layouts;

/* A form of the ABI that the instruction set selects. */
typedef struct {
    const char *name;
    const char *macro;     /* predefined by compilers that use it; NULL for the base form */
    unsigned vector_bytes; /* the width of the vector registers that carry arguments */
} Variant;

typedef struct {
    const char *name;
    const char *triple;
    const char *machine; /* a glob for what uname says on a host that runs it natively */
    const char *macro;   /* predefined by its compilers; NULL if none is known */
    const char *emulator;
    const char *cross_packages;
    const Variant *variants; /* the base form first; the last whose macro is defined holds */
    unsigned variant_count;
    FeatureSet lacks;    /* what is not generated for it */
    FeatureSet unmasked; /* of that, what cannot be compared: its padding is not known */

    unsigned general_arguments, vector_arguments; /* how many go in registers */
    unsigned word_bytes;                          /* long and pointers */
    unsigned long_double_bytes;
    unsigned long_double_value_bytes;
    unsigned max_scalar_align_bytes;
    unsigned max_vector_align_bytes; /* 0 for no limit */
    unsigned bitint_chunk_bytes;
    bool vectors_align_as_lanes;   /* and not to their size */
    bool unnamed_bit_fields_align; /* whether they add to their record's alignment */
    bool is_big_endian;
    bool is_spirv; /* its code is checked, and translated to run on the host */

    /* That of a plain declaration, which also rules every layout. NULL: compilers are only
     * compared with each other. */
    const Abi *abi;
    const Abi *other_abis[CONVENTION_COUNT]; /* those that an attribute selects */
} Target;

/* NULL-terminated. */
extern const Target *const TARGETS[];

/* The only variant of a target whose ABI has one form. */
extern const Variant BASE_VARIANT;

/* Big-endian, compilers put the spare bits of these types at either end. */
#define BIG_ENDIAN_UNMASKED                                                                        \
    (HAS(BOOL_VECTORS) | HAS(BITINT) | HAS(WIDE_BITINT) | HAS(BITINT_VECTORS) | HAS(COMPLEX_BITINT))

#define NO_ENGINE "crosscall has no engine for this target"

/* By name or triple; NULL if it is not listed. */
const Target *target_find(const char *name);
/* NULL if the engine has none. */
const Abi *target_abi(const Target *target, Convention convention);
/* Every target has the default, with or without an engine. */
bool target_has_convention(const Target *target, Convention convention);
/* An unlisted target that was copied from another process, without its pointers into that one. */
Target target_received(const Target *copy, const char *name);
