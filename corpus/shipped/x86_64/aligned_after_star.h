/* An aligned attribute after the star lowers a member's alignment in gcc and tcc, but not in clang. */
struct node { char tag; void *__attribute__((aligned(2))) next; };
void aligned_after_star(struct node);
