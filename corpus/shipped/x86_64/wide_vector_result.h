/* Without AVX, clang returns a 32-byte vector in two registers, not in memory. */
typedef float float8 __attribute__((vector_size(32)));
float8 wide_vector_result(long);
