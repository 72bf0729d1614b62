#include "signature/form.h"

const char *form_name(Form form)
{
    static const char *const NAMES[FORM_COUNT] = {"pointer", "direct",   "tail",
                                                  "forward", "callback", "member"};

    return NAMES[form];
}

Form form_plainer(Form form)
{
    return form == FORM_FORWARD ? FORM_TAIL : form == FORM_MEMBER ? FORM_CALLBACK : FORM_POINTER;
}

/* A tail call takes a function of its own to compile, so it has few turns. Their number is prime,
 * so that every shard of a campaign gets each. */
Form form_in_rotation(uint64_t turn)
{
    static const Form TURNS[] = {
        FORM_POINTER, FORM_DIRECT, FORM_TAIL,    FORM_CALLBACK, FORM_POINTER, FORM_DIRECT,
        FORM_MEMBER,  FORM_DIRECT, FORM_POINTER, FORM_DIRECT,   FORM_FORWARD, FORM_CALLBACK,
        FORM_POINTER, FORM_DIRECT, FORM_MEMBER,  FORM_DIRECT,   FORM_POINTER, FORM_DIRECT,
        FORM_POINTER, FORM_DIRECT, FORM_POINTER, FORM_DIRECT,   FORM_POINTER,
    };

    return TURNS[turn % (sizeof TURNS / sizeof *TURNS)];
}
