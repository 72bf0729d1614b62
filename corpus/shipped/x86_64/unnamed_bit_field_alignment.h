/* tcc lets an unnamed bit-field align its struct. */
struct spaced { char tag; long : 64; };
void unnamed_bit_field_alignment(struct spaced);
