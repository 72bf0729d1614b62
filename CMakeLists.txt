cmake_minimum_required(VERSION 3.20)
project(crosscall VERSION 0.1.0 LANGUAGES C)

option(CROSSCALL_SANITIZE "Build under AddressSanitizer and UBSan" OFF)
option(CROSSCALL_FUZZ "Build the fuzz targets of tests/fuzz/, with clang and the sanitizers" OFF)
option(CROSSCALL_WERROR "Treat warnings as errors" OFF)
option(BUILD_TESTING "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET glib-2.0>=2.74 jansson>=2.11)

# Debian keeps each LLVM in a folder of its own. -DLIBCLANG_ROOT=DIR picks another.
set(llvm_roots ${LIBCLANG_ROOT})
foreach(version 19 20 21 22 18 17 16)
  list(APPEND llvm_roots /usr/lib/llvm-${version})
endforeach()
find_path(LIBCLANG_INCLUDE clang-c/Index.h HINTS ${llvm_roots} PATH_SUFFIXES include REQUIRED)
find_library(LIBCLANG clang HINTS ${LIBCLANG_INCLUDE}/../lib REQUIRED)

# libFuzzer is one archive among clang's runtimes, and links with any compiler's objects.
get_filename_component(llvm_root ${LIBCLANG_INCLUDE} DIRECTORY)
file(GLOB runtime_folders ${llvm_root}/lib/clang/*/lib/*)
find_library(LIBFUZZER NAMES clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR} clang_rt.fuzzer
  HINTS ${runtime_folders} REQUIRED)

# Positional initialisers may leave the rest of a struct zero, as designated ones do.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wstrict-prototypes -Wshadow)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})
if(CROSSCALL_WERROR)
  add_compile_options(-Werror)
endif()
if(CROSSCALL_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(CROSSCALL_SANITIZE OR CROSSCALL_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  signature/*.c targets/*.c gen/*.c corpus/*.c reports/*.c runner/*.c)
list(FILTER sources EXCLUDE REGEX "^runner/(batch/driver|campaign/guide)/")
list(FILTER sources EXCLUDE REGEX "^gen/call/standalone/")

# The program carries the report's page, the shipped corpus, and the driver and the engine's
# assembly, which it builds for each target at run time.
file(GLOB texts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} targets/*/*.s reports/page/*
  gen/call/standalone/*)
file(GLOB shipped CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} corpus/shipped/*/*)
file(GLOB driver CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} runner/batch/driver/*.[ch])
list(APPEND driver gen/protocol.h gen/random.h targets/fault.h)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/embedded.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${texts}" "-DDRIVER_FILES=${driver}"
          "-DSHIPPED_FILES=${shipped}"
          -DOUTPUT=${PROJECT_BINARY_DIR}/embedded.c -P cmake/embed.cmake
  DEPENDS cmake/embed.cmake ${texts} ${driver} ${shipped}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)

add_library(core STATIC ${sources} ${PROJECT_BINARY_DIR}/embedded.c)
target_include_directories(core SYSTEM PRIVATE ${LIBCLANG_INCLUDE})
target_link_libraries(core PUBLIC PkgConfig::LIBS ${LIBCLANG} m)

add_executable(crosscall-guide runner/campaign/guide/main.c)
target_link_libraries(crosscall-guide PRIVATE core ${LIBFUZZER} stdc++)

file(GLOB cli CONFIGURE_DEPENDS cli/*.c)
add_executable(crosscall ${cli})
target_compile_definitions(crosscall PRIVATE CROSSCALL_VERSION="${PROJECT_VERSION}")
target_link_libraries(crosscall PRIVATE core)
add_dependencies(crosscall crosscall-guide)

include(cmake/install.cmake)

if(BUILD_TESTING OR CROSSCALL_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(BUILD_TESTING)
  # Only so that the warnings and clang-tidy see the driver.
  add_library(driver OBJECT ${driver})
  target_compile_definitions(driver PRIVATE CROSSCALL_ENGINE CROSSCALL_GENERAL_REGISTERS=9)
  add_library(standalone OBJECT gen/call/standalone/driver.c)

  enable_testing()
  add_subdirectory(tests)
endif()
