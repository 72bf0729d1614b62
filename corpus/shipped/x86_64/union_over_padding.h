/* clang drops the bytes of a union that its largest member leaves as padding. */
union either { struct { float x; double y; } wide; double whole; };
void union_over_padding(union either);
