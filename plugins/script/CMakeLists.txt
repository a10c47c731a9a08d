tutti_library(script PUBLIC tutti_sdk tutti_plugins_common PRIVATE PkgConfig::sodium)
tutti_embed(tutti_script ctx_sh ctx/ctx-sh)

# Every file under python/, listed in "embedded/python_files.hpp".
file(GLOB_RECURSE python_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/python
     python/*.py)
foreach(file IN LISTS python_files)
  string(MAKE_C_IDENTIFIER ${file} name)
  string(REGEX REPLACE "_+" "_" name python_${name})
  tutti_embed(tutti_script ${name} python/${file})
  string(APPEND python_includes "#include \"embedded/${name}.hpp\"\n")
  string(APPEND python_entries "    {\"${file}\", ${name}},\n")
endforeach()
configure_file(python_files.hpp.in embedded/python_files.hpp @ONLY)

# Both programs start often, so they load no library that they can do without.
add_executable(tutti-runner runner/main.cpp)
add_executable(ctx ctx/main.cpp)
foreach(program tutti-runner ctx)
  target_link_libraries(${program} PRIVATE tutti_script)
  target_link_options(${program} PRIVATE LINKER:--as-needed)
endforeach()
if(NOT TUTTI_SANITIZE)
  target_link_options(ctx PRIVATE -static-libstdc++ -static-libgcc)
endif()
configure_file(ctx/ctx-sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ctx-sh COPYONLY)

# What must lie beside any program that runs scripts.
add_custom_target(tutti_script_programs)
add_dependencies(tutti_script_programs tutti-runner ctx)
install(TARGETS tutti-runner ctx)
install(PROGRAMS ctx/ctx-sh TYPE BIN)
