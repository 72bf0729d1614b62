/* tcc passes an array of floats in a general register. */
struct point { float axes[2]; };
void float_array(struct point);
