/* An unnamed bit-field is an integer to gcc and tcc, and padding to clang. */
struct tagged { float value; int : 8; };
void unnamed_bit_field(struct tagged, long, double);
