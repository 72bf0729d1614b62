/* tcc spends a register on an eightbyte that is all padding. */
struct cell { _Alignas(16) long value; };
void padding_eightbyte(struct cell, long);
