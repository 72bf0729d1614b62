/* A member that holds only a zero-length array spoils an HFA for gcc, but not for clang. */
struct nothing { int items[0]; };
struct pair { float x, y; struct nothing end; };
void zero_length_array_in_hfa(struct pair);
