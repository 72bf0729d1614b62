/* A misaligned struct of aligned scalars goes in memory for clang, and in a register for gcc. */
struct inner { _Alignas(8) int value; };
struct __attribute__((packed)) outer { int head; struct inner inner; };
void misaligned_struct(struct outer, long);
