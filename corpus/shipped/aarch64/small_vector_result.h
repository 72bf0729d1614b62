/* A 4-byte integer vector is returned in w0 by gcc, and in v0 by clang. */
typedef short short2 __attribute__((vector_size(4)));
short2 small_vector_result(void);
