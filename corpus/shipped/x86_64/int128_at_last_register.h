/* clang 14 splits an __int128 between r9 and the stack. */
void int128_at_last_register(int, int, int, int, int, __int128);
