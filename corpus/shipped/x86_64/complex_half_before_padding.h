/* gcc spends a vector register on the padding after a _Complex _Float16 at an odd offset. */
struct sample { _Alignas(16) _Float16 gain; _Complex _Float16 value; };
void complex_half_before_padding(struct sample, double);
