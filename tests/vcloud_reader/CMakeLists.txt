# For tests/e2e/reference_vcloud.py.
add_executable(vcloud_reader main.cpp)
target_link_libraries(vcloud_reader PRIVATE tutti_vcloud)
set_target_properties(vcloud_reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
