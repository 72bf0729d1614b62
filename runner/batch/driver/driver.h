/* The driver: the main program of every test. It makes the values, runs each pair of sides and
 * compares. It is portable C, needs no engine, and talks only through its arguments, standard
 * output and exit status. protocol.h describes what it is given and what it says. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "gen/protocol.h"

typedef unsigned char Byte;
typedef void Function(void);

/* Generated for each batch. */
extern const char crosscall_plan[];
extern const void *const crosscall_sides[]; /* NULL for one that takes no part */
extern const void *const crosscall_copies[];
extern Byte crosscall_in[], crosscall_out[];
extern const unsigned crosscall_buffer_bytes;
extern Function *crosscall_callee;
extern unsigned crosscall_case, crosscall_faults;

typedef struct Type Type;

typedef struct {
    const Type *type; /* NULL for a bit-field */
    unsigned rank;    /* among the record's bit-fields, or among its other fields */
} Field;

struct Type {
    unsigned index;
    PlanKind kind;
    unsigned count;
    const Type *element;
    Field *fields;
    unsigned bit_field_count;
};

/* Each is as long as the type, rounded up to 8 bytes. */
typedef struct {
    Byte *significant;
    Byte *zeros, *ones; /* the bits that every valid value has clear, and set */
} Bits;

/* A type as one side lays it out. */
typedef struct {
    size_t size, align, value_bytes;
    const unsigned *offsets;
    const Byte *masks;
    uint64_t digest; /* of all the above, and of the parts' */
    Bits bits;       /* made on first use */
} Shape;

typedef struct {
    const SideTables *tables;
    const SideTables **copies; /* by callee: the tables with its callers; NULL if it has none */
    bool is_engine;
    Manners manners;
    unsigned variant;
    size_t vector_bytes;
    Shape *shapes; /* by type */
} Side;

typedef struct {
    const Type *type; /* NULL for void */
    size_t slot, wide_slot;
    Narrowing narrowing;
    unsigned *path;
    unsigned path_length;
} Value;

typedef struct {
    size_t offset, size;
    Byte *bytes;
} Bytes;

typedef struct {
    unsigned needs;
    Bytes given;
    Bytes *answers; /* each is followed by its mask */
    unsigned answer_count;
} Quiz;

typedef struct {
    unsigned index;
    Value *values;
    Quiz *quizzes;
    unsigned value_count, quiz_count;
    unsigned convention;
} Case;

typedef struct {
    Side *sides;
    Type *types;
    Case *cases;
    unsigned side_count, type_count, case_count;
} Plan;

typedef struct {
    unsigned steps[256]; /* deeper than any type that crosscall reads */
    unsigned length;
} Path;

/* plan.c */
void *allocate(size_t count, size_t size); /* zeroed */
Plan read_plan(void);
bool takes_part(const Side *side, const Case *subject);
/* Of a side that takes part. */
bool takes_calls(const Side *side, const Case *subject);
bool makes_calls(const Side *side, const Case *subject);

/* shape.c */
void read_shapes(Side *side, const Side *engine, const Plan *plan); /* `engine` may be NULL */
Shape *shape_of(const Side *side, const Type *type);
const Bits *bits_of(const Side *side, const Type *type);
size_t field_offset(const Side *side, const Type *record, unsigned field);
const Byte *field_mask(const Side *side, const Type *record, unsigned field);
/* Where the `rank`th least significant byte of a `size`-byte integer is. */
size_t byte_of_rank(size_t rank, size_t size);

/* value.c */
typedef struct {
    size_t offset, size;
    const Byte *mask; /* for those bytes */
    Path path;
} Leaf;

/* The scalar or bit-field that owns one of `bits` in byte `offset`. */
Leaf find_leaf(const Side *side, const Type *type, size_t offset, Byte bits);
/* Puts the narrow integer, if there is one, into the low bits of the wide one. */
void prepare_wide(const Side *side, const Value *value);
/* Brings back what a compiled receiver stored only as a wide integer. */
void narrow_received(const Side *side, const Value *value);
/* Whether the receiver widened the narrow integer rightly; if not, `leaf` is that integer. */
bool is_widened_rightly(const Side *sender, const Side *receiver, const Value *value, Leaf *leaf,
                        size_t *wide_size);

/* call.c */
typedef struct {
    bool returned;
    Symptom symptom; /* if not */
    int signal;
    const char *helper;
} Ending;

void prepare_calls(void);
/* Runs `caller` with the stack at one of four phases, surviving a crash or a hang. */
Ending run_call(Function *caller, unsigned phase);
/* The callers' frames lie below this. */
uintptr_t stack_top(void);

/* compare.c */
/* Each of these has its own stack phase. An odd one inverts the values of the one before. */
enum { ROUNDS = 4 };
/* Prints the failure, if there is one. */
bool check_pair(const Plan *plan, const Case *subject, unsigned caller, unsigned callee,
                unsigned rounds);

/* facts.c */
/* Prints a `fail` line for the first thing that two sides lay out differently. */
bool check_layouts(const Plan *plan, const Case *subject, unsigned caller, unsigned callee);
void print_facts(const Plan *plan, const Case *subject, unsigned side);
void begin_failure(const Case *subject, unsigned caller, unsigned callee, Symptom symptom,
                   unsigned value);
void end_line_with_path(const Path *path);

/* observe.c */
void print_places(const Plan *plan, const Case *subject, unsigned side);
