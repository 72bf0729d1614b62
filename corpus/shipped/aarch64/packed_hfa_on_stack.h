/* clang aligns a packed HFA of one member to 16 on the stack at -O0, and to 8 at -O2. */
struct __attribute__((packed)) real { long double value; };
void packed_hfa_on_stack(double, double, double, double, double, double, double, double, double, struct real);
