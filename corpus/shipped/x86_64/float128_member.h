/* clang 14 passes a struct with a __float128 in memory, not in xmm0. */
struct quad { __float128 value; };
struct quad float128_member(struct quad);
