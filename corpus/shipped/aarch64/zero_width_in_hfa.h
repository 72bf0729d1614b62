/* gcc 11 lets a zero-width bit-field spoil an HFA. */
struct pair { float x; int : 0; float y; };
struct pair zero_width_in_hfa(struct pair);
