/* Finds where a side reads and writes each value, by running it against the probe routines.
 *
 * Every byte that could carry something gets a number, and over many calls spells it out, one bit
 * a call, as 0x00 or 0xff. Wherever that sequence turns up is a copy of that byte.
 *
 *   significant CASE SIDE VALUE OFFSET SIZE
 *   place CASE SIDE ROLE VALUE OFFSET SIZE LOCATION POINTEE
 *   only_calls CASE SIDE
 *
 * ROLE is a Role. A LOCATION below IMAGE_BYTES is in the register image, and the stack follows.
 * If POINTEE is not 0, the location holds a pointer, and the bytes start POINTEE - 1 past it.
 * A writer's stale copies are all listed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runner/batch/driver/driver.h"

#ifdef CROSSCALL_ENGINE

enum {
    TAG_BITS = 18,
    MAX_POINTERS = 40,
    MAX_VALUE_BYTES = 2048, /* and the most stack that is looked at is twice that */
    WORD = sizeof(uintptr_t),
};

/* Shared with the target's probe.s, through the offsets in driver_object.c. */
typedef struct {
    Function *callee;
    Function *hook;
    Byte *stack;
    size_t stack_bytes, phase, vector_bytes;
    _Alignas(64) Byte to_load[IMAGE_BYTES];
    Byte saved[IMAGE_BYTES];
} Probe;

Probe crosscall_probe;
void crosscall_probe_call(void);
/* By convention: `crosscall_probe_callee`, or what calls it and keeps more registers. */
extern Function *const crosscall_probe_callees[];

/* The sequence seen in one byte, and its inverse. */
typedef struct {
    uint32_t straight, inverted;
} Track;

/* Bytes are numbered from 1: the machine's (the image, the stack, then the memory behind each
 * pointer), and after those the sent values', by their offsets in the buffer. */
static struct {
    const Side *side;
    unsigned side_index;
    const Case *subject;
    size_t stack_bytes, region_bytes, machine_bytes;
    size_t pointers[MAX_POINTERS]; /* the locations that hold one */
    unsigned pointer_count;
    int result_pointer; /* a general register to try as the hidden pointer, or -1 */
    unsigned pass;

    Byte stack[2 * MAX_VALUE_BYTES];
    Track *in_machine, *in_received;
} probe;

static _Alignas(MAX_VALUE_BYTES) Byte regions[MAX_POINTERS * MAX_VALUE_BYTES];

static size_t size_of(const Value *value)
{
    return value->type ? shape_of(probe.side, value->type)->size : 0;
}

static void tag(Byte *bytes, size_t size, size_t first_index)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (((first_index + i + 1) >> probe.pass / 2) ^ probe.pass) & 1 ? 0xff : 0;
}

static void note(Track *track, bool bit)
{
    *(probe.pass % 2 ? &track->inverted : &track->straight) |= (uint32_t)bit << probe.pass / 2;
}

/* The index of the byte that was copied here, or SIZE_MAX. */
static size_t source_of(Track track)
{
    return (track.straight ^ track.inverted) == (1U << TAG_BITS) - 1 ? (size_t)track.straight - 1
                                                                     : SIZE_MAX;
}

static void note_machine(const Byte *bytes, size_t size, size_t first_index)
{
    for (size_t i = 0; i < size; i++)
        note(&probe.in_machine[first_index + i], bytes[i] & 1);
}

static size_t region_index(unsigned pointer)
{
    return IMAGE_BYTES + probe.stack_bytes + pointer * probe.region_bytes;
}

static void tag_sent(const Value *value)
{
    Byte *sent = crosscall_in + value->slot;

    if (value->type == NULL)
        return;
    tag(sent, size_of(value), probe.machine_bytes + value->slot);
    for (size_t i = 0; i < size_of(value); i++)
        sent[i] &= (Byte)~bits_of(probe.side, value->type)->zeros[i];
    prepare_wide(probe.side, value);
}

/* A _Bool or a bit-field keeps only some bits of its byte, so the lowest of those is watched. */
static void note_received(const Value *value)
{
    if (value->type == NULL)
        return;
    narrow_received(probe.side, value);
    for (size_t i = 0; i < size_of(value); i++) {
        unsigned significant = bits_of(probe.side, value->type)->significant[i];

        note(&probe.in_received[value->slot + i],
             crosscall_out[value->slot + i] & significant & -significant);
    }
}

static void forget_tracks(void)
{
    memset(probe.in_machine, 0, probe.machine_bytes * sizeof(Track));
    memset(probe.in_received, 0, crosscall_buffer_bytes * sizeof(Track));
}

static void clear_received(void)
{
    memset(crosscall_out, 0,
           probe.subject->values[probe.subject->value_count - 1].wide_slot + WIDE_SLOT_BYTES);
}

/* The general registers, then the stack: the words that may hold a pointer. */
static size_t next_word(size_t location)
{
    return location + WORD == (size_t)CROSSCALL_GENERAL_REGISTERS * WORD ? IMAGE_BYTES
                                                                         : location + WORD;
}

static void set_word(size_t location, uintptr_t word)
{
    memcpy(location < IMAGE_BYTES ? crosscall_probe.to_load + location
                                  : probe.stack + location - IMAGE_BYTES,
           &word, WORD);
}

static void print_place(Role role, const Value *value, size_t offset, size_t size, size_t index)
{
    size_t behind = index - region_index(0);
    bool is_direct = index < region_index(0);

    printf("place %u %u %d %u %zu %zu %zu %zu\n", probe.subject->index, probe.side_index, (int)role,
           (unsigned)(value - probe.subject->values), offset, size,
           is_direct ? index : probe.pointers[behind / probe.region_bytes],
           is_direct ? 0 : behind % probe.region_bytes + 1);
}

/* Whether the byte at `index` starts a new register file or a new pointer's memory. */
static bool starts_area(size_t index)
{
    return index == IMAGE_BYTES ||
           (index >= region_index(0) && (index - region_index(0)) % probe.region_bytes == 0);
}

static bool print_reads(Role role, const Value *value)
{
    const Track *tracks = probe.in_received + value->slot;
    bool has_any = false;

    for (size_t at = 0, size = 1; at < size_of(value); at += size, size = 1) {
        size_t index = source_of(tracks[at]);

        if (index >= probe.machine_bytes)
            continue;
        while (at + size < size_of(value) && source_of(tracks[at + size]) == index + size &&
               !starts_area(index + size))
            size++;
        print_place(role, value, at, size, index);
        has_any = true;
    }
    return has_any;
}

static void print_writes(const Value *value)
{
    size_t first = probe.machine_bytes + value->slot;

    for (size_t index = 0, size = 1; index < probe.machine_bytes; index += size, size = 1) {
        size_t at = source_of(probe.in_machine[index]) - first;

        if (at >= size_of(value))
            continue;
        while (at + size < size_of(value) && index + size < probe.machine_bytes &&
               source_of(probe.in_machine[index + size]) == first + at + size &&
               !starts_area(index + size))
            size++;
        print_place(ROLE_WRITES, value, at, size, index);
    }
}

static bool call_callee(void)
{
    crosscall_probe.stack = probe.stack;
    return run_call(crosscall_probe_call, 0).returned;
}

/* A word is a pointer if the callee crashes when it alone is not. */
static bool find_pointers(void)
{
    size_t end = IMAGE_BYTES + probe.stack_bytes;

    probe.pointer_count = 0;
    for (size_t location = 0; location < end; location = next_word(location))
        set_word(location, (uintptr_t)regions);
    if (!call_callee())
        return false;
    for (size_t location = 0; location < end; location = next_word(location)) {
        set_word(location, 0);
        if (!call_callee()) {
            if (probe.pointer_count == MAX_POINTERS)
                return false;
            probe.pointers[probe.pointer_count++] = location;
        }
        set_word(location, (uintptr_t)regions);
    }
    return true;
}

static void observe_callee(Role role)
{
    const Value *result = probe.subject->values, *end = result + probe.subject->value_count;

    crosscall_probe.callee = probe.side->tables->callees[probe.subject->index];
    crosscall_probe.phase = role == ROLE_READS ? 0 : 16;
    forget_tracks();
    if (!find_pointers())
        return;
    size_t regions_bytes = probe.pointer_count * probe.region_bytes;

    for (probe.pass = 0; probe.pass < 2 * TAG_BITS; probe.pass++) {
        tag(crosscall_probe.to_load, IMAGE_BYTES, 0);
        tag(probe.stack, probe.stack_bytes, IMAGE_BYTES);
        tag(regions, regions_bytes, region_index(0));
        for (unsigned i = 0; i < probe.pointer_count; i++)
            set_word(probe.pointers[i], (uintptr_t)(regions + i * probe.region_bytes));
        tag_sent(result);
        clear_received();
        if (!call_callee())
            return;
        note_machine(crosscall_probe.saved, IMAGE_BYTES, 0);
        note_machine(regions, regions_bytes, region_index(0));
        for (const Value *value = result + 1; value < end; value++)
            note_received(value);
    }
    for (const Value *value = result + 1; value < end; value++)
        print_reads(role, value);
    if (role == ROLE_READS)
        print_writes(result);
}

static Byte *word_at(size_t location)
{
    Byte *word = NULL;

    memcpy(&word,
           location < IMAGE_BYTES ? crosscall_probe.saved + location
                                  : crosscall_probe.stack + location - IMAGE_BYTES,
           WORD);
    return word;
}

static bool is_in_callers_frame(const Byte *address, size_t size)
{
    return (uintptr_t)address >= (uintptr_t)crosscall_probe.stack &&
           (uintptr_t)address <= stack_top() - size;
}

static void note_arguments(void)
{
    note_machine(crosscall_probe.saved, IMAGE_BYTES, 0);
    note_machine(crosscall_probe.stack, probe.stack_bytes, IMAGE_BYTES);
    probe.pointer_count = 0;
    for (size_t location = 0; location < region_index(0) && probe.pointer_count < MAX_POINTERS;
         location = next_word(location)) {
        if (is_in_callers_frame(word_at(location), 1)) {
            note_machine(word_at(location), probe.region_bytes, region_index(probe.pointer_count));
            probe.pointers[probe.pointer_count++] = location;
        }
    }
}

static void return_through_pointer(size_t location)
{
    const Value *result = probe.subject->values;
    Byte *address = word_at(location);

    probe.pointers[0] = location;
    if (is_in_callers_frame(address, size_of(result)) || address == crosscall_out + result->slot)
        tag(address, size_of(result), region_index(0));
    /* Some ABIs return the pointer as well. */
    for (size_t word = 0; word < IMAGE_BYTES; word = next_word(word))
        set_word(word, (uintptr_t)address);
}

/* Runs inside `crosscall_probe_callee`. */
static void be_callee(void)
{
    tag(crosscall_probe.to_load, IMAGE_BYTES, 0);
    if (probe.result_pointer < 0)
        note_arguments();
    else
        return_through_pointer((size_t)probe.result_pointer * WORD);
}

static void run_caller(void)
{
    const Case *subject = probe.subject;

    forget_tracks();
    for (probe.pass = 0; probe.pass < 2 * TAG_BITS; probe.pass++) {
        for (unsigned i = 1; i < subject->value_count; i++)
            tag_sent(&subject->values[i]);
        clear_received();
        crosscall_case = subject->index;
        crosscall_callee = crosscall_probe_callees[subject->convention];
        crosscall_probe.hook = be_callee;
        if (run_call(probe.side->tables->callers[subject->index], 0).returned)
            note_received(subject->values);
    }
}

static void observe_caller(void)
{
    const Value *result = probe.subject->values;

    probe.result_pointer = -1;
    run_caller();
    for (unsigned i = 1; i < probe.subject->value_count; i++)
        print_writes(&probe.subject->values[i]);
    while (size_of(result) > 0 && !print_reads(ROLE_READS, result) &&
           ++probe.result_pointer < CROSSCALL_GENERAL_REGISTERS)
        run_caller();
}

static void print_significant(const Value *value)
{
    for (size_t at = 0, size = 0; at < size_of(value); at += size + 1) {
        const Byte *significant = bits_of(probe.side, value->type)->significant + at;

        for (size = 0; at + size < size_of(value) && significant[size] != 0;)
            size++;
        if (size > 0)
            printf("significant %u %u %u %zu %zu\n", probe.subject->index, probe.side_index,
                   (unsigned)(value - probe.subject->values), at, size);
    }
}

/* False if the case is too large to probe. */
static bool measure(void)
{
    probe.stack_bytes = 128;
    probe.region_bytes = 64;
    for (const Value *value = probe.subject->values;
         value < probe.subject->values + probe.subject->value_count; value++) {
        size_t align = value->type ? shape_of(probe.side, value->type)->align : 1;

        if (value->slot + size_of(value) + SLOT_SPARE_BYTES > value->wide_slot)
            return false;
        probe.stack_bytes += (size_of(value) + align + 15) / 16 * 16;
        while (probe.region_bytes < size_of(value) || probe.region_bytes < align)
            probe.region_bytes *= 2;
    }
    probe.machine_bytes = region_index(MAX_POINTERS);
    return probe.stack_bytes <= sizeof probe.stack && probe.region_bytes <= MAX_VALUE_BYTES;
}

void print_places(const Plan *plan, const Case *subject, unsigned side)
{
    probe.side = &plan->sides[side];
    probe.side_index = side;
    probe.subject = subject;
    if (!measure())
        return;
    probe.in_machine = allocate(probe.machine_bytes, sizeof(Track));
    probe.in_received = allocate(crosscall_buffer_bytes, sizeof(Track));
    crosscall_probe.stack_bytes = probe.stack_bytes;
    crosscall_probe.vector_bytes = probe.side->vector_bytes;
    for (unsigned i = 0; i < subject->value_count; i++)
        print_significant(&subject->values[i]);
    if (takes_calls(probe.side, subject)) {
        observe_callee(ROLE_READS);
        observe_callee(ROLE_READS_SHIFTED);
    } else {
        printf("only_calls %u %u\n", subject->index, side);
    }
    observe_caller();
    free(probe.in_machine);
    free(probe.in_received);
}

#endif
