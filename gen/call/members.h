/* The members of a value where one side laid them out, for a picture. */
#pragma once

#include "gen/call/observation.h"

/* Appends Spans in the row `row`: first an empty one as large as the value, then its members. */
void append_member_spans(Arena *arena, const Signature *signature, unsigned value,
                         const SeenSide *side, const char *row, GArray *spans);
