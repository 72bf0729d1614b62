/* clang returns a vector of one __int128 in x0 and x1, not in v0. */
typedef __int128 wide1 __attribute__((vector_size(16)));
wide1 int128_vector_result(void);
