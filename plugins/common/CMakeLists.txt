tutti_library(plugins_common PUBLIC tutti_sdk PRIVATE PkgConfig::sodium ${CMAKE_DL_LIBS})
# Its headers alone: see libcurl.hpp.
target_include_directories(tutti_plugins_common SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
