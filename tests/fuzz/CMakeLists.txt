file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz*.c)
add_library(fuzz_targets OBJECT ${fuzz_sources})
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_targets PUBLIC nnvet_objects)

add_executable(short_pass short_pass.c)
target_link_libraries(short_pass PRIVATE fuzz_targets nnvet_objects)

# This needs clang, and the flags that tools/fuzz gives it.
add_executable(fuzz EXCLUDE_FROM_ALL $<TARGET_OBJECTS:fuzz_targets>)
target_link_libraries(fuzz PRIVATE nnvet_objects)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
