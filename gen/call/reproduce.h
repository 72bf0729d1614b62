#pragma once

#include "gen/call/call.h"
#include "signature/print.h"

/* Two files that list a signature's layout, and compare the lists. `printer` has printed it. */
Sources reproduce_layout(Arena *arena, Printer *printer, const Case *subject,
                         const Showing *showing);
