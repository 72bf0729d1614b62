/* clang pads an _Atomic struct to a power of two; gcc does not. */
struct triple { int x, y, z; };
void atomic_of_odd_size(_Atomic struct triple);
