/* A SPIR-V module from a compiler. */
#include "runner/toolchain/spirv/module.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GPtrArray) origins = g_ptr_array_new();
    Module module;

    if (module_read(arena, data, size, &module) != NULL)
        return 0;
    for (Instruction *each = module.instructions; each < module.instructions + module.count; each++)
        if (module_case_of(&module, each) != NO_CASE && module_type_fault(&module, each) != NULL)
            module_blank(each);
    module_write(&module, words, origins);
    return 0;
}
