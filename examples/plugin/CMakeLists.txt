cmake_minimum_required(VERSION 3.25)
project(TuttiIpam LANGUAGES CXX)

find_package(Tutti 0.1 REQUIRED)
tutti_add_plugin(ipam SOURCES ipam.cpp TYPE_LIBRARY plugin.yaml)

enable_testing()
add_executable(ipam_test ipam_test.cpp)
target_link_libraries(ipam_test PRIVATE ipam Tutti::test_kit)
add_test(NAME ipam COMMAND ipam_test)
