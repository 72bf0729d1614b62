/* Each rule of Microsoft x64, and the registers that only it keeps. */
typedef float m128 __attribute__((vector_size(16)));
struct odd { char a[3]; };
struct floats { float a, b; };
__attribute__((ms_abi)) void crosscall_register_pressure(void);
__attribute__((ms_abi)) long ms_positions(char, double, short, float, _Bool, double);
__attribute__((ms_abi)) m128 ms_references(struct odd, m128, long double, __int128, struct odd);
__attribute__((ms_abi)) struct odd ms_hidden_pointer(int, double, struct floats, float);
__attribute__((ms_abi)) struct floats ms_variadic(double, ...);
void crosscall_varargs_ms_variadic(double, struct floats, double, double);
