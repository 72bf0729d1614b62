/* gcc and tcc let a zero-width bit-field move a floating union to a general register. */
union number { float value; int : 0; };
union number zero_width_in_union(union number);
