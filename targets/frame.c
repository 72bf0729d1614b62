#include "targets/frame.h"

#include "targets/layout.h"

/* Between the stacked arguments and the copies. It covers Microsoft's shadow space, which
 * `stack_bytes` leaves out. */
enum { GAP_BYTES = 64 };

void frame_lay_out(Frame *frame, const Placement *placement)
{
    frame->size_bytes = placement->used.stack_bytes + GAP_BYTES;
    frame->align_bytes = placement->stack_align_bytes;
    for (unsigned i = FIRST_ARGUMENT; i < placement->value_count; i++) {
        const ValuePlacement *value = &placement->values[i];

        if (value->is_by_reference) {
            unsigned align_bytes = MAX(value->align_bytes, 16);

            frame->copy_offset[i] = round_up(frame->size_bytes, align_bytes);
            frame->size_bytes = frame->copy_offset[i] + round_up(value->size_bytes, 8);
            frame->align_bytes = MAX(frame->align_bytes, align_bytes);
        }
    }
}
