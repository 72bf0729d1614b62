/* clang 14 aligns a _BitInt of 65 to 128 bits to 8, not 16. */
struct tagged { char tag; _BitInt(100) value; };
void bitint_alignment(struct tagged);
