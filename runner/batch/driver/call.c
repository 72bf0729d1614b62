/* Runs code that may do anything, and comes back. */
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "runner/batch/driver/driver.h"

enum {
    SIGNAL_STACK_BYTES = 1 << 16,
    HEADROOM_BYTES = 8192, /* for code that writes above its frame */
    POISONED_BYTES = 2048,
    /* The stack's own alignment. Where it is 8, steps of 16 would miss code that assumes 16. */
    PHASE_BYTES = _Alignof(max_align_t),
    TICK_MICROSECONDS = 250000,
};

static sigjmp_buf escape;
static volatile sig_atomic_t is_calling, ticks_in_call;
static Ending ending;
static uintptr_t top;

static void abandon_call(Ending how)
{
    is_calling = false;
    ending = how;
    siglongjmp(escape, 1);
}

#ifdef CROSSCALL_ENGINE
void crosscall_guard(Function *caller);
#else
static void leave_call(void)
{
    abandon_call((Ending){.returned = true});
}

/* With no assembly to restore them, a mismatch may leave any register wrong, and values on the x87
 * stack. So every call is left by a jump, and none harms the next. */
static void crosscall_guard(Function *caller)
{
    static Function *volatile const leave = leave_call;

#if defined __GNUC__ && (defined __i386__ || defined __x86_64__)
    __asm__ volatile("fninit");
#endif
    caller();
    leave();
}
#endif

/* MIPS, SPARC and Alpha have other numbers for these two than the host, which names them. */
static int usual_number(int number)
{
    enum { USUAL_SIGBUS = 7, USUAL_SIGSYS = 31 };

    return number == SIGBUS ? USUAL_SIGBUS : number == SIGSYS ? USUAL_SIGSYS : number;
}

static void on_crash(int number)
{
    if (is_calling)
        abandon_call((Ending){false, number == SIGILL ? SYMPTOM_ILLEGAL_INSTRUCTION : SYMPTOM_CRASH,
                              usual_number(number), NULL});
    signal(number, SIG_DFL);
    raise(number);
}

/* The timer counts CPU time, so a busy machine does not make a call seem to hang. */
static void on_tick(int number)
{
    if (is_calling && ++ticks_in_call > 1)
        abandon_call((Ending){false, SYMPTOM_HANG, number, NULL});
}

/* Stands in for a routine that a compiler calls and no library has. */
void crosscall_missing_helper(const char *name);
void crosscall_missing_helper(const char *name)
{
    if (is_calling)
        abandon_call((Ending){false, SYMPTOM_MISSING_HELPER, 0, name});
    fprintf(stderr, "a side's code needs %s, so --link needs that side's flags too\n", name);
    _Exit(EXIT_FAILURE);
}

void prepare_calls(void)
{
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGSYS};
    stack_t stack = {.ss_sp = allocate(SIGNAL_STACK_BYTES, 1), .ss_size = SIGNAL_STACK_BYTES};
    struct sigaction action = {.sa_handler = on_crash,
                               .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART};
    struct itimerval timer = {{0, TICK_MICROSECONDS}, {0, TICK_MICROSECONDS}};

    sigaltstack(&stack, NULL);
    for (size_t i = 0; i < sizeof CRASHES / sizeof *CRASHES; i++)
        sigaction(CRASHES[i], &action, NULL);
    action.sa_handler = on_tick;
    sigaction(SIGPROF, &action, NULL);
    setitimer(ITIMER_PROF, &timer, NULL);
}

/* Calls through these are neither inlined nor dropped. */
static void *(*volatile const fill)(void *, int, size_t) = memset;

static void poison_stack(void)
{
    Byte below[POISONED_BYTES];

    fill(below, 0xa5, sizeof below);
}

static void call_at_phase(Function *caller, unsigned phase)
{
    static Function *volatile const poison = poison_stack;
    Byte headroom[HEADROOM_BYTES + PHASE_BYTES * phase];

    top = (uintptr_t)fill(headroom, 0, 1);
    poison();
    ticks_in_call = 0;
    is_calling = true;
    crosscall_guard(caller);
    is_calling = false;
}

Ending run_call(Function *caller, unsigned phase)
{
    crosscall_faults = 0;
    if (sigsetjmp(escape, 0) != 0)
        return ending;
    call_at_phase(caller, phase);
    return (Ending){.returned = true};
}

uintptr_t stack_top(void)
{
    return top;
}
