find_package(OpenSSL 3 REQUIRED)
tutti_library(api PUBLIC tutti_workflows PRIVATE Boost::headers Boost::url OpenSSL::SSL
              PkgConfig::re2 PkgConfig::sodium)

file(GLOB areas CONFIGURE_DEPENDS openapi/*.yaml)
set(all_areas ${CMAKE_CURRENT_BINARY_DIR}/areas.yaml)
add_custom_command(OUTPUT ${all_areas} COMMAND ${CMAKE_COMMAND} -E cat ${areas} > ${all_areas}
                   DEPENDS ${areas})
tutti_embed(tutti_api api_areas ${all_areas})

if(TUTTI_SANITIZE STREQUAL thread AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Asio has fences, of which GCC warns that the sanitizer does not see them.
  set_source_files_properties(http/connection.cpp http/conversation.cpp http/server.cpp
                              PROPERTIES COMPILE_OPTIONS -Wno-tsan)
endif()

include(${PROJECT_SOURCE_DIR}/dashboard/dashboard.cmake)
tutti_embed_dashboard(tutti_api dashboard.cpp)
