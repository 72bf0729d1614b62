/* The frame of an engine's caller, for ABIs that pass large values by reference. */
#pragma once

#include "targets/placement.h"

/* The stacked arguments, then the copies of those passed by reference. */
typedef struct {
    uint64_t copy_offset[FIRST_ARGUMENT + MAX_ARGUMENTS];
    uint64_t size_bytes;
    unsigned align_bytes;
} Frame;

void frame_lay_out(Frame *frame, const Placement *placement);
