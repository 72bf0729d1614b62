#include "runner/toolchain/spirv/module.h"

#include <stdlib.h>
#include <string.h>

#include "gen/suite.h"

/* The specification's 2.3 and 2.17. */
enum { HEADER_WORDS = 5, BOUND_WORD = 3, MAX_BOUND = 0x3fffff };

/* 0, which is no id, beyond the instruction's end. */
static uint32_t word(const Instruction *instruction, unsigned index)
{
    return instruction != NULL && index < instruction->word_count ? instruction->words[index] : 0;
}

static Instruction *definition(const Module *module, uint32_t id)
{
    return id < module->bound ? module->by_id[id] : NULL;
}

static bool is_type(const Instruction *instruction)
{
    return instruction != NULL && instruction->opcode >= OP_TYPE_VOID &&
           instruction->opcode <= OP_TYPE_PIPE;
}

/* It takes no grammar: once the types begin, only a result's type can be a first operand. */
static bool define(Module *module, Instruction *instruction)
{
    if (is_type(instruction) || instruction->opcode == OP_LABEL) {
        instruction->result = word(instruction, 1);
    } else if (is_type(definition(module, word(instruction, 1)))) {
        instruction->type = word(instruction, 1);
        instruction->result = word(instruction, 2);
    }
    if (instruction->result != 0 && instruction->result < module->bound)
        module->by_id[instruction->result] = instruction;
    return instruction->result < module->bound;
}

static void read_mark(const Module *module, const Instruction *name)
{
    Instruction *named = definition(module, word(name, 1));

    if (named == NULL)
        return;
    g_autofree char *text =
        g_strndup((const char *)(name->words + 2), (name->word_count - 2) * sizeof(uint32_t));

    if (g_str_has_prefix(text, CASE_MARK))
        named->mark = (int)MIN(strtoul(text + strlen(CASE_MARK), NULL, 10), G_MAXINT);
}

const char *module_read(Arena *arena, const void *bytes, size_t size, Module *module)
{
    size_t total = size / sizeof(uint32_t);
    const uint32_t *words = arena_memdup(arena, bytes, size);
    Instruction *function = NULL;

    if (size % sizeof(uint32_t) != 0 || total < HEADER_WORDS || words[0] != SPIRV_MAGIC ||
        words[BOUND_WORD] > MAX_BOUND)
        return "it has no SPIR-V header";
    *module = (Module){words, ARENA_NEW(arena, Instruction, total), 0,
                       ARENA_NEW(arena, Instruction *, words[BOUND_WORD]), words[BOUND_WORD]};
    for (size_t at = HEADER_WORDS; at < total; at += words[at] >> 16) {
        Instruction *next = &module->instructions[module->count++];

        *next = (Instruction){words[at] & 0xffff, words + at, words[at] >> 16, .mark = NO_CASE};
        if (next->word_count == 0 || next->word_count > total - at)
            return "an instruction is empty, or runs past the end";
        if (!define(module, next))
            return "an id is beyond the header's bound";
        next->function = next->opcode == OP_FUNCTION ? next : function;
        function = next->opcode == OP_FUNCTION_END ? NULL : next->function;
    }
    for (unsigned i = 0; i < module->count; i++)
        if (module->instructions[i].opcode == OP_NAME)
            read_mark(module, &module->instructions[i]);
    return NULL;
}

static const Instruction *defined_as(const Module *module, uint32_t id, Opcode opcode)
{
    const Instruction *found = definition(module, id);

    return found != NULL && found->opcode == opcode ? found : NULL;
}

static uint32_t type_of(const Module *module, uint32_t id)
{
    return definition(module, id) ? definition(module, id)->type : 0;
}

/* The OpTypeFunction that a pointer type points to, or NULL. */
static const Instruction *pointee(const Module *module, uint32_t pointer_type)
{
    return defined_as(module, word(defined_as(module, pointer_type, OP_TYPE_POINTER), 3),
                      OP_TYPE_FUNCTION);
}

/* Its operands are the result's type, the result and the function. */
static const char *constant_fault(const Module *module, const Instruction *constant)
{
    const Instruction *type = pointee(module, constant->type);
    const Instruction *function = defined_as(module, word(constant, 3), OP_FUNCTION);

    if (type == NULL)
        return "OpConstantFunctionPointerINTEL is no pointer to a function";
    if (function == NULL)
        return "OpConstantFunctionPointerINTEL names no function";
    return word(function, 4) == type->result
               ? NULL
               : "OpConstantFunctionPointerINTEL points to another type than its function has";
}

/* Its arguments follow the pointer, as a function type's parameters follow the result's type. */
static const char *call_fault(const Module *module, const Instruction *call)
{
    enum { FIRST_PARAMETER = 3, FIRST_OPERAND = 4 };
    const Instruction *type = pointee(module, type_of(module, word(call, 3)));

    if (type == NULL)
        return "OpFunctionPointerCallINTEL calls what is no pointer to a function";
    if (call->type != word(type, 2))
        return "OpFunctionPointerCallINTEL has another result type than its function type";
    if (call->word_count + FIRST_PARAMETER != type->word_count + FIRST_OPERAND)
        return "OpFunctionPointerCallINTEL has more or fewer arguments than its function type";
    for (unsigned i = 0; FIRST_OPERAND + i < call->word_count; i++)
        if (type_of(module, word(call, FIRST_OPERAND + i)) != word(type, FIRST_PARAMETER + i))
            return "OpFunctionPointerCallINTEL has an argument of another type than its parameter";
    return NULL;
}

const char *module_type_fault(const Module *module, const Instruction *instruction)
{
    if (instruction->opcode == OP_CONSTANT_FUNCTION_POINTER)
        return constant_fault(module, instruction);
    return instruction->opcode == OP_FUNCTION_POINTER_CALL ? call_fault(module, instruction) : NULL;
}

int module_case_of(const Module *module, const Instruction *instruction)
{
    const Instruction *function = instruction->opcode == OP_CONSTANT_FUNCTION_POINTER
                                      ? defined_as(module, word(instruction, 3), OP_FUNCTION)
                                      : instruction->function;

    return function ? function->mark : NO_CASE;
}

bool module_blank(Instruction *instruction)
{
    Instruction *whole = instruction->function ? instruction->function : instruction;
    bool was_blank = whole->is_blank;

    whole->is_blank = true;
    return !was_blank;
}

static bool is_in_blank_body(const Instruction *instruction)
{
    return instruction != NULL && instruction->function != NULL &&
           instruction->function->is_blank && instruction->opcode != OP_FUNCTION &&
           instruction->opcode != OP_FUNCTION_PARAMETER && instruction->opcode != OP_FUNCTION_END;
}

void module_write(const Module *module, GArray *words, GPtrArray *origins)
{
    bool has_stub = false;

    g_array_append_vals(words, module->header, HEADER_WORDS);
    for (Instruction *each = module->instructions; each < module->instructions + module->count;
         each++) {
        bool annotates = each->opcode == OP_NAME || each->opcode == OP_DECORATE;

        has_stub &= each->opcode != OP_FUNCTION;
        if (is_in_blank_body(each) && !has_stub) {
            g_array_append_vals(
                words, ((uint32_t[]){OP(OP_LABEL, 2), each->result, OP(OP_UNREACHABLE, 1)}), 3);
            g_ptr_array_add(origins, each);
            has_stub = true;
        } else if (is_in_blank_body(annotates ? definition(module, word(each, 1)) : each)) {
            continue;
        } else if (each->is_blank && each->function == NULL) {
            g_array_append_vals(words, ((uint32_t[]){OP(OP_UNDEF, 3), each->type, each->result}),
                                3);
        } else {
            g_array_append_vals(words, each->words, each->word_count);
        }
        g_ptr_array_add(origins, each);
    }
}
