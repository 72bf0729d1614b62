/* The targets that have no engine. Their facts only steer the generator and size the buffers: what
 * is compared comes from each side's own tables. */
#include "targets/target.h"

#define NO_FLOAT128 (HAS(FLOAT128) | HAS(COMPLEX_FLOAT128))
#define NO_FLOAT16 (HAS(FLOAT16) | HAS(COMPLEX_FLOAT16))
#define NO_BF16 (HAS(BF16) | HAS(BF16_VECTORS))

const Target I686_TARGET = {
    .name = "i686",
    .triple = "i686-linux-gnu",
    .machine = "i?86",
    .macro = "__i386__",
    .emulator = "qemu-i386",
    .cross_packages = "gcc-i686-linux-gnu libc6-dev-i386-cross",
    .variants = &BASE_VARIANT,
    .variant_count = 1,
    .lacks = HAS(INT128) | HAS(FP16) | NO_FLOAT16 | NO_BF16,
    .word_bytes = 4,
    .long_double_bytes = 12,
    .long_double_value_bytes = 10,
    .max_scalar_align_bytes = 4,
    .bitint_chunk_bytes = 4,
};

const Target ARMHF_TARGET = {
    .name = "armhf",
    .triple = "arm-linux-gnueabihf",
    .machine = "armv*l",
    .macro = "__ARM_PCS_VFP",
    .emulator = "qemu-arm",
    .cross_packages = "gcc-arm-linux-gnueabihf libc6-dev-armhf-cross",
    .variants = &BASE_VARIANT,
    .variant_count = 1,
    .lacks = HAS(INT128) | HAS(WIDE_BITINT) | NO_FLOAT128 | NO_BF16,
    .general_arguments = 4,
    .vector_arguments = 8,
    .word_bytes = 4,
    .long_double_bytes = 8,
    .long_double_value_bytes = 8,
    .max_scalar_align_bytes = 8,
    .max_vector_align_bytes = 8,
    .bitint_chunk_bytes = 8,
    .unnamed_bit_fields_align = true,
};

const Target PPC64LE_TARGET = {
    .name = "ppc64le",
    .triple = "powerpc64le-linux-gnu",
    .machine = "ppc64le",
    .macro = "__powerpc64__",
    .emulator = "qemu-ppc64le",
    .cross_packages = "gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross",
    .variants = &BASE_VARIANT,
    .variant_count = 1,
    .lacks = HAS(FP16) | HAS(WIDE_BITINT) | NO_FLOAT128 | NO_FLOAT16 | NO_BF16,
    .general_arguments = 8,
    .vector_arguments = 13,
    .word_bytes = 8,
    .long_double_bytes = 16,
    .long_double_value_bytes = 16,
    .max_scalar_align_bytes = 16,
    .bitint_chunk_bytes = 8,
};

const Target S390X_TARGET = {
    .name = "s390x",
    .triple = "s390x-linux-gnu",
    .machine = "s390x",
    .macro = "__s390x__",
    .emulator = "qemu-s390x",
    .cross_packages = "gcc-s390x-linux-gnu libc6-dev-s390x-cross",
    .variants = &BASE_VARIANT,
    .variant_count = 1,
    .lacks = HAS(FP16) | NO_FLOAT128 | NO_FLOAT16 | NO_BF16 | BIG_ENDIAN_UNMASKED,
    .unmasked = BIG_ENDIAN_UNMASKED,
    .general_arguments = 5,
    .vector_arguments = 4,
    .word_bytes = 8,
    .long_double_bytes = 16,
    .long_double_value_bytes = 16,
    .max_scalar_align_bytes = 8,
    .bitint_chunk_bytes = 8,
    .is_big_endian = true,
};

const Target SPIRV64_TARGET = {
    .name = "spirv64",
    .triple = "spirv64-intel",
    .machine = "",
    .macro = "__SPIRV64__",
    .variants = &BASE_VARIANT,
    .variant_count = 1,
    .lacks = HAS(INT128) | HAS(FP16) | HAS(WIDE_BITINT) | NO_FLOAT128 | NO_BF16,
    .word_bytes = 8,
    .long_double_bytes = 8,
    .long_double_value_bytes = 8,
    .max_scalar_align_bytes = 8,
    .bitint_chunk_bytes = 8,
    .is_spirv = true,
};
