cmake_minimum_required(VERSION 3.16)
project(nnvet VERSION 0.1.0 LANGUAGES C)

option(NNVET_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(NNVET_WERROR "Treat warnings as errors" OFF)
option(NNVET_TESTS "Build the C tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Tables leave out the fields that are zero, so -Wextra's warning about that is off.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wno-missing-field-initializers)
add_compile_definitions(_POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
if(NNVET_WERROR)
  add_compile_options(-Werror)
endif()
if(NNVET_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_compile_definitions(NNVET_SANITIZE)
  add_link_options(${sanitizers})
endif()
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  # Rules are written in many small functions, which need inlining across files.
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(nnvet_objects OBJECT ${library_sources})
target_include_directories(nnvet_objects PUBLIC include PRIVATE src)
target_compile_definitions(nnvet_objects PRIVATE NNVET_VERSION="${PROJECT_VERSION}")
# glibc declares realpath only for X/Open.
set_source_files_properties(src/api/external_data.c PROPERTIES COMPILE_DEFINITIONS _XOPEN_SOURCE=700)
set_source_files_properties(src/host/heap_arena.c src/run/store.c
                            PROPERTIES COMPILE_DEFINITIONS _DEFAULT_SOURCE)
set_source_files_properties(src/host/output_file.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_link_libraries(nnvet_objects PUBLIC PkgConfig::jansson Threads::Threads m)

# The shared library exports only what include/nnvet declares.
add_library(nnvet_shared SHARED)
target_link_libraries(nnvet_shared PUBLIC nnvet_objects)
set_target_properties(nnvet_shared PROPERTIES OUTPUT_NAME nnvet SOVERSION 0)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(nnvet ${command_sources})
target_link_libraries(nnvet PRIVATE nnvet_objects Threads::Threads)
if(NNVET_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # The tests start the command thousands of times, and this saves a third of each start.
  target_link_options(nnvet PRIVATE -no-pie -static-libasan -static-libubsan)
endif()

# The stand-in for Arm's reference model. The shared library spares it a slow link of its own.
file(GLOB reference_sources CONFIGURE_DEPENDS cli/reference/*.c)
add_executable(nnvet-tosa-reference ${reference_sources} cli/flags.c cli/terminal.c)
target_link_libraries(nnvet-tosa-reference PRIVATE nnvet_shared)
set_target_properties(nnvet-tosa-reference PROPERTIES BUILD_RPATH_USE_ORIGIN ON)

add_executable(timer EXCLUDE_FROM_ALL bench/timer.c)
target_link_libraries(timer PRIVATE nnvet_objects)
add_executable(meter EXCLUDE_FROM_ALL bench/meter.c)

add_executable(edit_timer EXCLUDE_FROM_ALL bench/edit_timer.c)
target_link_libraries(edit_timer PRIVATE nnvet_shared)

add_executable(rewrite EXCLUDE_FROM_ALL tests/unit/rewrite.c)
target_link_libraries(rewrite PRIVATE nnvet_shared)

if(NNVET_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
