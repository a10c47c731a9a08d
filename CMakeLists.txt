cmake_minimum_required(VERSION 3.25)
project(Tutti VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

tutti_add_folders(core engine storage plugins workflows api cli deploy)

option(TUTTI_TESTS "Build the tests" ON)
if(TUTTI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
