tutti_library(storage PUBLIC tutti_engine
  PRIVATE SQLite::SQLite3 PkgConfig::re2 PkgConfig::sodium ${CMAKE_DL_LIBS})
# Its headers alone: see postgres/libpq.hpp.
target_include_directories(tutti_storage SYSTEM PRIVATE ${PostgreSQL_INCLUDE_DIRS})

# A migration is a folder of scripts, which run in the order of their names.
file(GLOB migrations CONFIGURE_DEPENDS migrations/*)
foreach(migration IN LISTS migrations)
  string(APPEND scripts "-- next migration\n")
  file(GLOB files CONFIGURE_DEPENDS ${migration}/*.sql)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    file(READ ${file} script)
    string(APPEND scripts "-- both\n${script}")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT migrations.sql CONTENT "@scripts@" @ONLY)
tutti_embed(tutti_storage migrations ${CMAKE_CURRENT_BINARY_DIR}/migrations.sql)
