/* gcc 11 and tcc let a zero-width bit-field move two floats to a general register. */
struct pair { float x; int : 0; float y; };
struct pair zero_width_between_floats(struct pair);
