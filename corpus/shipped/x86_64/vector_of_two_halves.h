/* A 4-byte vector of _Float16 goes in xmm0 for gcc, and in rdi for clang. */
typedef _Float16 half2 __attribute__((vector_size(4)));
void vector_of_two_halves(half2);
