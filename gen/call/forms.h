/* The C around a call that gives it its form, the same in a batch and in a reproducer. */
#pragma once

#include "gen/call/calls.h"

/* A tail call is the last act of a function of its own, which the caller calls. */
typedef struct {
    CallText outer; /* of that function */
    CallText inner; /* the call under test, inside it */
    const char *name;
    const char *callee; /* of `outer` */
} Tail;

static inline bool form_is_tail(Form form)
{
    return form == FORM_TAIL || form == FORM_FORWARD;
}

static inline bool form_is_callback(Form form)
{
    return form == FORM_CALLBACK || form == FORM_MEMBER;
}

/* Appends the head of the function. */
Tail begin_tail(const CallText *call, const Target *target, const char *name);
/* Appends the call of the expression `callee`, and the rest. */
void end_tail(const Tail *tail, const char *callee);

/* A callback goes from a giver, on the side that defines it, to a receiver, which calls it.
 * `type` names the callback's function type, and this names the receiver's. */
const char *receiver_type(Form form);
void define_receiver_type(GString *out, Form form, const char *type);
/* Appends `void name(RECEIVER *)`, which passes `callback` to a receiver. */
void append_giver(GString *out, Form form, const char *name, const char *callback);
/* Appends the head of a receiver, and returns the expression for its callback. */
const char *begin_receiver(GString *out, Form form, const char *type, const char *name);
