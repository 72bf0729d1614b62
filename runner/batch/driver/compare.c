/* One caller against one callee. */
#include <stdio.h>
#include <string.h>

#include "gen/random.h"
#include "runner/batch/driver/driver.h"

enum { SHOWN_BYTES = 32 };

typedef struct {
    const Case *subject;
    unsigned caller_index, callee_index;
    const Side *caller, *callee;
} Pair;

/* What the sender was given: `crosscall_in` is within its reach. */
static Byte *expected;

Function *const *crosscall_givers;

static uint64_t load(const Byte *bytes)
{
    uint64_t word = 0;

    memcpy(&word, bytes, sizeof word);
    return word;
}

static void store(size_t at, uint64_t word)
{
    uint64_t opposite = ~word;

    memcpy(expected + at, &word, sizeof word);
    memcpy(crosscall_in + at, &word, sizeof word);
    memcpy(crosscall_out + at, &opposite, sizeof word);
}

/* Padding and the bytes after the value are random too. */
static void make_value(const Side *side, const Value *value, Random *random, uint64_t inversion)
{
    const Bits *bits = bits_of(side, value->type);
    size_t size = shape_of(side, value->type)->size, at = 0;

    for (; at < size; at += 8)
        store(value->slot + at, ((random_next(random) ^ inversion) | load(bits->ones + at)) &
                                    ~load(bits->zeros + at));
    store(value->slot + at, random_next(random) ^ inversion);
    for (at = 0; value->narrowing != NARROW_NONE && at < WIDE_SLOT_BYTES; at += 8)
        store(value->wide_slot + at, random_next(random) ^ inversion);
    prepare_wide(side, value);
}

static void print_bytes(const Byte *bytes, const Byte *mask, size_t size)
{
    putchar(' ');
    for (size_t i = 0; i < size && i < SHOWN_BYTES; i++)
        printf("%02x", mask ? bytes[i] & mask[i] : bytes[i]);
}

static void fail(const Pair *pair, Symptom symptom, const Value *value)
{
    begin_failure(pair->subject, pair->caller_index, pair->callee_index, symptom,
                  value ? (unsigned)(value - pair->subject->values) : 0);
}

static bool check_copy(const Pair *pair, const Value *value, const Byte *buffer, Symptom symptom)
{
    const Byte *significant = bits_of(pair->caller, value->type)->significant;
    const Byte *sent = expected + value->slot, *found = buffer + value->slot;
    size_t size = shape_of(pair->caller, value->type)->size, at = 0;

    while (at < size && !((load(sent + at) ^ load(found + at)) & load(significant + at)))
        at += 8;
    if (at >= size)
        return true;
    while (!((sent[at] ^ found[at]) & significant[at]))
        at++;
    Leaf leaf = find_leaf(pair->caller, value->type, at, (sent[at] ^ found[at]) & significant[at]);

    fail(pair, symptom, value);
    print_bytes(sent + leaf.offset, leaf.mask, leaf.size);
    print_bytes(found + leaf.offset, leaf.mask, leaf.size);
    end_line_with_path(&leaf.path);
    return false;
}

static const Side *receiver_of(const Pair *pair, const Value *value)
{
    return value == pair->subject->values ? pair->caller : pair->callee;
}

static const Side *sender_of(const Pair *pair, const Value *value)
{
    return value == pair->subject->values ? pair->callee : pair->caller;
}

static bool check_arrival(const Pair *pair, const Value *value)
{
    narrow_received(receiver_of(pair, value), value);
    return check_copy(pair, value, crosscall_out, SYMPTOM_VALUE);
}

static bool check_side_effects(const Pair *pair, const Value *value)
{
    static Leaf leaf;
    size_t wide_size = 0;

    if (is_widened_rightly(sender_of(pair, value), receiver_of(pair, value), value, &leaf,
                           &wide_size))
        return check_copy(pair, value, crosscall_in, SYMPTOM_OWN_COPY);
    fail(pair, SYMPTOM_UPPER_BITS, value);
    print_bytes(expected + value->slot + leaf.offset, leaf.mask, leaf.size);
    print_bytes(crosscall_out + value->wide_slot, NULL, wide_size);
    end_line_with_path(&leaf.path);
    return false;
}

static bool is_answer(const Quiz *quiz, const Value *value)
{
    return quiz != NULL && quiz->answer_count > 0 && quiz->answers->offset == value->slot;
}

/* The arguments come before the result, as in the call. */
static bool check_values(const Pair *pair, const Quiz *quiz,
                         bool (*check)(const Pair *, const Value *))
{
    for (unsigned i = 1; i <= pair->subject->value_count; i++) {
        const Value *value = &pair->subject->values[i % pair->subject->value_count];

        if (value->type != NULL && !is_answer(quiz, value) && !check(pair, value))
            return false;
    }
    return true;
}

static bool check_faults(const Pair *pair)
{
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        if (crosscall_faults >> fault & 1) {
            fail(pair, (Symptom)(SYMPTOM_FAULT + fault), NULL);
            putchar('\n');
            return false;
        }
    }
    return true;
}

/* Some processors answer a misaligned operand as they do an instruction that they lack. Only the
 * latter is refused wherever the stack is. */
static bool is_illegal_at_every_phase(Function *caller)
{
    for (unsigned phase = 0; phase < ROUNDS; phase++) {
        Ending ending = run_call(caller, phase);

        if (ending.returned || ending.symptom != SYMPTOM_ILLEGAL_INSTRUCTION)
            return false;
    }
    return true;
}

/* Where an answer belongs, its opposite stands until the call. */
static void put_quiz(const Quiz *quiz)
{
    memcpy(expected + quiz->given.offset, quiz->given.bytes, quiz->given.size);
    memcpy(crosscall_in + quiz->given.offset, quiz->given.bytes, quiz->given.size);
    for (size_t i = 0; i < quiz->given.size; i++)
        crosscall_out[quiz->given.offset + i] = (Byte)~quiz->given.bytes[i];
    for (size_t i = 0; quiz->answer_count > 0 && i < quiz->answers->size; i++)
        crosscall_out[quiz->answers->offset + i] = (Byte)~quiz->answers->bytes[i];
}

static bool is_answered(const Bytes *answer, const Bytes *mask)
{
    for (size_t i = 0; i < answer->size; i++)
        if ((crosscall_out[answer->offset + i] ^ answer->bytes[i]) & mask->bytes[i])
            return false;
    return true;
}

static bool check_quiz(const Pair *pair, const Quiz *quiz)
{
    if (quiz == NULL || quiz->answer_count == 0)
        return true;
    for (const Bytes *answer = quiz->answers;
         answer < quiz->answers + 2 * (size_t)quiz->answer_count; answer += 2)
        if (is_answered(answer, answer + 1))
            return true;
    begin_failure(pair->subject, pair->caller_index, pair->callee_index, SYMPTOM_ANSWER,
                  (unsigned)(quiz - pair->subject->quizzes));
    putchar(' ');
    for (size_t i = 0; i < quiz->answers->size; i++)
        printf("%02x", crosscall_out[quiz->answers->offset + i]);
    putchar('\n');
    return false;
}

static bool check_round(const Pair *pair, unsigned round)
{
    const Case *subject = pair->subject;
    const Quiz *quiz =
        subject->quiz_count > 0 ? &subject->quizzes[round % subject->quiz_count] : NULL;
    /* Values differ from pair to pair, so that none left over from the last call can pass. */
    Random random = random_stream(256 * pair->caller_index + pair->callee_index, round / 2);

    if (quiz != NULL && quiz->needs & ~(unsigned)pair->callee->manners)
        return true;
    for (unsigned i = 0; i < subject->value_count; i++)
        if (subject->values[i].type != NULL)
            make_value(pair->caller, &subject->values[i], &random, round % 2 ? UINT64_MAX : 0);
    if (quiz != NULL)
        put_quiz(quiz);
    crosscall_case = subject->index;
    crosscall_callee = pair->callee->tables->callees[subject->index];
    Function *caller = pair->caller->copies[pair->callee_index]->callers[subject->index];
    Ending ending = run_call(caller, round % ROUNDS);

    if (ending.returned)
        return check_quiz(pair, quiz) && check_values(pair, quiz, check_arrival) &&
               check_values(pair, quiz, check_side_effects) && check_faults(pair);
    if (ending.symptom == SYMPTOM_ILLEGAL_INSTRUCTION && !is_illegal_at_every_phase(caller))
        ending.symptom = SYMPTOM_CRASH;
    fail(pair, ending.symptom, NULL);
    if (ending.helper != NULL)
        printf(" %s\n", ending.helper);
    else
        printf(" %d\n", ending.signal);
    return false;
}

static bool fits_slots(const Pair *pair)
{
    for (unsigned i = 0; i < pair->subject->value_count; i++) {
        const Value *value = &pair->subject->values[i];

        if (value->type != NULL &&
            value->slot + shape_of(pair->caller, value->type)->size + SLOT_SPARE_BYTES >
                value->wide_slot) {
            fail(pair, SYMPTOM_TOO_LARGE, value);
            putchar('\n');
            return false;
        }
    }
    return true;
}

bool check_pair(const Plan *plan, const Case *subject, unsigned caller, unsigned callee,
                unsigned rounds)
{
    Pair pair = {subject, caller, callee, &plan->sides[caller], &plan->sides[callee]};

    if (expected == NULL)
        expected = allocate(crosscall_buffer_bytes, 1);
    if (!check_layouts(plan, subject, caller, callee))
        return false;
    if (!makes_calls(pair.caller, subject) || !makes_calls(pair.callee, subject) ||
        !takes_calls(pair.callee, subject) || pair.caller->copies[callee] == NULL)
        return true;
    bool passes = fits_slots(&pair);

    if (pair.callee->manners & GIVES_CALLBACKS)
        crosscall_givers = pair.callee->tables->givers;
    for (unsigned round = 0; passes && (round < rounds || round < subject->quiz_count); round++)
        passes = check_round(&pair, round);
    crosscall_givers = NULL;
    return passes;
}
