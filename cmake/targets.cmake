# The three kinds of thing that this project builds: libraries, embedded files and test programs.

# The standard headers that nearly every file needs, compiled once for each set of flags.
function(tutti_precompiled_header name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} PRIVATE
    <algorithm> <chrono> <condition_variable> <deque> <filesystem> <functional> <map> <memory>
    <mutex> <optional> <set> <span> <string> <thread> <unordered_map> <unordered_set> <variant>
    <vector> <fmt/format.h> ${ARGN})
endfunction()
tutti_precompiled_header(tutti_pch)

# Lets `target` and its users write #include "FOLDER/file.hpp" for this folder and no other, so an
# include that goes against the layers fails to build.
function(tutti_expose_folder target scope)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

# tutti_library(NAME [PUBLIC lib...] [PRIVATE lib...])
# Makes tutti_NAME of every source under this folder. A main.cpp belongs to a program instead.
function(tutti_library name)
  cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(tutti_${name} STATIC ${sources})
  tutti_expose_folder(tutti_${name} PUBLIC)
  target_link_libraries(tutti_${name} PUBLIC ${arg_PUBLIC} PRIVATE fmt::fmt ${arg_PRIVATE})
  target_precompile_headers(tutti_${name} REUSE_FROM tutti_pch)
endfunction()

# tutti_embed(TARGET NAME FILE)
# Compiles FILE in as `std::string_view tutti::embedded::NAME()`, declared in "embedded/NAME.hpp".
function(tutti_embed target name file)
  cmake_path(ABSOLUTE_PATH file)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.hpp.in ${folder}/${name}.hpp @ONLY)
  add_custom_command(
    OUTPUT ${folder}/${name}.cpp
    COMMAND ${CMAKE_COMMAND} -Dname=${name} -Dinput=${file} -Doutput=${folder}/${name}.cpp
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${file} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  target_sources(${target} PRIVATE ${folder}/${name}.cpp)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# tutti_test(lib...)
# Makes one Catch2 program of every source under this folder: tests/plugins/ssh gives plugins_ssh_test.
function(tutti_test)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE "/" "_" name ${folder}_test)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE tutti_test_support ${ARGN})
  target_precompile_headers(${name} REUSE_FROM tutti_test_pch)
  add_test(NAME ${folder} COMMAND ${name})
  set_tests_properties(${folder} PROPERTIES TIMEOUT 900)
endfunction()

# Adds each folder that matches a pattern and has a CMakeLists.txt.
function(tutti_add_folders)
  foreach(pattern IN LISTS ARGN)
    file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()
