/* tcc's caller leaves a returned struct's long double on the x87 stack. */
struct real { long double value; };
struct real long_double_member_result(void);
