find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests are compiled far more often than they are slow.
add_compile_options(-O0)

if(Catch2_VERSION VERSION_LESS 3)
  tutti_precompiled_header(tutti_test_pch <catch2/catch.hpp>)
  add_library(tutti_test_support OBJECT support/catch_main.cpp)
  target_link_libraries(tutti_test_support PUBLIC Catch2::Catch2)
else()
  tutti_precompiled_header(tutti_test_pch <catch2/catch_all.hpp>)
  add_library(tutti_test_support OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(tutti_test_support PUBLIC Catch2::Catch2WithMain)
endif()
target_link_libraries(tutti_test_support PUBLIC tutti_core fmt::fmt)
tutti_expose_folder(tutti_test_support PUBLIC)

tutti_add_folders(* plugins/* fuzz/*)
