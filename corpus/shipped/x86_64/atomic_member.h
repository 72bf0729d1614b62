/* clang passes a struct with an _Atomic member in memory; gcc uses a register. */
struct counter { _Atomic int value; };
void atomic_member(struct counter, long);
