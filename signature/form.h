/* The ways to make a call, which compilers lower along different paths. */
#pragma once

#include <stdint.h>

/* A prototype named with this, a form's name, `_` and a function's name gives it that form. */
#define FORM_PREFIX "crosscall_form_"

typedef enum {
    FORM_POINTER, /* that of a declaration with no mark */
    FORM_DIRECT,
    FORM_TAIL,     /* its stack arguments overwrite those of the function that makes it */
    FORM_FORWARD,  /* a tail call that hands on that function's stack arguments where they are */
    FORM_CALLBACK, /* of an argument */
    FORM_MEMBER,   /* a callback that came inside a struct */
    FORM_COUNT
} Form;

const char *form_name(Form form);
/* The form that it is a kind of; FORM_POINTER if there is none. */
Form form_plainer(Form form);
/* Whose turn it is. */
Form form_in_rotation(uint64_t turn);
