file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzz.c)

if(NOT CROSSCALL_FUZZ)
  # Only so that the warnings and clang-tidy see them.
  add_library(fuzzers OBJECT fuzz.c ${fuzzers})
  target_link_libraries(fuzzers PRIVATE PkgConfig::LIBS)
  return()
endif()

add_custom_target(fuzzers)
foreach(source IN LISTS fuzzers)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} fuzz.c)
  target_link_libraries(${name} PRIVATE core)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
