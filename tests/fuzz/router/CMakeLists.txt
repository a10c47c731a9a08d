# The router needs nearly the whole program, which would take long to build again. So its target
# belongs to the debug build, and has its own instrumented copy only of what reads requests.
file(GLOB_RECURSE readers CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/api/*.cpp ${PROJECT_SOURCE_DIR}/storage/sql/*.cpp)
list(FILTER readers EXCLUDE REGEX "/(connection|courier|document|serve|server|signals|tls)\\.cpp$")
list(FILTER readers EXCLUDE REGEX "/api/dashboard/")
add_library(fuzzed_readers OBJECT EXCLUDE_FROM_ALL ${readers})
target_link_libraries(fuzzed_readers PUBLIC tutti_api fmt::fmt)
target_precompile_headers(fuzzed_readers PRIVATE $<TARGET_PROPERTY:tutti_pch,PRECOMPILE_HEADERS>)
set_target_properties(fuzzed_readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(fuzz_router EXCLUDE_FROM_ALL router.cpp)
target_link_libraries(fuzz_router PRIVATE fuzzed_readers)
target_include_directories(fuzz_router PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(fuzzed_readers fuzz_router PROPERTIES
  CXX_COMPILER_LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/with_clang.sh
  CXX_LINKER_LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/with_clang.sh)
