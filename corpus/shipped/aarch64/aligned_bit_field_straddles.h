/* An aligned attribute pushes a bit-field across its unit; gcc then moves it on, and clang does not. */
struct flags { char tag; int bits : 20 __attribute__((aligned(2))); };
void aligned_bit_field_straddles(struct flags);
