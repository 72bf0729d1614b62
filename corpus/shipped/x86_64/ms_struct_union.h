/* A bit-field aligns an ms_struct union in gcc, but not in clang. */
union __attribute__((ms_struct)) flags { int bits : 3; };
void ms_struct_union(union flags);
