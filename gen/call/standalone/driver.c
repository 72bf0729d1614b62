/* Runs the checks of TESTS from the one whose number is given, and prints "pass" or "skip" for
 * each. It stops at the first that fails, after which memory is not to be trusted. Plain C99. */
#define REFERENCE
#include "suite.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 32, STACK_PHASES = 8 };

/* A function's first check is of its layout, and these follow. run.sh has them in this order. */
static const struct {
    const char *name;
    Side caller, callee;
} PAIRS[] = {
    {"cc->cc", SIDE_CC, SIDE_CC},   {"cc->ref", SIDE_CC, SIDE_REF}, {"ref->cc", SIDE_REF, SIDE_CC},
    {"cc->abi", SIDE_CC, SIDE_ABI}, {"abi->cc", SIDE_ABI, SIDE_CC},
};

enum { CHECKS = 1 + sizeof PAIRS / sizeof *PAIRS };

/* By bit of crosscall_faults. */
static const char *const FAULTS[] = {
    "a callee-saved register was changed",
    "a value that the caller kept across the call was changed",
    "the stack pointer was not restored",
    "the stack was misaligned at the call",
    "the count of vector registers in a variadic call was wrong",
    "the pointer to the result was not returned",
    "the floating-point stack was not left empty",
    "the processor's control state was changed",
};

Function *crosscall_callee;
unsigned crosscall_faults;

static unsigned failures;
static unsigned long random_state;

#ifdef HAS_GUARD
void crosscall_guard(Function *caller); /* in runtime.s */
#else
static void crosscall_guard(Function *caller)
{
    caller();
}
#endif

/* Random bytes that make no NaN or infinity in any format. */
void suite_fill(void *object, size_t size)
{
    unsigned char *bytes = object;

    while (size > 0) {
        random_state = random_state * 1103515245 + 12345;
        unsigned char byte = random_state >> 16 & 0xff;

        if ((byte & 0x7c) != 0 && (byte & 0x7c) != 0x7c)
            bytes[--size] = byte;
    }
}

void suite_expect(int holds, const char *claim)
{
    if (holds)
        return;
    printf("failed: %s\n", claim);
    failures++;
}

static int bit_at(const void *object, size_t bit)
{
    return ((const unsigned char *)object)[bit / 8] >> bit % 8 & 1;
}

int suite_same_bits(const void *a, const void *b, size_t first, size_t count)
{
    for (; count > 0; first++, count--)
        if (bit_at(a, first) != bit_at(b, first))
            return 0;
    return 1;
}

long first_bit(const void *object)
{
    size_t bit = 0;

    while (!bit_at(object, bit))
        bit++;
    return (long)bit;
}

static void check_layout(const Test *test)
{
    Side judge = test->layouts[SIDE_ABI] ? SIDE_ABI : SIDE_REF;
    Fact *ours = calloc(2 * test->fact_count + 1, sizeof *ours);

    suite_expect(ours != NULL, "there is memory");
    if (ours == NULL)
        return;
    Fact *theirs = ours + test->fact_count;

    test->layouts[SIDE_CC](ours);
    test->layouts[judge](theirs);
    for (unsigned i = 0; i < test->fact_count; i++) {
        if (ours[i].value == theirs[i].value)
            continue;
        printf("%s is %ld, but %ld by %s\n", theirs[i].what, ours[i].value, theirs[i].value,
               judge == SIDE_ABI ? "the ABI" : "REF_CC");
        failures++;
    }
    free(ours);
}

static void call_at_phase(Function *caller, unsigned phase)
{
    volatile char shift_stack[256 + 8 * phase];

    shift_stack[0] = 0;
    crosscall_guard(caller);
    (void)shift_stack[0];
}

static void check_call(const Test *test, Side caller, Side callee)
{
    random_state = 1 + caller * SIDE_COUNT + callee; /* the same values, whatever ran before */
    crosscall_callee = test->callees[callee];
    for (unsigned round = 0; round < ROUNDS && failures == 0; round++) {
        test->fill();
        call_at_phase(test->callers[caller], round % STACK_PHASES);
        test->compare(caller, callee);
        for (unsigned bit = 0; bit < sizeof FAULTS / sizeof *FAULTS; bit++)
            suite_expect(!(crosscall_faults >> bit & 1), FAULTS[bit]);
    }
}

static void run_check(const Test *test, unsigned check)
{
    const char *name = check == 0 ? "layout" : PAIRS[check - 1].name;

    if (check == 0) {
        check_layout(test);
    } else if (test->callers[PAIRS[check - 1].caller] && test->callees[PAIRS[check - 1].callee]) {
        check_call(test, PAIRS[check - 1].caller, PAIRS[check - 1].callee);
    } else {
        printf("skip %s %s %s\n", test->name, name, test->silence);
        return;
    }
    if (failures == 0)
        printf("pass %s %s\n", test->name, name);
}

int main(int argc, char **argv)
{
    unsigned long number = argc > 1 ? strtoul(argv[1], NULL, 10) : 0, count = 0;

    while (TESTS[count] != NULL)
        count++;
    for (; number < count * CHECKS; number++) {
        run_check(TESTS[number / CHECKS], number % CHECKS);
        if (fflush(stdout) != 0 || failures > 0)
            return EXIT_FAILURE;
    }
    puts("end");
    return EXIT_SUCCESS;
}
