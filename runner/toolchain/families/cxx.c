/* C++ compilers. Each is first told and aimed as the C compiler that it also is. */
#include <string.h>

#include "runner/toolchain/side.h"

void side_take_as_cxx(Arena *arena, Side *side)
{
    side->version =
        JOIN(arena, side->family->for_cxx->name, side->version + strlen(side->family->name));
    side->family = side->family->for_cxx;
    /* So that a C compiler can link its code, in reproducers too. */
    side_add_words(arena, side, ARGV("-fno-exceptions", "-fno-rtti"));
}

const Family GXX_FAMILY = {
    .name = "g++",
    .language = LANGUAGE_CXX,
    .syntax = SYNTAX_GNU,
    .program = "g++",
    .package = "g++",
    .to_object = CC_TO_OBJECT,
    .to_assembly = CC_TO_ASSEMBLY,
    .add_flags = add_gcc_flags,
};

const Family CLANGXX_FAMILY = {
    .name = "clang++",
    .language = LANGUAGE_CXX,
    .syntax = SYNTAX_GNU,
    .program = "clang++",
    .package = "clang",
    .to_object = CC_TO_OBJECT,
    .to_assembly = CC_TO_ASSEMBLY,
    .add_flags = add_clang_flags,
};
