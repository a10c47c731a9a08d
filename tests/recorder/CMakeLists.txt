# A plugin for tests, left alone in its folder: see tests/e2e/support/guests.py.
add_library(recorder MODULE recorder.cpp)
target_include_directories(recorder PRIVATE
  $<TARGET_PROPERTY:tutti_sdk,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(recorder PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/recorder/plugins)
