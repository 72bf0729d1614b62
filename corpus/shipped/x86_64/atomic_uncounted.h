/* clang does not count an _Atomic argument's register, and so splits a later struct. */
struct pair { long x, y; };
void atomic_uncounted(_Atomic long, long, long, long, long, struct pair);
