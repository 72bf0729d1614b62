/* gcc aligns a packed struct to an even register for its bit-field's type; clang does not. */
struct __attribute__((packed)) wide { __int128 low : 100; long high : 28; };
void packed_int128_bit_field(long, struct wide);
