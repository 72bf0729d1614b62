/* clang takes an all-padding member for empty, and so makes this union an HFA; gcc does not. */
struct gap { int : 8; };
union number { float value; struct gap gap; };
void padding_in_hfa_union(union number);
