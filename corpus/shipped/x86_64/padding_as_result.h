/* gcc returns a large all-padding struct with no hidden pointer. */
struct gap { long : 64; long : 64; long : 64; };
struct gap padding_as_result(long);
