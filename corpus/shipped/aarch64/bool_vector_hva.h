/* clang loses lanes of a bool vector in a struct, even when it calls itself. */
typedef _Bool bool64 __attribute__((ext_vector_type(64)));
struct mask { bool64 lanes; };
void bool_vector_hva(struct mask);
