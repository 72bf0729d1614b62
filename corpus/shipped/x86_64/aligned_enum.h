/* clang honours an aligned attribute on an enum; gcc and tcc ignore it. */
enum __attribute__((aligned(8))) mode { OFF };
struct setting { char key; enum mode mode; };
void aligned_enum(struct setting);
