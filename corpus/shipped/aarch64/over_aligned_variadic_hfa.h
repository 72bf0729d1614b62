/* clang's va_arg aligns this HFA to 32 on the stack, where callers align it to 16. */
struct quad { _Alignas(32) double x; double y, z, w; };
void over_aligned_variadic_hfa(double, double, double, double, double, ...);
void crosscall_varargs_over_aligned_variadic_hfa(struct quad);
