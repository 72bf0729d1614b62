/* clang 14's va_arg keeps the spare bits of a _BitInt. */
void variadic_bitint(long, ...);
void crosscall_varargs_variadic_bitint(unsigned _BitInt(13));
