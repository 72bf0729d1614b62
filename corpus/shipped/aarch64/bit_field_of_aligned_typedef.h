/* A bit-field of an over-aligned typedef starts at that alignment in gcc, but not in clang. */
typedef int wide_int __attribute__((aligned(8)));
struct flags { char tag; wide_int bits : 3; };
void bit_field_of_aligned_typedef(struct flags);
