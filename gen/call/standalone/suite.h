/* What the tests and the driver share. CC and REF_CC both compile each test; only REF_CC, for which
 * REFERENCE is defined, compiles the part that makes and compares values. */
#ifndef SUITE_H
#define SUITE_H

#include <float.h>
#include <stddef.h>

typedef void Function(void);

/* One size, alignment or offset. */
typedef struct {
    const char *what;
    long value;
} Fact;

#define FACT(expression) (facts->what = #expression, facts++->value = (expression))

/* Callers call through this, so that any caller can meet any callee. */
extern Function *crosscall_callee;
/* The promises that a call broke without spoiling a value, as bits. runtime.s names them. */
extern unsigned crosscall_faults;

/* The first bit that is set. */
long first_bit(const void *object);

#ifndef REFERENCE
#define SIDE(name) cc_##name
#else
#define SIDE(name) ref_##name

#include <string.h>

typedef enum { SIDE_CC, SIDE_REF, SIDE_ABI, SIDE_COUNT } Side;

/* One function. What the ABI does not settle is NULL for SIDE_ABI. */
typedef struct {
    const char *name;
    Function *fill;
    void (*compare)(Side caller, Side callee);
    Function *callers[SIDE_COUNT];
    Function *callees[SIDE_COUNT];
    void (*layouts[SIDE_COUNT])(Fact *facts);
    unsigned fact_count;
    const char *silence; /* why the ABI does not settle the call */
} Test;

/* Ends with NULL. run.sh writes it. */
extern const Test *const TESTS[];

void suite_fill(void *object, size_t size);
void suite_expect(int holds, const char *claim);
int suite_same_bits(const void *a, const void *b, size_t first, size_t count);

#define copy_bytes memcpy
#define FILL(object) suite_fill((void *)&(object), sizeof(object))
#define EXPECT(claim) suite_expect(claim, #claim)
#define SAME_BITS(a, b, first, count) suite_same_bits((void *)&(a), (void *)&(b), first, count)
#define SAME(a, b) SAME_BITS(a, b, 0, 8 * sizeof(a))

#endif
#endif
