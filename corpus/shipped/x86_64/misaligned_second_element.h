/* gcc classifies an array by its first element, and misses the second's misaligned member. */
struct __attribute__((packed)) entry { short key; char value; };
struct table { struct entry entries[2]; };
void misaligned_second_element(struct table, long);
