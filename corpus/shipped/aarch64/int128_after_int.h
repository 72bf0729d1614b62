/* clang 14's GlobalISel at -O2 puts the high half of an __int128 in the wrong register. */
void int128_after_int(int, __int128);
