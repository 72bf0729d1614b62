/* With AVX, clang passes this union in ymm0, though its third eightbyte merges to SSE. */
typedef float float4 __attribute__((vector_size(16)));
typedef float float8 __attribute__((vector_size(32)));
union lanes { float8 whole; float4 halves[2]; };
void wide_vector_in_union(union lanes);
