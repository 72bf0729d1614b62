/* clang 14's GlobalISel at -O2 crashes on returning a vector of one char. */
typedef char char1 __attribute__((vector_size(1)));
char1 one_byte_vector_result(void);
