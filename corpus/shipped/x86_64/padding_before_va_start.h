/* gcc's callers give an all-padding struct no stack, but its va_start skips that much. */
struct gap { int : 8; };
void padding_before_va_start(long, long, long, long, long, long, struct gap, ...);
void crosscall_varargs_padding_before_va_start(long);
