/* With AVX, clang puts a named 32-byte vector of a variadic function on the stack. */
typedef float float8 __attribute__((vector_size(32)));
void wide_vector_before_ellipsis(float8, ...);
void crosscall_varargs_wide_vector_before_ellipsis(double);
