/* clang passes a small struct with a flexible array member in memory. */
struct text { long length; char bytes[]; };
void flexible_array(struct text);
