tutti_library(api PUBLIC tutti_workflows PRIVATE Boost::headers Boost::url PkgConfig::sodium)

if(TUTTI_SANITIZE STREQUAL thread AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Asio has fences, of which GCC warns that the sanitizer does not see them.
  set_source_files_properties(http/server.cpp PROPERTIES COMPILE_OPTIONS -Wno-tsan)
endif()
