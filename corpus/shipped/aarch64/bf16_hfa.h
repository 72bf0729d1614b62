/* gcc 12 forms no HFA from __bf16. */
struct brain { __bf16 value; };
void bf16_hfa(struct brain);
