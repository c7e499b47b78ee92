cmake_minimum_required(VERSION 3.16)
project(nnvet VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Says whether a neural-network model is well formed, and whether a runtime will run it")

option(NNVET_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(NNVET_WERROR "Treat warnings as errors" OFF)
option(NNVET_STATIC_COMMAND "Link a release build's nnvet statically, if that is possible" ON)
option(NNVET_EMULATE_AVX512 "Run the AVX-512 loops slowly, on a processor with AVX2" OFF)
option(NNVET_TESTS "Build the C tests" OFF)
set(NNVET_MATHS auto CACHE STRING "The library for vector exp and the like: auto, sleef, libmvec or libm")
set(NNVET_INSTRUMENT "" CACHE STRING "A list of flags for compiling and for final links")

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
# An enumeration is how C names an int, which a float may well meet.
add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-enum-float-conversion>)
# macOS and the BSDs declare POSIX unasked, and when asked they hide the number of cores.
if(NOT APPLE AND NOT CMAKE_SYSTEM_NAME MATCHES "BSD|DragonFly")
  add_compile_definitions(_POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
endif()
if(NNVET_WERROR)
  add_compile_options(-Werror)
endif()
if(NNVET_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_compile_definitions(NNVET_SANITIZE)
  add_link_options(${sanitizers})
endif()
add_compile_options(${NNVET_INSTRUMENT})
add_link_options(${NNVET_INSTRUMENT})
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION)
  # Rules are written in many small functions, which need inlining across files.
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(is_x86_64 ON)
endif()
include(cmake/dependencies.cmake)
include(cmake/maths.cmake)
if(WIN32)
  include(cmake/windows.cmake)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(nnvet_objects OBJECT)
if(EMSCRIPTEN)
  # The web page runs no graph, but the list of rules is whole.
  list(FILTER library_sources EXCLUDE REGEX "/src/(run/|api/run)")
  list(APPEND library_sources src/run/rules.c)
else()
  include(cmake/loop_sets.cmake)
endif()
target_sources(nnvet_objects PRIVATE ${library_sources})
target_include_directories(nnvet_objects PUBLIC include PRIVATE src)
target_compile_definitions(nnvet_objects PRIVATE NNVET_VERSION="${PROJECT_VERSION}")
# glibc declares realpath only for X/Open.
set_source_files_properties(src/loading/external_data.c src/host/paths.c
                            PROPERTIES COMPILE_DEFINITIONS _XOPEN_SOURCE=700)
set_source_files_properties(src/host/heap_arena.c src/host/pages.c src/run/store.c
                            PROPERTIES COMPILE_DEFINITIONS _DEFAULT_SOURCE)
set_source_files_properties(src/host/output_file.c src/host/cores.c
                            PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_link_libraries(nnvet_objects PUBLIC ${library_dependencies})

include(cmake/devices.cmake)
if(EMSCRIPTEN)
  set(command_library nnvet_objects)
elseif(SKBUILD)
  # A wheel has the shared library anyway, and no static one.
  add_library(nnvet_shared SHARED)
  target_link_libraries(nnvet_shared PRIVATE nnvet_objects)
  target_include_directories(nnvet_shared INTERFACE include)
  set_target_properties(nnvet_shared PROPERTIES OUTPUT_NAME nnvet SOVERSION ${PROJECT_VERSION_MAJOR})
  set(command_library nnvet_shared)
else()
  include(cmake/libraries.cmake)
  set(command_library nnvet_static)
endif()

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(nnvet ${command_sources} cli/syntax/syntax.c cli/syntax/nnvet.c)
target_link_libraries(nnvet PRIVATE ${command_library} Threads::Threads)
if(NNVET_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # The tests start the command thousands of times, and this saves a third of each start.
  target_link_options(nnvet PRIVATE -no-pie -static-libasan -static-libubsan)
endif()

if(EMSCRIPTEN)
  include(cmake/web.cmake)
  return()
endif()

# The stand-in for Arm's reference model.
file(GLOB reference_sources CONFIGURE_DEPENDS cli/reference/*.c)
add_executable(nnvet-tosa-reference ${reference_sources} cli/syntax/syntax.c cli/syntax/reference.c
               cli/arguments.c cli/help.c cli/numbers.c cli/terminal.c)
target_link_libraries(nnvet-tosa-reference PRIVATE ${command_library} PkgConfig::jansson)

if(WIN32)
  export_public_functions(nnvet_shared)
  start_on_windows(nnvet)
  start_on_windows(nnvet-tosa-reference)
endif()

if(NNVET_STATIC_COMMAND AND CMAKE_BUILD_TYPE STREQUAL "Release"
   AND NOT (SKBUILD OR NNVET_SANITIZE OR NNVET_INSTRUMENT))
  include(cmake/static_command.cmake)
  link_command_statically(nnvet)
  link_command_statically(nnvet-tosa-reference)
endif()

if(SKBUILD)
  include(cmake/wheel.cmake)
else()
  include(cmake/install.cmake)
  include(cmake/manuals.cmake)
  include(cmake/site_packages.cmake)
endif()

add_executable(timer EXCLUDE_FROM_ALL bench/timer.c)
target_link_libraries(timer PRIVATE nnvet_objects)
add_executable(command_timer EXCLUDE_FROM_ALL bench/command_timer.c)
target_link_libraries(command_timer PRIVATE nnvet_shared)
add_executable(meter EXCLUDE_FROM_ALL bench/meter.c)
add_executable(empty EXCLUDE_FROM_ALL bench/empty.c)

add_executable(edit_timer EXCLUDE_FROM_ALL bench/edit_timer.c)
target_link_libraries(edit_timer PRIVATE nnvet_shared)

add_executable(rewrite EXCLUDE_FROM_ALL tests/unit/rewrite.c)
target_link_libraries(rewrite PRIVATE nnvet_shared)

if(NNVET_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(tests/fuzz)
endif()
