/* tcc's va_start does not count the hidden result pointer. */
struct triple { long x, y, z; };
struct triple hidden_pointer_before_va_start(int, ...);
void crosscall_varargs_hidden_pointer_before_va_start(long);
