pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(support STATIC support/browser.c support/engine.c support/program.c)
target_link_libraries(support PUBLIC core PkgConfig::CMOCKA)
target_compile_definitions(support PUBLIC
  CROSSCALL_PROGRAM="$<TARGET_FILE:crosscall>" SHIPPED="${PROJECT_SOURCE_DIR}/corpus/shipped/"
  FOLDERS="${CMAKE_CURRENT_SOURCE_DIR}/folders/")

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  add_dependencies(${name} crosscall)
  target_link_libraries(${name} PRIVATE support)
  add_test(NAME ${name} COMMAND ${name})
  # A sanitizer's report must not pass for crosscall's own status 1.
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;G_SLICE=always-malloc;ASAN_OPTIONS=exitcode=99;UBSAN_OPTIONS=exitcode=99")
endforeach()
