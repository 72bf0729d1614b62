/* A vector of one __float128 goes in memory for gcc, and in xmm0 for clang. */
typedef __float128 quad1 __attribute__((vector_size(16)));
void vector_of_one_float128(quad1);
