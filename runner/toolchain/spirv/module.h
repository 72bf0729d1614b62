/* A SPIR-V binary, which may be malformed in any way. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "signature/arena.h"

enum { SPIRV_MAGIC = 0x07230203, NO_CASE = -1 };

/* The SPIR-V specification, 3.52, and SPV_INTEL_function_pointers. */
typedef enum {
    OP_UNDEF = 1,
    OP_NAME = 5,
    OP_EXTENSION = 10,
    OP_MEMORY_MODEL = 14,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_TYPE_PIPE = 38,
    OP_SPEC_CONSTANT_OP = 52,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_DECORATE = 71,
    OP_CONVERT_PTR_TO_U = 117,
    OP_CONVERT_U_TO_PTR = 120,
    OP_LABEL = 248,
    OP_RETURN = 253,
    OP_UNREACHABLE = 255,
    OP_CONSTANT_FUNCTION_POINTER = 5600,
    OP_FUNCTION_POINTER_CALL = 5601,
} Opcode;

/* The first word of an instruction. */
#define OP(opcode, word_count) ((uint32_t)(word_count) << 16 | (opcode))

typedef struct Instruction {
    Opcode opcode;
    const uint32_t *words;
    unsigned word_count;
    uint32_t type, result;        /* ids, or 0 */
    struct Instruction *function; /* the OpFunction that it is, or is in; or NULL */
    int mark;                     /* the case that its name has, or NO_CASE */
    bool is_blank;
} Instruction;

typedef struct {
    const uint32_t *header;
    Instruction *instructions;
    unsigned count;
    Instruction **by_id;
    uint32_t bound;
} Module;

/* Returns why the bytes are no module, or NULL. */
const char *module_read(Arena *arena, const void *bytes, size_t size, Module *module);
/* How a function pointer's constant or call departs from the function's type. NULL if it does not,
 * and for any other instruction. */
const char *module_type_fault(const Module *module, const Instruction *instruction);
/* The case whose function it is in, or is the address of; or NO_CASE. */
int module_case_of(const Module *module, const Instruction *instruction);
/* Has module_write leave out an instruction that belongs to a case: an address becomes undefined,
 * and a function loses its body. False if that has been done already. */
bool module_blank(Instruction *instruction);
/* Appends the words, and to `origins` the Instruction that each new instruction stands for. */
void module_write(const Module *module, GArray *words, GPtrArray *origins);
